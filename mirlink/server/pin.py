"""Write jars.txt from the pom.xml beside it: `python -m mirlink.server.pin [FOLDER]`. Needs mvn."""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from mirlink.server.jars import maven_command, sha256
from mirlink.server.release import NEO4J

LISTED = re.compile(r"^\s+([^:\s]+):([^:]+):jar:(?:([^:]+):)?([^:]+):(?:compile|runtime):(.+?\.jar)", re.MULTILINE)


def pin(folder: Path) -> None:
    """List each jar that the pom resolves to, as its SHA-256 and group:artifact:version:classifier."""
    with TemporaryDirectory() as scratch:
        listing = Path(scratch) / "listing.txt"
        options = ["-DoutputAbsoluteArtifactFilename=true", f"-DoutputFile={listing}"]
        subprocess.run([*maven_command("mvn", folder / "pom.xml", "list"), *options], check=True)
        found = sorted(LISTED.findall(listing.read_text(encoding="utf-8")))
    lines = [
        f"{sha256(Path(path))}  {group}:{artifact}:{version}:{classifier}\n"
        for group, artifact, classifier, version, path in found
    ]
    (folder / "jars.txt").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    pin(Path(sys.argv[1]) if sys.argv[1:] else NEO4J.pins)
