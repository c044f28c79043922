"""The kernels beside their peers. Each race raises if the answers disagree."""

import re
import subprocess
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
from scipy import sparse

from benchmarks.bench import require, timed
from mirlink.graphalg import mlknn, snf, spm
from mirlink.graphalg.alignment import needle_scores
from mirlink.graphalg.matrices import largest
from tests.graphalg import dense
from tests.real_data import DATA

LNCRNAS, MIRNAS, LINKS, HUMAN_MIRNAS = 3_132, 256, 38_161, 2_656


def study(seed=0):
    """Links of lncRNASNP2's size with skewed degrees, and 24 expression columns that follow 40 modules."""
    random = np.random.default_rng(seed)
    modules = random.integers(0, 40, LNCRNAS)
    weights = random.lognormal(size=(LNCRNAS, 1)) * random.lognormal(sigma=2, size=(40, MIRNAS))[modules]
    links = np.zeros(weights.shape)
    links.flat[random.choice(links.size, LINKS, replace=False, p=weights.ravel() / weights.sum())] = 1
    return links, modules, random


def expression(modules, random):
    return random.standard_normal((40, 24))[modules] + 0.5 * random.standard_normal((len(modules), 24))


def spm_study():
    """The links, and the expression of the lncRNAs and of the miRNAs."""
    links, modules, random = study()
    return links, expression(modules, random), random.standard_normal((MIRNAS, 304))


def race_spm():
    links, *levels = spm_study()
    inputs = links, *map(np.corrcoef, levels)
    ours, ours_s = timed(lambda: spm(*inputs), repeats=5)
    theirs, peer_s = timed(lambda: plain_spm(*inputs))
    difference = np.abs(ours - theirs).max()
    return {
        "work": "SPM, 3,132 by 256, 24 expression columns, 8 rounds",
        "peer": "dense NumPy",
        "ours_s": ours_s,
        "peer_s": peer_s,
        "agreement": require(difference < 1e-8, f"largest difference {difference:.0e}"),
    }


def plain_spm(links, rows, columns):
    """The dense form at its quickest: one full eigendecomposition a round, no rotations, and only the link block."""
    size = len(links)
    whole = np.block([[rows, links], [links.T, columns]])
    scores = np.zeros(links.shape)
    for change in dense.changes(whole, np.block([[0 * rows, links], [links.T, 0 * columns]]), 8, 0.1, 0):
        values, vectors = np.linalg.eigh(whole - change)
        shifts = 2 * (vectors[:size] * (change[:size, size:] @ vectors[size:])).sum(axis=0)
        scores += (vectors[:size] * (values + shifts)) @ vectors[size:].T / 8
    return scores


def race_snf():
    from sklearn.utils import check_array
    from snf import compute

    _, modules, random = study()
    views = [np.maximum(np.corrcoef(expression(modules, random)), 0) for _ in range(2)]
    ours, ours_s = timed(lambda: snf(views), repeats=3)
    # snfpy passes an argument that scikit-learn has since renamed.
    with mock.patch.object(compute, "check_array", lambda array, **_: check_array(array, copy=True)):
        theirs, peer_s = timed(lambda: compute.snf(views, K=20, t=20))
    # snfpy adds the identity where the equations normalise, so its numbers differ: compare the structure found.
    others = ~np.eye(LNCRNAS, dtype=bool)
    nearest = [largest(fused * others, 1).indices for fused in (ours, theirs)]
    same = np.mean(modules[nearest[0]] == modules[nearest[1]])
    correlation = np.corrcoef(ours[others], theirs[others])[0, 1]
    few = [view[:400, :400] for view in views]
    difference = np.abs(snf(few) - dense.snf(few)).max()
    return {
        "work": "SNF, two views of 3,132, 20 steps",
        "peer": "snfpy",
        "ours_s": ours_s,
        "peer_s": peer_s,
        "agreement": require(
            same > 0.99 and difference < 1e-12,
            f"nearest neighbour in the same module for {same:.1%}, correlation {correlation:.2f} (snfpy normalises "
            f"otherwise); {difference:.0e} from the equations on 400",
        ),
    }


