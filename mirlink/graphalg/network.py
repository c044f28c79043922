"""What every method is given: a link matrix, its evidence, and the features of both sides."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

T = TypeVar("T")
Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
_LISTS = ("ids", "names", "sequences", "smiles", "atc", "genes", "families")


class Shelf(Protocol):
    """Keeps costly results from one command to the next."""

    def fetch(self, name: str, inputs: Any, compute: Callable[[], T]) -> T:
        """Return what ``compute`` gave for this name and equal inputs before, or call it now."""


class NoShelf:
    """Keeps nothing."""

    def fetch(self, name: str, inputs: Any, compute: Callable[[], T]) -> T:
        return compute()


@dataclass(frozen=True, eq=False)
class GivenSimilarity:
    """A similarity matrix that the user loaded. ``values[i, j]`` is for entities ``members[i]`` and ``members[j]``."""

    members: Indices
    values: Floats


@dataclass(frozen=True, eq=False)
class Side:
    """The entities along one axis. Each feature is None, or has one entry for each id.

    Nothing here is made of the links being predicted, so all folds share one Side, and whatever ``memo`` holds.
    """

    kind: str
    """``mirna``, ``lncrna`` or ``ef``."""
    ids: Sequence[str]
    names: Sequence[str] | None = None
    sequences: Sequence[str] | None = None
    """Upper-case RNA (U, not T); empty where unknown."""
    smiles: Sequence[str] | None = None
    """Empty where unknown."""
    atc: Sequence[Sequence[str]] | None = None
    genes: Sequence[str] | None = None
    """The gene of each transcript; empty where unknown."""
    families: Sequence[str] | None = None
    """The miRBase family; empty where unknown."""
    precursor: Mask | None = None
    """Which miRNAs are hairpins, whose sequence has no seed at bases 2 to 8."""
    produces: sparse.csr_array | None = None
    """Precursor by mature form, both in the order of ``ids``."""
    expression: Floats | None = None
    """Entities by samples, as loaded (counts or logs); NaN where unknown."""
    given: Mapping[str, GivenSimilarity] = field(default_factory=dict)
    """Loaded similarities by measure. One that is named like a built-in measure takes its place."""
    other_links: sparse.csr_array | None = None
    """Known links to entities of the third kind."""
    shelf: Shelf = field(default_factory=NoShelf)
    memo: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)
    """Results that depend on this side alone, kept while it lives."""

    def __len__(self) -> int:
        return len(self.ids)

    def plus(self, **features: Any) -> "Side":
        """The side with one more entity at its end, which has only these features: one value for each field named."""
        size = len(self)
        changes: dict[str, Any] = {
            name: [*(getattr(self, name) or [blank] * size), features.get(name, blank)]
            for name, blank in (dict.fromkeys(_LISTS, "") | {"atc": ()}).items()
            if name in features or getattr(self, name) is not None
        }
        if "precursor" in features or self.precursor is not None:
            held = np.zeros(size, dtype=bool) if self.precursor is None else self.precursor
            changes["precursor"] = np.append(held, features.get("precursor", False))
        if self.expression is not None:
            changes["expression"] = np.pad(self.expression, ((0, 1), (0, 0)), constant_values=np.nan)
        for name in ("produces", "other_links"):
            if (matrix := getattr(self, name)) is not None:
                changes[name] = matrix.copy()
                changes[name].resize((size + 1, matrix.shape[1] + (name == "produces")))
        return replace(self, **changes)

    def take(self, members: Indices) -> "Side":
        """The side with only these entities, in this order."""
        lists: dict[str, Any] = {
            name: [values[i] for i in members] for name in _LISTS if (values := getattr(self, name)) is not None
        }
        arrays: dict[str, Any] = {
            name: values[members]
            for name in ("precursor", "expression", "other_links")
            if (values := getattr(self, name)) is not None
        }
        place = places(members, len(self))
        given = {}
        for measure, matrix in self.given.items():
            kept = np.flatnonzero(place[matrix.members] >= 0)
            given[measure] = GivenSimilarity(place[matrix.members[kept]], matrix.values[np.ix_(kept, kept)])
        produces = None if self.produces is None else self.produces[members][:, members]
        return replace(self, **lists, **arrays, given=given, produces=produces)


@dataclass(frozen=True, eq=False)
class Reports:
    """The evidence: one entry for each time a link was reported."""

    rows: Indices
    columns: Indices
    publications: Indices
    """The PMID, or 0."""
    years: Indices
    """The year, or 0."""
    directions: Indices
    """1 for up, -1 for down, 0 for not stated."""

    def __len__(self) -> int:
        return len(self.rows)

    def where(self, kept: Mask) -> "Reports":
        return Reports(
            self.rows[kept], self.columns[kept], self.publications[kept], self.years[kept], self.directions[kept]
        )

    @classmethod
    def of_pairs(cls, rows: Indices, columns: Indices) -> "Reports":
        """Links with no further evidence."""
        blank = np.zeros(len(rows), dtype=np.int64)
        return cls(np.asarray(rows), np.asarray(columns), blank, blank, blank)


@dataclass(frozen=True, eq=False)
class Network:
    """Two kinds of entity and the links between them. Rows are miRNAs, or lncRNAs when the columns are EFs."""

    rows: Side
    columns: Side
    reports: Reports

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    @cached_property
    def links(self) -> sparse.csr_array:
        """The 0/1 link matrix."""
        return incidence(self.reports.rows, self.reports.columns, self.shape)

    @cached_property
    def row_degrees(self) -> Indices:
        return np.diff(self.links.indptr)

    @cached_property
    def column_degrees(self) -> Indices:
        return np.bincount(self.links.indices, minlength=self.shape[1])

    @property
    def contents(self) -> list[Any]:
        """All that a method can see, as the inputs of a result on a shelf."""
        names = [one.name for one in fields(Side) if one.name not in ("shelf", "memo")]
        return [*([getattr(side, name) for name in names] for side in (self.rows, self.columns)), self.reports]

    def keeping(self, reports: Mask) -> "Network":
        """The same entities with only these reports: a fold's training data."""
        return replace(self, reports=self.reports.where(reports))

    def take(self, rows: Indices, columns: Indices) -> "Network":
        """The network among these entities."""
        moved = replace(
            self.reports,
            rows=places(rows, self.shape[0])[self.reports.rows],
            columns=places(columns, self.shape[1])[self.reports.columns],
        )
        reports = moved.where((moved.rows >= 0) & (moved.columns >= 0))
        return Network(self.rows.take(rows), self.columns.take(columns), reports)

    def linked(self) -> "Network":
        """The network among the entities that have a link."""
        return self.take(np.flatnonzero(self.row_degrees), np.flatnonzero(self.column_degrees))


def places(members: Indices, size: int) -> Indices:
    """For each of ``size`` entities, its position among the members, or -1."""
    place = np.full(size, -1, dtype=np.int64)
    place[members] = np.arange(len(members))
    return place


def incidence(rows: Indices, columns: Indices, shape: tuple[int, int]) -> sparse.csr_array:
    """The 0/1 matrix of these pairs, which may repeat."""
    matrix = sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)
    matrix.data[:] = 1
    return matrix
