"""The methods that section 4.3.1 of the template paper compares, and `spread` beside them."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from random import Random

import numpy as np
from scipy.cluster.vq import kmeans, kmeans2, vq

from core.arrays import Indices
from core.evaluation.results import MethodName
from core.recommend.candidates import Candidates
from core.recommend.methods import choose
from core.recommend.request import Request

SEEDS = range(5)

Chooser = Callable[[], list[int]]


def contenders(candidates: Candidates, n: int, cap: int, radius: float) -> dict[MethodName, list[Chooser]]:
    """Each method, ready to run: once for each seed where it draws lots."""
    popular, trs, spread = (
        partial(choose, candidates, Request(method=method, n=n, max_per_cluster=cap), radius)
        for method in ("popular", "trs", "spread")
    )
    return {
        "MostPopular": [popular],
        "CClusDiv": [partial(classic_clusdiv, candidates, n, cap, seed) for seed in SEEDS],
        "AClusDiv": [partial(adapted_clusdiv, candidates, n, cap, seed) for seed in SEEDS],
        "trs": [trs],
        "spread": [spread],
    }


def classic_clusdiv(candidates: Candidates, n: int, cap: int, seed: int) -> list[int]:
    """CClusDiv: n clusters of usage, found by k-means for each request."""
    usage = candidates.usage[candidates.ranked]
    usage = (usage / (usage[0] or 1)).round(12)  # aged counts can be too small to square
    if (count := min(n, len(np.unique(usage)))) == 1:
        return list(candidates.ranked[:n].tolist())
    # scikit-learn's k-means starts threads, which on a busy machine take far longer than the work.
    starts, _ = kmeans2(usage, count, iter=1, minit="++", seed=seed)
    labels, _ = vq(usage, kmeans(usage, starts, thresh=1e-9)[0])
    return _clusdiv(candidates.ranked, labels, n, cap, Random(seed))


def adapted_clusdiv(candidates: Candidates, n: int, cap: int, seed: int) -> list[int]:
    """AClusDiv: the catalogue's clusters of layouts."""
    return _clusdiv(candidates.ranked, candidates.clusters[candidates.ranked], n, cap, Random(seed))


def _clusdiv(ranked: Indices, labels: Indices, n: int, cap: int, random: Random) -> list[int]:
    """Weight over the cap goes to any of the lightest clusters with room; each gives its most used."""
    room = np.minimum(np.bincount(labels), cap)
    weights = np.bincount(labels[:n], minlength=len(room))
    for source in Counter(labels[:n].tolist()):
        while weights[source] > cap and len(targets := np.flatnonzero(weights < room)):
            weights[random.choice(targets[weights[targets] == weights[targets].min()].tolist())] += 1
            weights[source] -= 1
    ranks = [np.flatnonzero(labels == cluster)[: weights[cluster]] for cluster in np.flatnonzero(weights)]
    return list(ranked[np.sort(np.concatenate(ranks))].tolist())
