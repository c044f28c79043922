"""Starts, stops, backs up and restores a workspace's managed server."""

from pathlib import Path

from mirlink import FilePath
from mirlink.errors import MirlinkError
from mirlink.server import Server
from mirlink.store import state
from mirlink.store.database import Row
from mirlink.workflows.workspace import Workspace


def db_start(workspace: Workspace) -> list[Row]:
    """Start the server unless it is up."""
    _server(workspace)
    with workspace.locked():
        return db_status(workspace)


def db_stop(workspace: Workspace) -> list[Row]:
    """Stop the server. The graph stays."""
    if _server(workspace).status()["running"]:
        _alone(workspace).stop()
    return db_status(workspace)


def db_status(workspace: Workspace, show_password: bool = False) -> list[Row]:
    """Where the server is, and how to sign in. This starts nothing."""
    if address := workspace.own_address:
        workspace.reading()
        status = {
            "running": True,
            "uri": address.uri,
            "browser": None,
            "user": address.user,
            "password": address.password,
        }
    else:
        status = Server(workspace.folder).status()
    return [{name: value for name, value in status.items() if name != "password" or show_password}]


def db_backup(workspace: Workspace, file: FilePath, overwrite: bool = False) -> list[Row]:
    """Write the whole graph to one file. The server stops for a few seconds."""
    _alone(workspace).backup(Path(file), overwrite)
    return [{"file": str(Path(file).expanduser().resolve()), "bytes": Path(file).expanduser().stat().st_size}]


def db_restore(workspace: Workspace, file: FilePath, overwrite: bool = False) -> list[Row]:
    """Replace the graph with a backup's. One that holds anything is replaced only with ``overwrite``."""
    server = _alone(workspace)
    empty = not overwrite and server.status()["running"] and state.is_empty(workspace.reading())
    workspace.disconnect()
    server.restore(Path(file), overwrite or empty)
    return [{"file": str(Path(file).expanduser().resolve()), "status": "restored"}]


def _alone(workspace: Workspace) -> Server:
    """The server, once no other command is using it."""
    server = _server(workspace)
    workspace.disconnect()
    workspace.hold(alone=True)
    return server


def _server(workspace: Workspace) -> Server:
    if workspace.own_address:
        raise MirlinkError(
            "NEO4J_URI names your own server, which mirlink does not manage. Use its own tools, or unset it."
        )
    return Server(workspace.folder)
