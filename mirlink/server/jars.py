"""Fetch Neo4j's jars by their Maven coordinates into the user's cache, and check them against the pinned hashes."""

import hashlib
import os
import shutil
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from mirlink.errors import MirlinkError
from mirlink.progress import note, track
from mirlink.server.folders import locked
from mirlink.server.release import Release

PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1"
FIX = "Check the connection or proxy and run the command again, or set MIRLINK_MAVEN_URL to another Maven repository."


class Jar(NamedTuple):
    """One line of jars.txt."""

    sha256: str
    group: str
    artifact: str
    version: str
    classifier: str

    @property
    def name(self) -> str:
        return "-".join(filter(None, [self.artifact, self.version, self.classifier])) + ".jar"


def pinned(release: Release) -> list[Jar]:
    """The jars of a release."""
    lines = (release.pins / "jars.txt").read_text(encoding="utf-8").splitlines()
    return [Jar(digest, *coordinates.split(":")) for digest, coordinates in map(str.split, lines)]


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def maven_command(mvn: str, pom: Path, goal: str) -> list[str]:
    return [mvn, "--batch-mode", "--file", str(pom), f"{PLUGIN}:{goal}", "-DincludeScope=runtime"]


def fetch(release: Release) -> list[Path]:
    """Return the release's jars, each checked just now. Those that are absent or damaged are downloaded first."""
    jars, library = pinned(release), release.cache / "lib"
    library.mkdir(parents=True, exist_ok=True)
    if _lacking(jars, library):
        with locked(release.cache / "lock", "Waiting for another command, which is downloading Neo4j."):
            _download(release, _lacking(jars, library), library)
    return [library / jar.name for jar in jars]


def _is_sound(jar: Jar, path: Path) -> bool:
    return path.is_file() and sha256(path) == jar.sha256


def _lacking(jars: list[Jar], library: Path) -> list[Jar]:
    with ThreadPoolExecutor() as pool:
        sound = pool.map(lambda jar: _is_sound(jar, library / jar.name), jars)
        return [jar for jar, is_sound in zip(jars, sound, strict=True) if not is_sound]


def _download(release: Release, jars: list[Jar], library: Path) -> None:
    if not jars:
        return
    note(f"Downloading Neo4j Community {release.version} (GPL-3) to {release.cache}. This is done once.")
    for abandoned in release.cache.glob("download-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    repository = os.environ.get("MIRLINK_MAVEN_URL")
    with TemporaryDirectory(prefix="download-", dir=release.cache, ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        if not repository and (mvn := shutil.which("mvn")):
            for _ in track(_with_maven(mvn, release, jars, scratch), "Downloading Neo4j", len(jars)):
                pass
            for jar in jars:
                if _is_sound(jar, scratch / jar.name):
                    (scratch / jar.name).replace(library / jar.name)
            if jars := _lacking(jars, library):
                note(f"Maven did not deliver {len(jars)} of the files whole. Downloading them without it.")
        if jars:
            _with_jgo(repository, jars, scratch, library)


def _with_maven(mvn: str, release: Release, jars: list[Jar], scratch: Path) -> Iterator[str]:
    """Copy the jars to `scratch` through the user's own mirror and proxy, yielding each as it arrives."""
    pom = Path(shutil.copy(release.pins / "pom.xml", scratch))  # Maven writes beside the pom
    awaited = {jar.name for jar in jars}
    with subprocess.Popen(
        [*maven_command(mvn, Path(pom.name), "copy-dependencies"), "-DoutputDirectory=."],
        cwd=scratch,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    ) as maven:
        for line in maven.stdout or ():
            named = awaited.intersection(Path(word).name for word in line.split())
            awaited -= named
            yield from named
    yield from awaited  # those that Maven had already


def _with_jgo(repository: str | None, jars: list[Jar], scratch: Path, library: Path) -> None:
    from jgo.maven import MavenContext

    remotes = {"chosen": repository.rstrip("/")} if repository else None
    context = MavenContext(repo_cache=scratch, remote_repos=remotes, timeout=30)

    def download(jar: Jar) -> None:
        artifact = context.project(jar.group, jar.artifact).at_version(jar.version).artifact(classifier=jar.classifier)
        for _ in range(2):
            try:
                path = artifact.resolve()
            except (OSError, RuntimeError) as error:
                cause = " ".join(str(error).split())[:200]
                continue
            if _is_sound(jar, path):
                path.replace(library / jar.name)
                return
            path.unlink()  # or jgo would take it for done
            cause = "what arrived does not have the pinned SHA-256"
        raise MirlinkError(f"Could not download {jar.name}, a part of Neo4j: {cause}.\n{FIX}")

    pool = ThreadPoolExecutor(8)
    try:
        for done in track(as_completed([pool.submit(download, jar) for jar in jars]), "Downloading Neo4j", len(jars)):
            done.result()
    finally:
        pool.shutdown(cancel_futures=True)
