"""The ways to hide links so that nothing left in the training data gives them away."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from mirlink.errors import MirlinkError
from mirlink.graphalg.network import Indices, Mask, Network, Reports, Side, incidence

SPLITS = ("pairs", "rows", "columns", "publications", "years")
LATER = 0.25
"""The share of the links that should come after the cut of ``years``."""


@dataclass(frozen=True, eq=False)
class Fold:
    """Training data, and the links that it lacks. They are ranked among the unknown pairs of these rows and columns."""

    training: Network
    hidden: sparse.csr_array
    rows: Indices
    columns: Indices


def allowed(network: Network, count: int = 5) -> list[str]:
    """The splits that the data allows with this many folds."""
    return [split for split in SPLITS if _allows(network, split, count)]


def _allows(network: Network, split: str, count: int) -> bool:
    try:
        folds(network, split, count)
    except MirlinkError:
        return False
    return True


def folds(network: Network, split: str, count: int = 5, seed: int | Sequence[int] = 0) -> list[Fold]:
    """Deal the links into folds. ``years`` has one, and a fold of publications that hides no link is left out."""
    if split not in SPLITS:
        raise MirlinkError(f"There is no split named {split!r}. Choose from {', '.join(SPLITS)}.")
    if count < 2:
        raise MirlinkError(f"An evaluation needs at least 2 folds, not {count}.")
    random = np.random.default_rng(seed)
    reports, ties = network.reports, tied_reports(network)
    if split == "pairs":
        dealt = _deal(ties, count, random, "links")
        return [hold_out(network, dealt == number, ties) for number in range(count)]
    if split == "years":
        return [hold_out(without_other_links(network), _later(reports, ties), ties)]
    if split == "publications":
        return _by_publication(without_other_links(network), count, random, ties)
    side, ends = (network.rows, reports.rows) if split == "rows" else (network.columns, reports.columns)
    dealt = _deal(kin(side)[ends], count, random, f"unrelated {split} with a link")
    found = (hold_out(network, dealt == number, ties) for number in range(count))
    return [replace(fold, **{split: np.unique(ends[dealt == number])}) for number, fold in enumerate(found)]  # type: ignore[arg-type]


def hold_out(network: Network, withheld: Mask, ties: Indices) -> Fold:
    """Take these reports away. A link is hidden only if all its reports go, and those of the links tied to it."""
    reports = network.reports
    hidden = np.bincount(ties, ~withheld)[ties] == 0
    keys = _keys(reports, network.shape)
    # A link that only a tie holds back stays, as one bare report: its evidence has gone.
    held = np.flatnonzero(withheld & ~hidden)
    held = held[~np.isin(keys[held], keys[~withheld])]
    kept = ~withheld
    kept[held[np.unique(keys[held], return_index=True)[1]]] = True
    evidence = (np.where(withheld, 0, values) for values in (reports.publications, reports.years, reports.directions))
    training = replace(network, reports=Reports(reports.rows, reports.columns, *evidence).where(kept))
    links = incidence(reports.rows[hidden], reports.columns[hidden], network.shape)
    return Fold(training, links, np.arange(network.shape[0]), np.arange(network.shape[1]))


def kin(side: Side) -> Indices:
    """A number for each entity, shared by a gene's transcripts, and by a precursor and its mature forms."""
    if "kin" not in side.memo:
        related = sparse.csr_array((len(side), len(side))) if side.produces is None else side.produces
        if side.genes is not None:
            first: dict[str, int] = {}
            leaders = [first.setdefault(gene, index) if gene else index for index, gene in enumerate(side.genes)]
            related = related + incidence(np.arange(len(side)), np.array(leaders, dtype=np.int64), related.shape)
        side.memo["kin"] = connected_components(related, directed=False)[1]
    return side.memo["kin"]


def tied_reports(network: Network) -> Indices:
    """A number for each report, shared by a link's reports and those of a precursor and its forms with one partner."""
    links, of_report = np.unique(_keys(network.reports, network.shape), return_inverse=True)
    if network.rows.produces is None or not network.rows.produces.nnz:
        return of_report
    rows, columns = np.divmod(links, network.shape[1])
    link, mature = network.rows.produces[rows].tocoo().coords
    wanted = mature.astype(np.int64) * network.shape[1] + columns[link]
    exists = np.isin(wanted, links)
    tied = incidence(link[exists], np.searchsorted(links, wanted[exists]), (len(links), len(links)))
    return connected_components(tied, directed=False)[1][of_report]


def without_other_links(network: Network) -> Network:
    """Links to the third kind carry no PMID or year, so a hidden or later publication could speak through them."""

    def bare(side: Side) -> Side:
        if side.other_links is None:
            return side
        result = replace(side, other_links=None)
        result.memo.update(side.memo)
        return result

    return Network(bare(network.rows), bare(network.columns), network.reports)


def _keys(reports: Reports, shape: tuple[int, int]) -> Indices:
    return reports.rows.astype(np.int64) * shape[1] + reports.columns


def _deal(groups: Indices, count: int, random: np.random.Generator, what: str) -> Indices:
    """Each entry's fold. A group stays together."""
    distinct, group = np.unique(groups, return_inverse=True)
    if len(distinct) < count:
        raise MirlinkError(
            f"{count} folds need at least {count} {what}, and the data has {len(distinct)}. "
            "Use fewer folds or another split."
        )
    return random.permutation(len(distinct))[group] % count


def _by_publication(network: Network, count: int, random: np.random.Generator, ties: Indices) -> list[Fold]:
    publications = network.reports.publications
    cited = publications > 0
    if not cited.any():
        raise MirlinkError("The publications split needs PMIDs, and these links have none. Use another split.")
    dealt = np.full(len(cited), -1)
    dealt[cited] = _deal(publications[cited], count, random, "publications")
    found = [fold for number in range(count) if (fold := hold_out(network, dealt == number, ties)).hidden.nnz]
    if not found:
        raise MirlinkError("No link rests on a few publications alone, so none can be hidden. Use another split.")
    return found


def _later(reports: Reports, ties: Indices) -> Mask:
    """The reports after the year that leaves about a quarter of the links to come. An undated one is early."""
    first = np.full(ties.max(initial=-1) + 1, reports.years.max(initial=0))
    np.minimum.at(first, ties, reports.years)
    years, counts = np.unique(first[first > 0], return_counts=True)
    if len(years) < 2:
        raise MirlinkError("The years split needs links first reported in at least two years. Use another split.")
    shares = (counts.sum() - counts.cumsum()[:-1]) / len(first)
    return reports.years > years[np.argmin(np.abs(shares - LATER))]
