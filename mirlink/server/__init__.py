"""The managed Neo4j: fetch, configure, start, stop, back up. Every command imports this, so it imports little."""

from mirlink.server.address import Address
from mirlink.server.folders import cache_folder, default_workspace
from mirlink.server.managed import Server

__all__ = ["Address", "Server", "cache_folder", "default_workspace"]
