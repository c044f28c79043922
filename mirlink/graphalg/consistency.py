"""Structural consistency: how many removed links a perturbation finds again. It says how predictable a network is."""

from typing import Any

import numpy as np
from scipy import sparse

from mirlink.errors import MirlinkError
from mirlink.graphalg.axis import axes
from mirlink.graphalg.bilayer import bilayer
from mirlink.graphalg.limits import require_memory
from mirlink.graphalg.lowrank import Layer, factored
from mirlink.graphalg.matrices import checked, dense
from mirlink.graphalg.network import Floats, Indices, Network
from mirlink.graphalg.parameters import ROUNDS, SHARE, STRUCTURE, check
from mirlink.graphalg.perturbation import MATRICES_HELD, drawn, layers_of, perturbations, perturbed_block, some
from mirlink.graphalg.similarity import View, views
from mirlink.progress import note, track

LAYER_NEIGHBOURS = 10
LARGEST_LAYER = 1_000
LARGEST_SIDES = (1_000, 4_000)
"""The entities of the shorter and the longer side beyond which ``layers`` measures a sample."""
ENOUGH_REMOVED = 2_000
"""``layers`` repeats the perturbation until it has removed about this many edges."""


def structural_consistency(
    links: Any,
    row_similarity: Any = None,
    column_similarity: Any = None,
    rounds: int = ROUNDS,
    share: float = SHARE,
    seed: int = 0,
) -> float:
    """The share of removed links that are among as many best-scored absent ones, averaged over the rounds.

    A symmetric matrix alone is one layer, whose edges are its non-zero entries off the diagonal. Any other is a
    link matrix, and with the similarities makes the bilayer network of ``spm``.

    >>> import numpy as np
    >>> structural_consistency(np.kron(np.eye(3), np.ones((10, 8))))
    1.0
    """
    check(rounds=rounds, share=share)
    matrix = sparse.csr_array(checked(links, "links"))
    alone = row_similarity is None and column_similarity is None and matrix.shape[0] == matrix.shape[1]
    one_layer = alone and matrix.count_nonzero() and abs(matrix - matrix.T).max() <= 1e-12 * abs(matrix).max()
    if not (share and (sparse.triu(matrix, 1) if one_layer else matrix).count_nonzero()):
        raise MirlinkError("Structural consistency needs a link to remove, and a share above 0.")
    if one_layer:
        return _of_layer(matrix, rounds, share, seed)
    return _of_links(matrix, *layers_of(matrix, row_similarity, column_similarity, "links"), rounds, share, seed)


def layers(network: Network, seed: int = 0) -> dict[str, float]:
    """The structural consistency of each similarity (``mirna sequence``, ...), of ``links`` and of the ``bilayer``.

    Only entities with links count. A similarity leaves no pair absent, so its layer is the graph that joins each
    entity to its ten nearest, weighted by similarity. A layer with no edge is left out.
    """
    random = np.random.default_rng(seed)
    found = {}
    for side, degrees in (network.rows, network.row_degrees), (network.columns, network.column_degrees):
        for measure, view in views(side).items():
            graph = _nearest_graph(view, _sample(np.flatnonzero(view.present & (degrees > 0)), LARGEST_LAYER, random))
            if graph.nnz:
                found[f"{side.kind} {measure}"] = _of_layer(graph, _rounds(graph.nnz / 2), SHARE, seed)
    linked = [np.flatnonzero(network.row_degrees), np.flatnonzero(network.column_degrees)]
    limits = LARGEST_SIDES if len(linked[0]) <= len(linked[1]) else LARGEST_SIDES[::-1]
    kept = [_sample(members, limit, random) for members, limit in zip(linked, limits, strict=True)]
    part = network.keeping(np.isin(network.reports.rows, kept[0]) & np.isin(network.reports.columns, kept[1]))
    if len(part.reports):
        rows, columns = axes(part, STRUCTURE)
        links = part.links[rows.linked][:, columns.linked]
        blank = [factored(np.zeros((size, 0))) for size in links.shape]
        for name, (first, second) in ("links", blank), ("bilayer", bilayer(rows, columns)):
            found[name] = _of_links(links, first, second, _rounds(links.nnz), SHARE, seed)
    return found


def _rounds(edges: float) -> int:
    return min(int(np.ceil(ENOUGH_REMOVED / (SHARE * edges))), ROUNDS)


def _sample(members: Indices, limit: int, random: np.random.Generator) -> Indices:
    if len(members) <= limit:
        return members
    note(f"Structural consistency is measured on a random {limit:,} of {len(members):,} entities.")
    return np.sort(random.choice(members, limit, replace=False))


def _nearest_graph(view: View, members: Indices) -> sparse.csr_array:
    near = view.nearest(LAYER_NEIGHBOURS, members, members)[:, members]
    return near.maximum(near.T)


def _of_layer(matrix: sparse.csr_array, rounds: int, share: float, seed: int) -> float:
    size = matrix.shape[0]
    require_memory(8 * MATRICES_HELD * size**2, f"A layer of {size:,} entities", "Measure a sample of them.")
    random, whole = np.random.default_rng(seed), dense(matrix)
    edges, absent = sparse.coo_array(np.triu(whole, 1)), np.triu(whole == 0, 1)
    shares = []
    for _ in track(range(rounds), "Perturbing a layer", rounds):
        removed = some(edges, drawn(edges.nnz, share, random))
        scores = perturbed_block(whole, removed, slice(None), slice(None))
        shares.append(_recovered(scores[removed.nonzero()], scores[absent]))
    return float(np.mean(shares))


def _of_links(links: sparse.csr_array, rows: Layer, columns: Layer, rounds: int, share: float, seed: int) -> float:
    shares = []
    for one in perturbations(links, rows, columns, rounds, share, "links", seed):
        scores = np.zeros(links.shape)
        one.add_to(scores)
        shares.append(_recovered(scores[one.removed.nonzero()], scores[dense(links) == 0]))
    return float(np.mean(shares))


def _recovered(removed: Floats, absent: Floats) -> float:
    """The share of the removed among as many best of all. Those that tie for the last places share them."""
    everyone = np.concatenate([removed, absent])
    bar = np.partition(everyone, -len(removed))[-len(removed)]
    margin = 1e-10 * max(np.abs(everyone).max(), 1)
    above, tied = everyone > bar + margin, np.abs(everyone - bar) <= margin
    chances = above + tied * (len(removed) - above.sum()) / tied.sum()
    return float(chances[: len(removed)].mean())
