"""The two papers' methods, fitted to a network. The heavy work is done on the entities that have links."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from mirlink.graphalg.axis import Axis, axes
from mirlink.graphalg.large_fusion import KEPT
from mirlink.graphalg.matrices import reciprocal, row_blocks, spread, stochastic
from mirlink.graphalg.model import Model
from mirlink.graphalg.multilabel import Posteriors
from mirlink.graphalg.network import Floats, Indices, Mask, Network, Reports, incidence, places
from mirlink.graphalg.parameters import MLKNN_NEIGHBOURS
from mirlink.graphalg.similarity import SHORTLIST
from mirlink.graphalg.walks import walk_both_sides

SPARSE_SNF = f"SNF cut to {KEPT} entries a row"
SHORTLISTS = f"12-mer similarity cut to the {SHORTLIST} nearest in the mean of the views"
REPEATS = "12-mer neighbours with the commonest repeats sampled"
PROJECTED = "SPM on a projection of the nearest neighbours' similarity"
PRIOR_WEIGHT = 1e-12


def brw(
    network: Network, seed: int, *, neighbours: int, steps: int, alpha: float, left: int, right: int, **axis: str
) -> Model:
    """The walk. It takes one more step to reach an entity with no link, from the linked ones most like it."""
    sides = axes(network, **axis)
    walk = _walk(network, sides, neighbours, steps, alpha, left, right)
    # Half of a fused similarity's row lies off the diagonal, and only one of the two walks moves along each side.
    step = alpha / 4
    rows, columns = (_placing(one) + step * _borrowing(one) for one in sides)
    reached = _through(rows, walk, columns)
    ranked_rows, ranked_columns = (np.diff(matrix.indptr) > 0 for matrix in (rows, columns))
    row_means, column_means = step * (rows @ walk.mean(axis=1)), step * (columns @ walk.mean(axis=0))

    def scores(block: Indices) -> Floats:
        """An entity with no feature is as like one entity as another."""
        values = reached(block)
        values[~ranked_rows] = column_means[block]
        values[:, ~ranked_columns[block]] = row_means[:, None]
        return values

    return Model(scores, ranked_rows, ranked_columns, approximations=_approximations(sides, fused=True))


def mlknn(network: Network, seed: int, *, neighbours: int, **axis: str) -> Model:
    """The mean of both sides' posteriors. A side counts where its entity has neighbours and the partner has links."""
    rows, columns = axes(network, **axis)
    of_rows, of_columns = (_posteriors(one, neighbours, np.arange(len(one.side))) for one in (rows, columns))

    def scores(block: Indices) -> Floats:
        row_weights = np.outer(of_rows.informed + PRIOR_WEIGHT, columns.degrees[block] > 0)
        column_weights = np.outer(rows.degrees > 0, of_columns.informed[block] + PRIOR_WEIGHT)
        total = row_weights * of_rows.of(labels=block) + column_weights * of_columns.of(block).T
        return total * reciprocal(row_weights + column_weights)

    informed = of_rows.informed.any() or of_columns.informed.any()
    return Model(
        scores,
        of_rows.informed | (rows.degrees > 0),
        of_columns.informed | (columns.degrees > 0),
        notes=() if informed else ("No entity has a feature to compare, so ML-KNN gives its priors: popularity.",),
        approximations=_approximations((rows, columns), fused=False),
    )


def brwmll(
    network: Network,
    seed: int,
    *,
    neighbours: int,
    steps: int,
    alpha: float,
    left: int,
    right: int,
    mlknn_neighbours: int,
    **axis: str,
) -> Model:
    """The walk where both ends have links, and ML-KNN where one has none.

    Both parts are scaled to one quantity: how many of as many links again are expected on the pair. How those would
    divide between the parts is Good and Turing's estimate: entities that no study has reached will gain as many links
    as those that only one study has reached now hold.
    """
    rows, columns = sides = axes(network, **axis)
    walk = _walk(network, sides, neighbours, steps, alpha, left, right)
    reports = network.reports
    new_rows = _Newcomers(rows, columns, mlknn_neighbours, _studies(reports, reports.rows, rows))
    new_columns = _Newcomers(columns, rows, mlknn_neighbours, _studies(reports, reports.columns, columns))
    unknown = walk.sum() - walk[_core(network, sides).nonzero()].sum()
    if unknown > 1e-9:
        walk *= max(network.links.nnz - new_rows.expected - new_columns.expected, network.links.nnz / 10) / unknown
    linked = _through(_placing(rows), walk, _placing(columns))
    place = places(columns.unlinked, len(columns.side))

    def scores(block: Indices) -> Floats:
        values = linked(block)
        new = place[block] >= 0
        values[rows.unlinked] = new_rows.scores(np.arange(len(rows.unlinked)), block)
        values[:, new] = new_columns.scores(place[block][new], np.arange(len(rows.side))).T
        return values

    return Model(scores, new_rows.ranked, new_columns.ranked, approximations=_approximations(sides, fused=True))


