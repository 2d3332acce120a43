"""TRS: Algorithm 1 of the template paper, repaired so that it always ends with a full list."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from core.arrays import Indices, Matrix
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
        if weight == 1:  # the usual case, with nothing left to suppress
            rank = int((labels == cluster).argmax())
            drawn.append((-(candidates.usage.item(candidates.ranked.item(rank)) + 1), rank))
            continue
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
    groups = _Groups(candidates, labels)
    position = {cluster: bisect_left(groups.clusters, cluster) for cluster in weights}
    room = np.minimum(groups.sizes, cap)
    held = np.zeros_like(room)
    held[list(position.values())] = list(weights.values())
    for source in [cluster for cluster, weight in weights.items() if weight > cap]:
        gaps = _Gaps(position[source], groups)
        while weights[source] > cap and len(targets := (held < room).nonzero()[0]):
            loads = held[targets]
            lightest = targets[loads == loads.min()]
            for target in islice(gaps.farthest_first(lightest), weights[source] - cap):
                held[target] += 1
                weights[groups.clusters[target]] += 1
                weights[source] -= 1


class _Groups:
    """The admissible templates, gathered by cluster. A cluster is known here by its position."""

    def __init__(self, candidates: Candidates, labels: Indices) -> None:
        sizes = np.bincount(labels)
        ranks = labels.astype(np.min_scalar_type(len(sizes))).argsort(kind="stable")  # small keys: by radix
        present = sizes.nonzero()[0]
        self.clusters: list[int] = present.tolist()
        self.sizes = sizes[present]
        self.starts = self.sizes.cumsum() - self.sizes
        self.distances = candidates.distances.among(candidates.ranked.take(ranks))
        self.best_ranks = ranks[self.starts]

    def members(self, cluster: int) -> slice:
        """Where they stand in `distances`."""
        start = self.starts.item(cluster)
        return slice(start, start + self.sizes.item(cluster))


class _Gaps:
    """The distance from a source cluster to each other one: that between their nearest templates.

    Any member of the source gives an upper bound for every gap, so only the clusters that
    still look farthest are measured exactly. Few rows are read, however large the source.
    """

    def __init__(self, source: int, groups: _Groups) -> None:
        self._groups, self._source = groups, groups.members(source)
        self._bounds = self._seen_from(0)
        self._exact: set[int] = set()

    def farthest_first(self, targets: Indices) -> Iterator[int]:
        # Ties go to the cluster whose best template ranks first.
        targets = targets[self._groups.best_ranks[targets].argsort()]
        bounds = self._bounds[targets]
        for _ in range(len(targets)):
            while (target := targets.item(at := bounds.argmax())) not in self._exact:
                block = self._groups.distances.between(self._groups.members(target), self._source)
                nearest = block.argmin()
                bounds[at] = self._bounds[target] = block.item(nearest)
                self._exact.add(target)
                if bounds.argmax() != at:  # the bound misled, and this member may correct others too
                    closer = self._seen_from(int(nearest) % block.shape[1])
                    np.minimum(self._bounds, closer, out=self._bounds)
                    np.minimum(bounds, closer[targets], out=bounds)
            bounds[at] = -np.inf
            yield target

    def _seen_from(self, member: int) -> Matrix:
        row = self._groups.distances.row(self._source.start + member)
        return np.minimum.reduceat(row, self._groups.starts)
