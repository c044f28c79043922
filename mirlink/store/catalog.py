"""What the graph holds: its sources and its results."""

from mirlink.cypher import statement
from mirlink.store.database import Database, Row

RESULT_EDGES = {"Run": "PREDICTED", "Evaluation": None, "Similarity": "SIMILAR_TO", "Modules": "INCLUDES"}
"""The label of each kind of result, and the type of its edges."""


def sources(database: Database) -> list[Row]:
    """The Sources' properties, in the order of loading."""
    return [row["source"] for row in database.ask(statement("sources.list"), {})[1]]


def results(database: Database, label: str) -> list[Row]:
    """The properties of the complete results with this label, newest first."""
    return [row["result"] for row in database.ask(statement("results.list", label=label), {})[1]]
