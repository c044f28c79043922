"""Modules: groups of entities that are linked more among themselves than to the rest."""

import networkx as nx
import numpy as np
from scipy import sparse

from mirlink.graphalg.network import Indices


def modules(links: sparse.csr_array, seed: int = 0) -> tuple[Indices, float]:
    """The Louvain module of each row and then of each column, numbered from 1 by size; and the modularity."""
    rows, columns = links.nonzero()
    graph = nx.Graph()
    graph.add_nodes_from(range(sum(links.shape)))
    graph.add_edges_from(zip(rows.tolist(), (columns + links.shape[0]).tolist(), strict=True))
    found = sorted(
        nx.community.louvain_communities(graph, seed=seed, threshold=1e-4), key=lambda one: (-len(one), min(one))
    )
    numbers = np.zeros(len(graph), dtype=np.int64)
    for number, members in enumerate(found, 1):
        numbers[list(members)] = number
    return numbers, nx.community.modularity(graph, found)
