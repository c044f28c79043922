"""The equations as they are printed: dense, slow, and sharing no code with the product."""

import numpy as np


def best(row, k, leaving=None):
    """The places of the k largest entries; ties go to the lower index."""
    return [int(place) for place in np.argsort(-row, kind="stable") if place != leaving][:k]


def needle(first, second):
    """Gotoh's global alignment with free end gaps: match 5, mismatch -4, gap open 10, extend 0.5."""
    whole = np.zeros((len(first) + 1, len(second) + 1))
    down, across = np.full(whole.shape, -np.inf), np.full(whole.shape, -np.inf)
    for i, a in enumerate(first, 1):
        for j, b in enumerate(second, 1):
            pair = -1 if a == b == "N" else -2 if "N" in (a, b) else 5 if a == b else -4
            down[i, j] = max(whole[i - 1, j] - 10, down[i - 1, j] - 0.5)
            across[i, j] = max(whole[i, j - 1] - 10, across[i, j - 1] - 0.5)
            whole[i, j] = max(whole[i - 1, j - 1] + pair, down[i, j], across[i, j])
    return max(whole[-1].max(), whole[:, -1].max())


def kmer_cosines(sequences):
    sets = [{s[i : i + 12] for i in range(len(s) - 11) if "N" not in s[i : i + 12]} for s in sequences]
    return np.array([[len(a & b) / np.sqrt(len(a) * len(b)) if a and b else 0 for b in sets] for a in sets])


def profile(links):
    gamma = 1 / np.mean((links**2).sum(axis=1))
    return np.exp(-gamma * ((links[:, None] - links[None]) ** 2).sum(axis=2))


def global_matrix(view):
    others = view - np.diag(np.diag(view))
    sums = others.sum(axis=1, keepdims=True)
    return others / (2 * np.where(sums > 0, sums, 1)) + np.eye(len(view)) / 2


def local_matrix(view, k):
    local = np.zeros(view.shape)
    for i, row in enumerate(view):
        kept = [i, *best(row, k - 1, leaving=i)]
        local[i, kept] = row[kept] / (row[kept].sum() or 1)
    return local


def snf(views, neighbours=20, steps=20):
    views = [np.maximum(view, 0) for view in views]
    local, whole = [local_matrix(view, neighbours) for view in views], [global_matrix(view) for view in views]
    for _ in range(steps if len(views) > 1 else 0):
        moved = [own @ np.mean(whole[:v] + whole[v + 1 :], axis=0) @ own.T for v, own in enumerate(local)]
        whole = [global_matrix((matrix + matrix.T) / 2) for matrix in moved]
    fused = np.mean(whole, axis=0)
    return (fused + fused.T) / 2


def normalised(similarity):
    root = np.diag([total**-0.5 if total > 0 else 0 for total in similarity.sum(axis=1)])
    return root @ similarity @ root


def bi_random_walk(links, rows, columns, alpha=0.5, left=4, right=2):
    start = from_left = from_right = links / links.sum()
    for _ in range(left):
        from_left = alpha * normalised(rows) @ from_left + (1 - alpha) * start
    for _ in range(right):
        from_right = alpha * from_right @ normalised(columns) + (1 - alpha) * start
    return (from_left + from_right) / 2


def mlknn(labels, known, new, neighbours=10):
    size = len(labels)
    k = min(neighbours, size - 1)
    known_votes = np.array([labels[best(row, k, leaving=i)].sum(axis=0) for i, row in enumerate(known)])
    new_votes = np.array([labels[best(row, k)].sum(axis=0) for row in new])
    scores = np.zeros(new_votes.shape)
    for j, label in enumerate(labels.T):
        prior = (1 + label.sum()) / (2 + size)
        linked, unlinked = ([np.sum(known_votes[label == has, j] == s) for s in range(k + 1)] for has in (1, 0))
        for i, votes in enumerate(new_votes[:, j].astype(int)):
            pro = prior * (1 + linked[votes]) / (k + 1 + sum(linked))
            contra = (1 - prior) * (1 + unlinked[votes]) / (k + 1 + sum(unlinked))
            scores[i, j] = pro / (pro + contra)
    return scores


def perturbed(whole, change):
    values, vectors = np.linalg.eigh(whole - change)
    for run in np.split(np.arange(len(values)), np.flatnonzero(np.diff(values) > 1e-9) + 1):
        if len(run) > 1:
            space = vectors[:, run]
            vectors[:, run] = space @ np.linalg.eigh(space.T @ change @ space).eigenvectors
    return (vectors * (values + (vectors * (change @ vectors)).sum(axis=0))) @ vectors.T


def changes(whole, removable, rounds, share, seed):
    """Each round's ΔA, drawn from the edges in reading order, as the product draws them."""
    random = np.random.default_rng(seed)
    rows, columns = np.nonzero(np.triu(removable, 1))
    for _ in range(rounds):
        chosen = random.choice(len(rows), max(1, round(share * len(rows))), replace=False)
        change = np.zeros(whole.shape)
        change[rows[chosen], columns[chosen]] = whole[rows[chosen], columns[chosen]]
        yield change + change.T


def spm(links, rows, columns, rounds=8, share=0.1, perturb="links", seed=0):
    whole = np.block([[rows, links], [links.T, columns]])
    removable = whole if perturb == "all" else np.block([[0 * rows, links], [links.T, 0 * columns]])
    size = len(links)
    blocks = [
        perturbed(whole, change)[:size, size:].copy() for change in changes(whole, removable, rounds, share, seed)
    ]
    return np.mean(blocks, axis=0)


def structural_consistency(whole, candidates, rounds=8, share=0.1, seed=0):
    """``candidates`` marks the pairs of the upper triangle that may be removed or found."""
    shares = []
    for change in changes(whole, whole * candidates, rounds, share, seed):
        absent = candidates & (whole - change == 0)
        removed = change[absent] != 0
        shares.append(removed[best(perturbed(whole, change)[absent], removed.sum())].mean())
    return np.mean(shares)


def laprls(similarity, links, smoothing):
    laplacian = np.eye(len(links)) - normalised(similarity)
    return similarity @ np.linalg.inv(similarity + smoothing * laplacian @ similarity) @ links


def rwr(similarity, links, restart):
    position = links
    for _ in range(200):
        position = (1 - restart) * (similarity / similarity.sum(axis=0)) @ position + restart * links
    return position
