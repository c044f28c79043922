"""Sources to the graph that they make. The graph depends on nothing else, so a load, an unload and a recovery agree."""

from mirlink.derive.graph import Graph, derive

__all__ = ["Graph", "derive"]
