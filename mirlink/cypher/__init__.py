"""The Cypher files: the store's own statements, and the recipes for users. All of it is valid in Cypher 5 and 25."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent


@cache
def statements(file: str) -> dict[str, str]:
    """The statements in ``store/FILE.cypher``, each under a line ``// == name``."""
    _, *parts = re.split(r"^// == (\w+)\n", (_FOLDER / "store" / f"{file}.cypher").read_text("utf-8"), flags=re.M)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def statement(name: str, **slots: str) -> str:
    """The statement ``file.name``, with each ``<slot>`` filled. Slots take labels and types, never users' text."""
    file, _, section = name.partition(".")
    return re.sub(r"<([a-z]+)>", lambda found: slots[found[1]], statements(file)[section])


@dataclass(frozen=True)
class Recipe:
    """A query for users. Its first line is its title, and each ``// $name: help`` line a parameter."""

    name: str
    text: str

    @property
    def title(self) -> str:
        return self.text.partition("\n")[0].removeprefix("// ")

    @property
    def parameters(self) -> dict[str, str]:
        """The help for each parameter. One that may be null says "optional"."""
        return dict(re.findall(r"^// \$(\w+): (.*)", self.text, flags=re.M))


def recipes() -> dict[str, Recipe]:
    paths = sorted((_FOLDER / "recipes").glob("*.cypher"))
    return {path.stem: Recipe(path.stem, path.read_text("utf-8")) for path in paths}