def race_mlknn():
    from sklearn.neighbors import NearestNeighbors
    from skmultilearn.adapt import mlknn as peer

    links, modules, random = study()
    labels = sparse.csr_matrix(links.astype(int))
    # On unit vectors, the peer's Euclidean neighbours are those with the largest inner products.
    known, new = (expression(modules, random) for _ in range(2))
    known, new = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True) for vectors in (known, new))
    ours, ours_s = timed(lambda: mlknn(labels, known @ known.T, new @ known.T), repeats=5)
    model = peer.MLkNN(k=10, ignore_first_neighbours=1)

    def fit_and_predict():
        model.fit(known, labels)
        model.ignore_first_neighbours = 0
        return model.predict_proba(new).toarray()

    # scikit-multilearn passes by position an argument that scikit-learn now takes by name.
    with mock.patch.object(peer, "NearestNeighbors", lambda k: NearestNeighbors(n_neighbors=k)):
        pro, peer_s = timed(fit_and_predict)
    # It returns only the posterior's numerator; its own tables give the rest.
    votes = links[model.knn_.kneighbors(new, 10, return_distance=False)].sum(axis=1).astype(int)
    contra = model._prior_prob_false * model._cond_prob_false.toarray()[np.arange(MIRNAS), votes]
    difference = np.abs(ours - pro / (pro + contra)).max()
    return {
        "work": "ML-KNN, 3,132 by 256, and as many new entities",
        "peer": "scikit-multilearn",
        "ours_s": ours_s,
        "peer_s": peer_s,
        "agreement": require(difference < 1e-12, f"largest difference {difference:.0e}"),
    }


def mirna_sequences():
    """miRBase's human mature miRNAs where there is a copy, or else as many random ones."""
    if (path := DATA / "mirbase" / "mature.fa").exists():
        return "human", re.findall(r">hsa-.*\n(\w+)", path.read_text())
    random = np.random.default_rng(0)
    return "random", ["".join(random.choice(list("ACGU"), size)) for size in random.integers(19, 25, HUMAN_MIRNAS)]


def needleall(sequences, folder, step=100):
    """Runs it on strips that cover the upper triangle, so that it too aligns each pair about once."""
    entries = [f">s{number}\n{sequence.replace('U', 'T')}\n" for number, sequence in enumerate(sequences)]
    for start in range(0, len(entries), step):
        (folder / "a.fa").write_text("".join(entries[start : start + step]))
        (folder / "b.fa").write_text("".join(entries[start:]))
        options = f"-gapopen 10 -gapextend 0.5 -minscore -10 -snucleotide1 -snucleotide2 -auto -outfile {start}.scores"
        subprocess.run(["needleall", "b.fa", "a.fa", *options.split()], cwd=folder, check=True)


def race_alignment():
    origin, sequences = mirna_sequences()
    ours, ours_s = timed(lambda: needle_scores(sequences, len(sequences)), repeats=3)
    theirs = np.full(ours.shape, np.nan)
    with tempfile.TemporaryDirectory() as folder:
        _, peer_s = timed(lambda: needleall(sequences, Path(folder)))
        for path in Path(folder).glob("*.scores"):
            found = np.array(re.findall(r"s(\d+) s(\d+) \d+ \((\S+)\)", path.read_text()), dtype=float)
            ends = np.sort(found[:, :2].astype(int))
            theirs[ends[:, 0], ends[:, 1]] = found[:, 2]
    pairs = np.triu_indices(len(sequences))
    same = np.mean(ours[pairs] == theirs[pairs])
    return {
        "work": f"All pairs of {len(sequences):,} {origin} miRNAs",
        "peer": "EMBOSS needleall",
        "ours_s": ours_s,
        "peer_s": peer_s,
        "agreement": require(same > 0.99, f"the same score for {same:.1%} of pairs"),
    }


RACES = [race_spm, race_snf, race_mlknn, race_alignment]
