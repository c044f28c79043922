"""Predict links between miRNAs, lncRNAs, drugs and environmental factors on a Neo4j graph."""

from mirlink.errors import MirlinkError

__version__ = "0.1.0"
__all__ = ["MirlinkError"]
