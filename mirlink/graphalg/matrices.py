"""Small operations on dense or sparse matrices that the methods share. All are safe on zero rows."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from mirlink.errors import MirlinkError
from mirlink.graphalg.network import Floats, Indices
from mirlink.machine import workers
from mirlink.progress import track

T = TypeVar("T")
Matrix = Any
"""A NumPy array or a SciPy sparse array."""

BLOCK_CELLS = 2_000_000
LONG_LOOP = 20


def checked(
    values: Any, name: str, shape: tuple[int | None, int | None] = (None, None), blanks: bool = False
) -> Matrix:
    """A caller's matrix as float64, dense or CSR, or a message that says what is wrong. With ``blanks``, NaN is 0."""
    matrix: Matrix
    try:
        matrix = sparse.csr_array(values, dtype=float) if sparse.issparse(values) else np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise MirlinkError(f"{name} must be a matrix of numbers: {error}") from error
    if matrix.ndim != 2:
        raise MirlinkError(f"{name} must be a matrix, but has {matrix.ndim} dimensions.")
    wanted = tuple(has if needs is None else needs for has, needs in zip(matrix.shape, shape, strict=True))
    if matrix.shape != wanted:
        raise MirlinkError(f"{name} has the shape {matrix.shape}, but the other inputs need {wanted}.")
    if sparse.issparse(matrix):
        matrix = matrix.copy()
        matrix.sum_duplicates()
    entries = matrix.data if sparse.issparse(matrix) else matrix
    if np.isfinite(entries).all():
        return matrix
    if not blanks or np.isinf(entries).any():
        raise MirlinkError(f"{name} holds {'infinity' if blanks else 'NaN or infinity'}. Write 0 for what is unknown.")
    if sparse.issparse(matrix):
        matrix.data = np.nan_to_num(entries)
        return matrix
    return np.nan_to_num(entries)


def checked_similarity(values: Any, name: str, size: int | None = None) -> Matrix:
    """A caller's square matrix, in which NaN means no similarity."""
    matrix = checked(values, name, (size, size), blanks=True)
    if matrix.shape[0] != matrix.shape[1]:
        raise MirlinkError(f"{name} must be square, but has the shape {matrix.shape}.")
    return matrix


def dense(matrix: Matrix) -> Floats:
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def positive(matrix: Matrix) -> Matrix:
    """A copy with 0 for each negative entry."""
    return matrix.maximum(0) if sparse.issparse(matrix) else np.maximum(matrix, 0)


def reciprocal(values: Any) -> Floats:
    """1 / value, and 0 where the value is not positive."""
    result = np.zeros(np.shape(values), dtype=np.result_type(values, 1.0))
    return np.divide(1, values, out=result, where=values > np.finfo(result.dtype).tiny)


def scaled(matrix: Matrix, rows: Floats | None = None, columns: Floats | None = None) -> Matrix:
    """A copy with each row, and each column, multiplied by its factor."""
    result = sparse.csr_array(matrix, dtype=float, copy=True) if sparse.issparse(matrix) else matrix.astype(float)
    if sparse.issparse(matrix):
        result.data *= 1 if rows is None else np.repeat(rows, np.diff(result.indptr))
        result.data *= 1 if columns is None else columns[result.indices]
    else:
        result *= 1 if rows is None else rows[:, None]
        result *= 1 if columns is None else columns
    return result


def stochastic(matrix: Matrix) -> Matrix:
    """Each row scaled to sum to 1."""
    return scaled(matrix, reciprocal(matrix.sum(axis=1)))


def normalised(similarity: Matrix) -> Matrix:
    """D^-½ S D^-½, where D holds the row sums."""
    factors = np.sqrt(reciprocal(similarity.sum(axis=1)))
    return scaled(similarity, factors, factors)


def spread(matrix: Matrix, rows: Indices, columns: Indices, shape: tuple[int, int]) -> sparse.csr_array:
    """A sparse matrix moved to these rows and columns of a larger one."""
    entries = sparse.coo_array(matrix)
    index = sparse.get_index_dtype(maxval=max(shape))
    ends = rows.astype(index)[entries.row], columns.astype(index)[entries.col]
    return sparse.csr_array((entries.data, ends), shape=shape)