def spm(network: Network, seed: int, *, rounds: int, share: float, perturb: str, **axis: str) -> Model:
    """SPM among the linked entities. It has no link of any other to perturb, and says nothing of them."""
    from mirlink.graphalg.bilayer import bilayer
    from mirlink.graphalg.perturbation import perturbed_scores

    rows, columns = sides = axes(network, **axis)
    layers = bilayer(rows, columns, perturb)
    scores = perturbed_scores(_core(network, sides), *layers, rounds, share, perturb, seed)
    return Model(
        _through(_placing(rows), scores, _placing(columns)),
        rows.degrees > 0,
        columns.degrees > 0,
        approximations=tuple(
            f"{PROJECTED} ({one.side.kind})" for one, layer in zip(sides, layers, strict=True) if layer.approximate
        ),
    )


class _Newcomers:
    """ML-KNN for one side's entities with no link, scaled to the links that they are expected to gain."""

    def __init__(self, axis: Axis, partners: Axis, k: int, studies: Indices) -> None:
        count, once = len(axis.unlinked), np.append(axis.degrees[studies == 1], 1)
        # None of them is expected to gain more than an entity that one study has reached.
        self.expected = once.mean() * min(len(once), count)
        self.ranked: Mask = axis.degrees > 0
        if count:
            self._posteriors = _posteriors(axis, k, axis.unlinked)
            self.ranked[axis.unlinked] = self._posteriors.informed
            parts = row_blocks(count, len(partners.linked))
            total = sum(self._posteriors.of(part, partners.linked).sum() for part in parts)
            self._scales = (partners.degrees > 0) * self.expected / total

    def scores(self, these: Indices, partners: Indices) -> Floats:
        if not len(these):
            return np.zeros((0, len(partners)))
        return self._posteriors.of(these, partners) * self._scales[partners]


def _studies(reports: Reports, ends: Indices, axis: Axis) -> Indices:
    """How many studies reached each entity. A link with no publication counts as a study of its own."""
    pairs = reports.rows.astype(np.int64) * (reports.columns.max() + 1) + reports.columns
    names, studies = np.unique(
        np.where(reports.publications > 0, reports.publications, -1 - pairs), return_inverse=True
    )
    return np.diff(incidence(ends, studies, (len(axis.side), len(names))).indptr)


def _core(network: Network, sides: tuple[Axis, Axis]) -> sparse.csr_array:
    return network.links[sides[0].linked][:, sides[1].linked]


def _walk(
    network: Network, sides: tuple[Axis, Axis], neighbours: int, steps: int, alpha: float, left: int, right: int
) -> Floats:
    # The longer side goes first, so that it is refused at once if it cannot fit.
    fused = {one: one.fused(neighbours, steps) for one in sorted(sides, key=lambda one: -len(one.linked))}
    return walk_both_sides(_core(network, sides), fused[sides[0]], fused[sides[1]], alpha, left, right)


def _posteriors(axis: Axis, k: int, asking: Indices) -> Posteriors:
    k = min(k, len(axis.linked) - 1)
    known, new = axis.nearest_linked(k, axis.linked), axis.nearest_linked(k, axis.unlinked)
    everyone = sparse.vstack([known, new], format="csr")[np.argsort(np.concatenate([axis.linked, axis.unlinked]))]
    return Posteriors(axis.links[axis.linked], known, everyone[asking], k)


def _placing(axis: Axis) -> sparse.csr_array:
    """All entities by the linked ones: each linked one is itself."""
    return incidence(axis.linked, np.arange(len(axis.linked)), (len(axis.side), len(axis.linked)))


def _borrowing(axis: Axis) -> sparse.csr_array:
    """All entities by the linked ones: each of the others is the weighted mean of its nearest."""
    weights = stochastic(axis.nearest_linked(MLKNN_NEIGHBOURS, axis.unlinked))
    return spread(weights, axis.unlinked, np.arange(len(axis.linked)), (len(axis.side), len(axis.linked)))


def _through(rows: sparse.csr_array, core: Floats, columns: sparse.csr_array) -> Callable[[Indices], Floats]:
    """Blocks of ``rows @ core @ columns.T``."""

    def scores(block: Indices) -> Floats:
        weights = columns[block]
        needed = np.unique(weights.indices)
        return rows @ (weights[:, needed] @ core.T[needed]).T

    return scores


def _approximations(sides: Sequence[Axis], fused: bool) -> tuple[str, ...]:
    return tuple(
        f"{name} ({one.side.kind})"
        for one in sides
        for name, used in (
            (SPARSE_SNF, fused and one.large),
            (SHORTLISTS, len(one.features) > 1 and one.mean is not None and one.mean.approximate),
            (REPEATS, any(view.approximate for view in one.features)),
        )
        if used
    )
