"""Runs a recipe, or the user's own Cypher."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from mirlink.cypher import recipes
from mirlink.errors import MirlinkError
from mirlink.progress import note, warn
from mirlink.store import catalog
from mirlink.store.database import Database, Row
from mirlink.workflows import names, runs
from mirlink.workflows.workspace import Workspace

Table = tuple[list[str], list[Row]]

NAMES = ("name", "other")
"""The recipes' parameters that name an entity. They go through the resolver, and reach the recipe as ids."""
RUNS = ("run", "other_run")
NUMBERS = ("limit", "methods", "mirnas")


def query(
    workspace: Workspace,
    recipe: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    /,
    *,
    cypher: str | None = None,
    write: bool = False,
    **more: Any,
) -> Table:
    """Run a recipe, or ``cypher``, with parameters given in a mapping or by keyword; with neither, list the recipes.

    The server refuses any change unless ``write`` is set.
    """
    parameters = {**(parameters or {}), **more}
    if cypher is not None:
        if recipe is not None:
            raise MirlinkError("Give a recipe or --cypher, not both.")
        return workspace.reading().ask(cypher, parameters, write)
    known = recipes()
    if recipe is None:
        listed = [
            {"recipe": one.name, "parameters": _usage(one.parameters), "about": one.title} for one in known.values()
        ]
        return list(listed[0]), listed
    if (found := known.get(recipe.lower().replace("_", "-").removesuffix(".cypher"))) is None:
        close = get_close_matches(recipe, known)
        hint = (
            f"Did you mean {' or '.join(close)}?" if close else "`mirlink query` lists them; your own needs --cypher."
        )
        raise MirlinkError(f"There is no recipe {recipe!r}. {hint}")
    required = {name for name, text in found.parameters.items() if not text.startswith("optional")}
    if parameters.keys() - found.parameters.keys() or any(parameters.get(name) is None for name in required):
        raise MirlinkError(f"The recipe {found.name} takes: {_usage(found.parameters) or 'no parameters'}.")
    database = workspace.reading()
    values = {name: _value(database, name, parameters.get(name)) for name in found.parameters}
    columns, rows = database.ask(found.text, values)
    shown = {row.get("run") for row in rows} if found.name != "confirmed" else ()
    for run in catalog.results(database, "Run") if shown else ():
        for text in runs.cautions(run) if run["id"] in shown else ():
            warn(text)
    if values.get("limit", 0) is None and f"coalesce($limit, {len(rows)})" in found.text:
        note(f"There may be more than these {len(rows)} rows: add limit=N.")
    return columns, rows


def _usage(parameters: dict[str, str]) -> str:
    return " ".join(f"[{name}=]" if text.startswith("optional") else f"{name}=" for name, text in parameters.items())


def _value(database: Database, name: str, value: Any) -> Any:
    if value is None:
        return None
    if name in NAMES:
        ids = [entity["id"] for entity in names.find(database, str(value))]
        return ids if len(ids) > 1 else ids[0]
    if name in RUNS:
        return runs.find(catalog.results(database, "Run"), str(value))["id"]
    if name in NUMBERS:
        if not str(value).isdecimal():
            raise MirlinkError(f"{name} must be a whole number, not {value!r}.")
        return int(value)
    return value
