"""The methods that the papers compare with. All but the degrees hold dense matrices."""

from collections.abc import Callable

import numpy as np

from mirlink.graphalg import fusion
from mirlink.graphalg.axis import Axis, axes
from mirlink.graphalg.factorisation import twin_kernel_factors
from mirlink.graphalg.limits import require_memory
from mirlink.graphalg.matrices import normalised, reciprocal, stochastic
from mirlink.graphalg.model import Model
from mirlink.graphalg.network import Floats, Indices, Network, places
from mirlink.graphalg.view import MeanView

MATRICES_HELD = 8


def degree(network: Network, seed: int) -> Model:
    """(row degree + 1)(column degree + 1)."""
    return Model(lambda block: np.outer(network.row_degrees + 1.0, network.column_degrees[block] + 1.0))


def row_degree(network: Network, seed: int) -> Model:
    """The row's degree alone."""
    return Model(lambda block: np.outer(network.row_degrees, np.ones(len(block))))


def laprls(network: Network, seed: int, *, smoothing: float, structure: str) -> Model:
    """S (S + η L S)⁻¹ Y on each side. That is (I + η L)⁻¹ Y, which a singular S has too."""

    def smooth(similarity: Floats, links: Floats) -> Floats:
        return np.linalg.solve((1 + smoothing) * np.eye(len(links)) - smoothing * normalised(similarity), links)

    return _dense("laprls", network, structure, _mean_similarity, _on_both_sides(smooth))


def rwr(network: Network, seed: int, *, restart: float, structure: str) -> Model:
    """Where a walk on each side's similarity settles, if it keeps returning to the known links."""

    def settle(similarity: Floats, links: Floats) -> Floats:
        return restart * np.linalg.solve(np.eye(len(links)) - (1 - restart) * stochastic(similarity).T, links)

    return _dense("rwr", network, structure, _mean_similarity, _on_both_sides(settle))


def kbmf(network: Network, seed: int, *, rank: int, iterations: int, structure: str) -> Model:
    """Trained on the linked entities. The others are projected by their similarities to those."""

    def score(links: Floats, rows: Floats, columns: Floats) -> Floats:
        these, those = links.any(axis=1), links.any(axis=0)
        kernels = rows[np.ix_(these, these)], columns[np.ix_(those, those)]
        first, second = twin_kernel_factors(links[np.ix_(these, those)], *kernels, rank, iterations, seed)
        return (rows[:, these] @ first) @ (columns[:, those] @ second).T

    return _dense("kbmf", network, structure, _mean_similarity, score)


def eplmi(network: Network, seed: int, *, structure: str) -> Model:
    """A resource goes from the known links to the other side and back, over two similarity-weighted networks."""

    def similarity(axis: Axis, members: Indices) -> Floats:
        view = axis.leading() or axis.profile
        values = view.block(members, members)
        lowest = values.min(initial=0) * np.outer(view.present[members], view.present[members])
        values = (values - lowest) * reciprocal(values.max() - lowest.min())
        np.fill_diagonal(values, 1)
        return values

    def score(links: Floats, rows: Floats, columns: Floats) -> Floats:
        weighted = rows @ links, links @ columns
        to_columns = np.mean([stochastic(weights) for weights in weighted], axis=0)
        to_rows = np.mean([stochastic(weights.T).T for weights in weighted], axis=0)
        from_rows = np.linalg.multi_dot([links, to_rows.T, to_columns])
        return (from_rows + np.linalg.multi_dot([to_rows, to_columns.T, links])) / 2

    return _dense("eplmi", network, structure, similarity, score)


def hgi(network: Network, seed: int, *, neighbours: int, steps: int, restart: float, structure: str) -> Model:
    """R ← λ N R N + (1 - λ) Y to convergence, where the restart is 1 - λ."""

    def similarity(axis: Axis, members: Indices) -> Floats:
        own = axis.first_of("sequence", "structure") or axis.leading()
        views = [axis.profile] if own is None else [axis.profile, own]
        return normalised(fusion.fuse(views, members, neighbours, steps, "exact").matrix)

    def score(links: Floats, rows: Floats, columns: Floats) -> Floats:
        # In the two sides' eigenvectors, the limit is one geometric series for each entry.
        (row_values, row_vectors), (column_values, column_vectors) = np.linalg.eigh(rows), np.linalg.eigh(columns)
        gains = restart / (1 - (1 - restart) * np.outer(row_values, column_values))
        return row_vectors @ (gains * (row_vectors.T @ links @ column_vectors)) @ column_vectors.T

    return _dense("hgi", network, structure, similarity, score)


def _mean_similarity(axis: Axis, members: Indices) -> Floats:
    return MeanView([*axis.features, axis.profile]).block(members, members)


def _on_both_sides(solve: Callable[[Floats, Floats], Floats]) -> Callable[[Floats, Floats, Floats], Floats]:
    return lambda links, rows, columns: (solve(rows, links) + solve(columns, links.T).T) / 2


def _dense(
    name: str,
    network: Network,
    structure: str,
    similarity: Callable[[Axis, Indices], Floats],
    score: Callable[[Floats, Floats, Floats], Floats],
) -> Model:
    """Fit a function of the links and both sides' similarities, among the entities with a link or a feature."""
    sides = axes(network, structure)
    rows, columns = members = [np.flatnonzero(axis.described) for axis in sides]
    require_memory(
        8 * MATRICES_HELD * (len(rows) ** 2 + len(columns) ** 2),
        f"{name} on {len(rows):,} by {len(columns):,} entities",
        "Use --method ensemble, brwmll or spm, which have large forms.",
    )
    similarities = [similarity(axis, own) for axis, own in zip(sides, members, strict=True)]
    # The last row and column, of zeros, stand for every entity that was left out.
    scores = np.pad(score(network.links[rows][:, columns].toarray(), *similarities), (0, 1))
    row_places, column_places = places(rows, network.shape[0]), places(columns, network.shape[1])
    return Model(lambda block: scores[np.ix_(row_places, column_places[block])], row_places >= 0, column_places >= 0)
