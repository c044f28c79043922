"""Predict links between miRNAs, lncRNAs, drugs and environmental factors on a Neo4j graph."""

import os
from typing import TYPE_CHECKING

from mirlink.errors import MirlinkError

if TYPE_CHECKING:
    from mirlink.api import Connection

__version__ = "0.2.0"
__all__ = ["MirlinkError", "connect"]

FilePath = str | os.PathLike[str]


def connect(
    workspace: FilePath | None = None,
    *,
    uri: str | None = None,
    username: str = "neo4j",
    password: str = "",
    database: str | None = None,
) -> "Connection":
    """Open a workspace: this folder, else MIRLINK_WORKSPACE, else the one in your data folder.

    ``uri``, or else NEO4J_URI, selects your own server. Otherwise the managed one starts when it is first needed.
    """
    from mirlink.api import Connection
    from mirlink.server import Address
    from mirlink.workflows.workspace import address_in_environment, folder_of

    address = Address(uri, username, password, database) if uri else address_in_environment()
    return Connection(folder_of(workspace), address)