def row_blocks(height: int, width: int, description: str = "", cells: int = BLOCK_CELLS) -> Iterable[slice]:
    """Slices that cut a matrix into blocks of about this many cells. A long, described loop shows progress."""
    step = max(1, cells // max(width, 1))
    parts = [slice(start, min(start + step, height)) for start in range(0, height, step)]
    return _shown(parts, description, len(parts))


def by_blocks(
    work: Callable[[slice], sparse.csr_array], height: int, width: int, description: str = "", cells: int = BLOCK_CELLS
) -> sparse.csr_array:
    """A sparse matrix, made a block of rows at a time, in threads."""
    return stacked(in_threads(work, list(row_blocks(height, width, cells=cells)), description))


def without(block: Matrix, own: Indices) -> Matrix:
    """Zero, in place, each row's entry in its own column. A row with -1 has none."""
    if sparse.issparse(block):
        block.data[block.indices == np.repeat(own.astype(block.indices.dtype), np.diff(block.indptr))] = 0
    else:
        rows = np.flatnonzero(own >= 0)
        block[rows, own[rows]] = 0
    return block


def stacked(blocks: Iterable[sparse.csr_array]) -> sparse.csr_array:
    return sparse.vstack(list(blocks), format="csr")


def in_threads(work: Callable[[Any], T], items: Sequence[Any], description: str = "") -> list[T]:
    """Map a kernel's work, which runs outside the interpreter's lock and may write to shared arrays.

    So, unlike ``parallel.run``, it never goes to a cluster. OMP_NUM_THREADS limits it, as it does BLAS.
    """
    allowed = os.environ.get("OMP_NUM_THREADS", "")
    threads = min(int(allowed) if allowed.isdigit() else len(items), len(items), workers())
    if threads < 2:
        return list(_shown(map(work, items), description, len(items)))
    pool = ThreadPoolExecutor(threads)
    try:
        return list(_shown(pool.map(work, items), description, len(items)))
    finally:
        pool.shutdown(cancel_futures=True)


def _shown(items: Iterable[T], description: str, total: int) -> Iterable[T]:
    return track(items, description, total) if description and total > LONG_LOOP else items


def largest(matrix: Matrix, k: int) -> sparse.csr_array:
    """Each row's k largest positive entries. Ties go to the lower index."""
    if 0 in matrix.shape or k < 1:
        return sparse.csr_array(matrix.shape)
    rows, columns, values = _sparse_contenders(matrix, k) if sparse.issparse(matrix) else _dense_contenders(matrix, k)
    counts = np.bincount(rows, minlength=matrix.shape[0])
    crowded = np.flatnonzero(counts[rows] > k)
    order = crowded[np.lexsort((columns[crowded], -values[crowded], rows[crowded]))]
    surplus = order[_places_in_row(rows[order]) >= k]
    index = sparse.get_index_dtype(maxval=max(len(rows), *matrix.shape))
    starts = np.concatenate([[0], np.minimum(counts, k).cumsum()]).astype(index)
    entries = np.delete(values, surplus).astype(float), np.delete(columns, surplus).astype(index), starts
    result = sparse.csr_array(entries, shape=matrix.shape)
    result.sort_indices()
    return result


def _places_in_row(rows: Indices) -> Indices:
    counts = np.bincount(rows)
    return np.arange(len(rows)) - np.repeat(np.cumsum(counts) - counts, counts)


def _dense_contenders(matrix: Floats, k: int) -> tuple[Indices, Indices, Floats]:
    """A few entries of each row that include its best k. The k-th best of some groups' maxima is a cheap bar."""
    height, width = matrix.shape
    groups = max(256, 8 * k)
    maxima = matrix[:, : width - width % groups].reshape(height, -1, groups).max(axis=1) if width > groups else matrix
    bar = np.partition(maxima, -k, axis=1)[:, -k] if width > k else np.zeros(height, dtype=matrix.dtype)
    bar = np.maximum(bar, np.finfo(matrix.dtype).tiny)
    rows, columns = np.divmod(np.flatnonzero(matrix >= bar[:, None]), width)
    values = matrix[rows, columns]
    kept = values > bar[rows]
    tied = np.flatnonzero(~kept)
    kept[tied[_places_in_row(rows[tied]) < k]] = True
    return rows[kept], columns[kept], values[kept]


def _sparse_contenders(matrix: Matrix, k: int) -> tuple[Indices, Indices, Floats]:
    matrix = matrix.tocsr()
    values, starts = matrix.data, matrix.indptr
    kept = values > 0
    for row in np.flatnonzero(np.diff(starts) > max(k, 64)):
        part = slice(starts[row], starts[row + 1])
        bar = np.partition(values[part], -k)[-k]
        if bar > 0:
            kept[part] = values[part] >= bar
            if surplus := np.count_nonzero(kept[part]) - k:
                tied = part.start + np.flatnonzero(values[part] == bar)
                kept[tied[np.argsort(matrix.indices[tied])[-surplus:]]] = False
    places = np.flatnonzero(kept)
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(np.searchsorted(places, starts)))
    return rows, matrix.indices[places], values[places]
