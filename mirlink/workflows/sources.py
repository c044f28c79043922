"""Lists sources, and finds them by name."""

from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import PurePath

from mirlink.errors import MirlinkError
from mirlink.store import catalog
from mirlink.store.database import Row
from mirlink.workflows.workspace import Workspace

COLUMNS = ("name", "format", "pair", "rows_read", "links", "entities", "set_aside", "loaded", "sha256")


def sources(workspace: Workspace) -> list[Row]:
    """What has been loaded, in order."""
    return [{name: source.get(name) for name in COLUMNS} for source in catalog.sources(workspace.reading())]


def find(held: Sequence[Row], name: str) -> Row:
    """The source with this name; failing that, the only one with this file name, stem or format."""
    file = PurePath(name).name.casefold()
    for found in (
        [source for source in held if source["name"] == name],
        [source for source in held if source["name"].casefold() == file],
        [source for source in held if file in (source["name"].casefold().partition(".")[0], source["format"])],
    ):
        if len(found) == 1:
            return found[0]
    names = [source["name"] for source in held]
    close = [source["name"] for source in found] or get_close_matches(name, names)
    hint = f"Did you mean {' or '.join(close)}?" if close else "`mirlink sources` lists them."
    raise MirlinkError(f"There is no source {name!r}. {hint}")
