# The mirlink command. Build it from the top of the repository: docker build -f docker/Dockerfile -t mirlink .
FROM python:3.13-slim

RUN --mount=type=bind,target=/source pip install --no-cache-dir --only-binary :all: /source

# Any user id can write to the home folder, so that `--user` can match the owner of the files in /work.
RUN useradd --uid 1000 --no-create-home --home-dir /home/mirlink mirlink && install -d -m 1777 /home/mirlink /work
ENV HOME=/home/mirlink
USER mirlink
WORKDIR /work

ENTRYPOINT ["mirlink"]
CMD ["--help"]
