"""TRS: Algorithm 1 of the template paper, repaired so that it always ends with a full list."""

from collections import Counter

import numpy as np

from core.arrays import Indices
from core.recommend.candidates import Candidates

KAPPA = 1e7


def trs(candidates: Candidates, n: int, *, max_per_cluster: int, radius: float) -> list[int]:
    """min(n, admissible) templates. The list for n is contained in that for n + 1 (Proposition 1)."""
    if n >= len(candidates.ranked):
        return list(candidates.ranked.tolist())
    labels = candidates.clusters[candidates.ranked]
    weights = Counter(labels[:n].tolist())  # lines 5-9
    if max(weights.values()) > max_per_cluster:
        _reassign(weights, candidates, labels, max_per_cluster)
    return select(weights, candidates, labels, radius)


def select(weights: Counter[int], candidates: Candidates, labels: Indices, radius: float) -> list[int]:
    """Lines 19-32. Suppression stays within a cluster, so each is drawn from alone and the draws merged."""
    drawn: list[tuple[float, int]] = []
    for cluster, weight in weights.items():
        ranks = (labels == cluster).nonzero()[0]
        members = candidates.ranked[ranks]
        ratings = candidates.usage[members] + 1  # dividing a zero would suppress nothing
        for left in reversed(range(weight)):
            best = ratings.argmax()
            drawn.append((-ratings[best], ranks[best]))
            if left:
                ratings[candidates.distances.between(members[best : best + 1], members)[0] < radius] /= KAPPA
                ratings[best] = -np.inf
    return list(candidates.ranked[[rank for _, rank in sorted(drawn)]].tolist())


def _reassign(weights: Counter[int], candidates: Candidates, labels: Indices, cap: int) -> None:
    """Lines 10-18: each unit over the cap goes to the farthest of the lightest clusters with room."""
    sizes = np.bincount(labels)
    room = np.minimum(sizes, cap)
    held = np.zeros_like(sizes)
    held[list(weights)] = list(weights.values())
    for source in [cluster for cluster, weight in weights.items() if weight > cap]:
        gaps = _Gaps(source, candidates, labels, len(sizes))
        while weights[source] > cap and len(targets := (held < room).nonzero()[0]):
            target = gaps.farthest(targets[held[targets] == held[targets].min()])
            held[target] += 1
            weights[target] += 1
            weights[source] -= 1


class _Gaps:
    """The distance from a source cluster to each other one: that between their nearest templates.

    Any member of the source gives an upper bound for every gap, so only the clusters that
    still look farthest are measured exactly. Few rows are read, however large the source.
    """

    def __init__(self, source: int, candidates: Candidates, labels: Indices, count: int) -> None:
        self._ranked, self._distances, self._labels = candidates.ranked, candidates.distances, labels
        self._source = self._ranked[labels == source]
        self._bounds = np.full(count, np.inf, np.float32)
        self._exact: set[int] = set()
        self._read: set[int] = set()
        self._tighten(self._source[0])

    def farthest(self, targets: Indices) -> int:
        while True:
            bounds = self._bounds[targets]
            tied = targets[bounds == bounds.max()]
            # Ties go to the cluster whose best template ranks first.
            target = int(tied[0] if len(tied) == 1 else self._labels[np.isin(self._labels, tied).argmax()])
            if target in self._exact:
                return target
            nearest = self._distances.between(self._source, self._ranked[self._labels == target]).min(axis=1)
            self._exact.add(target)
            self._tighten(self._source[nearest.argmin()])

    def _tighten(self, member: int) -> None:
        if member not in self._read:
            self._read.add(member)
            np.minimum.at(self._bounds, self._labels, self._distances.row(member).take(self._ranked))
