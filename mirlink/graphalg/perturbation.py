"""The structural perturbation method (SPM).

With the vectors of a repeated eigenvalue rotated to diagonalise ΔA, the perturbed matrix is
A - ΔA + Σ P ΔA P over the projectors P on the eigenspaces of A - ΔA. That form needs no rotation.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from mirlink.graphalg.limits import require_memory
from mirlink.graphalg.lowrank import ROUNDING, SINGLE_ROUNDING, Layer, layer_of
from mirlink.graphalg.matrices import Matrix, checked, checked_similarity, dense, row_blocks
from mirlink.graphalg.network import Floats, Indices, Mask
from mirlink.graphalg.parameters import PERTURB, ROUNDS, SHARE, check
from mirlink.progress import track, warn

SAME_EIGENVALUE = 1e-11
"""Eigenvalues are one when they differ by less than this share of the largest."""
LARGEST_EXACT = 4_000
"""Entities of the longer side up to which a similarity of full rank is diagonalised whole."""
MATRICES_HELD = 9


def spm(
    links: Any,
    row_similarity: Any,
    column_similarity: Any,
    rounds: int = ROUNDS,
    share: float = SHARE,
    perturb: str = PERTURB,
    seed: int = 0,
) -> Floats:
    """Score every pair by the structural perturbation of the bilayer network.

    Each round removes a share of the links (with ``perturb="all"``, of the similarities too). A similarity may be
    None, for zeros. When the longer side's has low rank, as a Pearson matrix of few samples has, an exact short cut
    is taken. A sparse one of more than 4,000 entities gets the large form, with a warning.

    >>> import numpy as np
    >>> links = np.kron(np.eye(2), np.ones((4, 4)))
    >>> links[0, 0] = 0
    >>> scores = spm(links, None, None)
    >>> bool(scores[0, 0] > scores[0, 7])
    True
    """
    check(rounds=rounds, share=share, perturb=perturb)
    matrix = sparse.csr_array(checked(links, "links"))
    if 0 in matrix.shape:
        return np.zeros(matrix.shape)
    rows, columns = layers_of(matrix, row_similarity, column_similarity, perturb)
    if rows.approximate or columns.approximate:
        warn(f"With {max(matrix.shape):,} entities on one side, SPM projects their similarity and is approximate.")
    return perturbed_scores(matrix, rows, columns, rounds, share, perturb, seed)


def layers_of(links: Matrix, row_similarity: Any, column_similarity: Any, perturb: str) -> tuple[Layer, Layer]:
    """A caller's similarities, checked, with the longer side's in the form that is quickest to diagonalise."""

    def layer(values: Any, name: str, size: int, longer: bool) -> Layer:
        matrix = sparse.csr_array((size, size)) if values is None else checked_similarity(values, name, size)
        if longer and perturb == "links":
            rounding = SINGLE_ROUNDING if getattr(values, "dtype", None) == np.float32 else ROUNDING
            return layer_of(matrix, sparse.issparse(matrix) and size > LARGEST_EXACT, rounding)
        return Layer(size, whole=matrix)

    height, width = links.shape
    return (
        layer(row_similarity, "row_similarity", height, height > width),
        layer(column_similarity, "column_similarity", width, height <= width),
    )


@dataclass(frozen=True)
class Round:
    """One perturbation."""

    removed: sparse.csr_array
    """The links that it removed."""
    add_to: Callable[[Floats], None]
    """Adds the link block of the perturbed matrix to an array."""


def perturbed_scores(
    links: sparse.csr_array, rows: Layer, columns: Layer, rounds: int, share: float, perturb: str, seed: int
) -> Floats:
    """The link block of the perturbed matrix, averaged over the rounds."""
    height, width = links.shape
    # The rounds add a run of the longer side at a time, which this order keeps together in memory.
    scores = np.zeros(links.shape, order="C" if height > width else "F")
    for one in perturbations(links, rows, columns, rounds, share, perturb, seed):
        one.add_to(scores)
    scores /= rounds
    return scores


def perturbations(
    links: sparse.csr_array, rows: Layer, columns: Layer, rounds: int, share: float, perturb: str, seed: int
) -> Iterator[Round]:
    """The rounds, in the quickest form that the layers allow."""
    random = np.random.default_rng(seed)
    turned = rows.size > columns.size
    short, long = (columns, rows) if turned else (rows, columns)
    reduced = perturb == "links" and long.reduces(short.size)
    size = short.size + (short.size + long.rank if reduced else long.size)
    require_memory(
        8 * (MATRICES_HELD * size**2 + rows.size * columns.size),
        f"SPM on a matrix of {size:,} by {size:,}",
        "Use --perturb links." if perturb == "all" else "Use --method brwmll." if reduced else "Use --form large.",
    )
    entries = sparse.coo_array(links, copy=True)
    entries.sum_duplicates()
    entries.eliminate_zeros()
    if not reduced:
        whole = np.block([[rows.dense(), dense(links)], [dense(links).T, columns.dense()]])
        if perturb == "all":
            edges = sparse.coo_array(np.triu(whole, 1))
        else:
            edges = sparse.coo_array((entries.data, (entries.row, entries.col + rows.size)), shape=whole.shape)
    for _ in track(range(rounds), "Perturbing the network", rounds):
        if reduced:
            removed = some(entries, drawn(entries.nnz, share, random))
            yield _reduced_round(links - removed, removed, short, long, turned)
        else:
            yield _dense_round(whole, some(edges, drawn(edges.nnz, share, random)), rows.size)


def drawn(count: int, share: float, random: np.random.Generator) -> Indices:
    """A random share of so many edges: at least one, if the share is not 0."""
    return random.choice(count, min(max(round(share * count), int(share > 0)), count), replace=False)


def some(edges: sparse.coo_array, chosen: Indices) -> sparse.csr_array:
    return sparse.csr_array((edges.data[chosen], (edges.row[chosen], edges.col[chosen])), shape=edges.shape)


def eigenspaces(matrix: Floats) -> tuple[Floats, list[slice], Mask]:
    """The eigenvectors, the runs of them that share an eigenvalue, and which have the eigenvalue 0."""
    values, vectors = np.linalg.eigh(matrix)
    tolerance = SAME_EIGENVALUE * np.abs(values).max()
    starts = np.concatenate([[0], np.flatnonzero(np.diff(values) > tolerance) + 1, [len(values)]])
    repeated = [slice(starts[run], starts[run + 1]) for run in np.flatnonzero(np.diff(starts) > 1)]
    return vectors, repeated, np.abs(values) <= tolerance


def shifted(wanted: Floats, first: Floats, second: Floats, repeated: list[slice]) -> Floats:
    """Some rows of the eigenvectors, times the part of Xᵀ ΔA X that lies within eigenspaces.

    Xᵀ ΔA X is ``first.T @ second`` plus its transpose.
    """
    result = wanted * (2 * np.einsum("ij,ij->j", first, second))
    for run in repeated:
        half = first[:, run].T @ second[:, run]
        result[:, run] = wanted[:, run] @ (half + half.T)
    return result


def perturbed_block(whole: Floats, removed: sparse.csr_array, rows: slice, columns: slice) -> Floats:
    """A block of the perturbed matrix. ``removed`` holds each removed edge once, in the upper triangle."""
    rest = whole - dense(removed + removed.T)
    block = rest[rows, columns].copy()
    vectors, repeated, _ = eigenspaces(rest)
    return block + shifted(vectors[rows], vectors, removed @ vectors, repeated) @ vectors[columns].T


def _dense_round(whole: Floats, removed: sparse.csr_array, height: int) -> Round:
    def add_to(scores: Floats) -> None:
        scores += perturbed_block(whole, removed, slice(height), slice(height, None))

    return Round(removed[:height, height:], add_to)


def _reduced_round(kept: sparse.csr_array, removed: sparse.csr_array, short: Layer, long: Layer, turned: bool) -> Round:
    """Diagonalises in a basis of the long side that spans only its similarity's vectors and the links kept."""
    links, change = (matrix.tocsr() if turned else matrix.T.tocsr() for matrix in (kept, removed))

    def add_to(scores: Floats) -> None:
        basis = long.basis(links)
        size = short.size
        vectors, repeated, null = eigenspaces(
            np.block([[short.dense(), basis.links.T], [basis.links, basis.similarity]])
        )
        near, far = vectors[:size], vectors[size:]
        change_in_basis = basis.coordinates(change)
        block = far @ shifted(near, far, change_in_basis @ near, repeated).T
        # What the basis leaves out has the eigenvalue 0 too, so ΔA joins it to the null vectors inside.
        stranded = near[:, null] if not long.approximate else near[:, :0]
        block -= (change_in_basis @ stranded) @ stranded.T
        of_vectors, of_links = basis.weights(block)
        of_links[np.diag_indices(size)] += 1
        target = scores if turned else scores.T
        for part in row_blocks(long.size, size):
            target[part] += links[part] @ of_links
            if long.rank:
                target[part] += long.vectors[part] @ of_vectors
            if stranded.any():
                target[part] += (change[part] @ stranded) @ stranded.T

    return Round(removed, add_to)
