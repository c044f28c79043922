"""The public files: from MIRLINK_DATA or downloaded once, and checked against their hashes either way."""

import csv
import os
from pathlib import Path

from mirlink import progress
from mirlink.errors import MirlinkError
from mirlink.loaders.files import File, read_file

with Path(__file__).with_name("sources.tsv").open(encoding="utf-8") as _stream:
    SOURCES = {row["file"]: row for row in csv.DictReader(_stream, delimiter="\t")}


def hashes(folder: str) -> dict[str, str]:
    """The SHA-256 of each file in one folder of the layout, by name."""
    return {Path(file).name: row["sha256"] for file, row in SOURCES.items() if file.startswith(f"{folder}/")}


def fetch(folder: str, cache: Path) -> dict[str, File]:
    """The files of one folder of the layout, by name."""
    local = os.environ.get("MIRLINK_DATA")
    files = {}
    for name, digest in hashes(folder).items():
        path = Path(local).expanduser() / folder / name if local else _download(f"{folder}/{name}", cache)
        if not path.is_file():
            raise MirlinkError(f"MIRLINK_DATA has no file {path}. Put it there, or unset MIRLINK_DATA to download it.")
        files[name] = read_file(path)
        if files[name].sha256 != digest:
            address = SOURCES[f"{folder}/{name}"]["url"]
            raise MirlinkError(f"{path} is not the published file: its SHA-256 differs. Fetch it again from {address}")
    return files


def _download(file: str, cache: Path) -> Path:
    import pooch

    source, path = SOURCES[file], cache / "data" / file
    if not path.exists():
        progress.note(f"Downloading {file}")
    pooch.get_logger().setLevel("ERROR")
    try:
        return Path(pooch.retrieve(source["url"], source["sha256"], path.name, path.parent))
    except (OSError, ValueError) as error:
        cause = "its SHA-256 is not the published one" if type(error) is ValueError else type(error).__name__
        raise MirlinkError(
            f"Could not download {source['url']} ({cause}).\n"
            "Check the connection and try again, or set MIRLINK_DATA to a folder with a copy of the data."
        ) from error
