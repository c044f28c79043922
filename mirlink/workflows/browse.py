"""Opens Neo4j Browser on the graph."""

import re
import webbrowser
from typing import Any

from mirlink.cypher import recipes
from mirlink.progress import note
from mirlink.server import browser
from mirlink.store.database import Row
from mirlink.workflows import names
from mirlink.workflows.workspace import Workspace

OVERVIEW = "MATCH link = (:Mirlink)-[:INTERACTS_WITH]->() RETURN link LIMIT 50"


def browse(workspace: Workspace, name: str | None = None, species: str | None = None, open: bool = True) -> list[Row]:
    """Open Browser with the connection, and the query for this entity's neighbourhood, filled in."""
    database = workspace.reading()
    query = OVERVIEW
    if name is not None:
        ids = [entity["id"] for entity in names.find(database, name, species)]
        body = re.sub(r"^//.*\n", "", recipes()["neighbourhood"].text, flags=re.M)
        query = re.sub(r"\$(\w+)", lambda found: _literal(ids if found[1] == "name" else None), body)
    address = database.address
    url = browser.address_for(address, query)
    if workspace.own_address:
        style, favourites = browser.write_files(workspace.folder / "mirlink-browser")
        note(f"Sign in as {address.user}, with your server's password.")
        note(f"For mirlink's colours and recipes, drop these on the page:\n  {style}\n  {favourites}")
    else:
        note(f"Sign in as {address.user}. For the password, run: {workspace.command('db status --show-password')}")
    if open and not webbrowser.open(url):
        note("No web browser could be opened here. Open the address yourself.")
    return [{"url": url, "user": address.user}]


def _literal(value: Any) -> str:
    """Browser takes no parameters in its address, so the ids go into the query as Cypher strings."""
    if value is None:
        return "null"
    return "[" + ", ".join("'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'" for text in value) + "]"
