"""Small networks for the tests of evaluation and of the ensemble."""

import numpy as np

from mirlink.graphalg.model import Model
from mirlink.graphalg.network import Network, Reports, Side


def side(kind, count, **features):
    return Side(kind, [f"{kind}-{number}" for number in range(count)], **features)


def reported(entries, rows, columns):
    """From (row, column, publication, year) tuples."""
    values = np.array(entries).T
    return Network(rows, columns, Reports(*values, np.zeros(len(entries), dtype=int)))


def random_links(height=60, width=80, density=0.15, seed=0):
    random = np.random.default_rng(seed)
    rows = side("mirna", height, expression=random.random((height, 8)))
    columns = side("lncrna", width, expression=random.random((width, 8)))
    return Network(rows, columns, Reports.of_pairs(*np.nonzero(random.random((height, width)) < density)))


def degree(network, seed):
    return Model(lambda columns: np.outer(network.row_degrees + 1.0, network.column_degrees[columns] + 1.0))


def paths(network, seed):
    links = network.links.toarray()
    walk = links / np.sqrt(np.outer(network.row_degrees + 1, network.column_degrees + 1))
    scores = walk @ walk.T @ walk
    return Model(lambda columns: scores[:, columns])


def all_scores(model, network):
    return model.scores(np.arange(network.shape[1]))


def pairs_of(matrix):
    return set(zip(*(end.tolist() for end in matrix.nonzero()), strict=True))
