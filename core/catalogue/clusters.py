"""Clusters of layouts (section 3.2 of the template paper), with ids that outlast a recluster."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from core.arrays import Indices
from core.catalogue.distances import Distances

UNPLACED = -1
_MOST_FOR_SKLEARN = 5_000


class Clustering(NamedTuple):
    labels: Indices  # each template's cluster id, or UNPLACED
    next_id: int  # ids are never given out twice


def recluster(distances: Distances, threshold: float, before: Clustering) -> Clustering:
    """Average linkage cut at `threshold`. A cluster keeps the id that most of its members had."""
    if len(distances) < 2:
        return join(distances, threshold, before)
    found: list[int] = _average_linkage(distances, threshold).tolist()
    earlier: list[int] = before.labels.tolist()
    size_now, size_then = Counter(found), Counter(earlier)
    ids: dict[int, int] = {}
    taken = {UNPLACED}
    for (now, then), shared in Counter(zip(found, earlier, strict=True)).most_common():
        if now not in ids and then not in taken and 2 * shared >= min(size_now[now], size_then[then]):
            ids[now] = then
            taken.add(then)
    fresh = [now for now, _ in size_now.most_common() if now not in ids]
    ids |= {now: before.next_id + offset for offset, now in enumerate(fresh)}
    return Clustering(np.array([ids[now] for now in found], np.intp), before.next_id + len(fresh))


def join(distances: Distances, threshold: float, before: Clustering) -> Clustering:
    """Put each unplaced template in the cluster nearest on average, or in a new one if none is near."""
    labels, next_id = before.labels.copy(), before.next_id
    for template in np.flatnonzero(labels == UNPLACED).tolist():
        placed = labels != UNPLACED
        sizes = np.bincount(labels[placed], minlength=next_id + 1)
        totals = np.bincount(labels[placed], distances.row(template)[placed], minlength=next_id + 1)
        average = np.where(sizes > 0, totals / np.maximum(sizes, 1), np.inf)
        if average.min() < threshold:
            labels[template] = average.argmin()
        else:
            labels[template], next_id = next_id, next_id + 1
    return Clustering(labels, next_id)


def _average_linkage(distances: Distances, threshold: float) -> Indices:
    # Both libraries are slow to import, and rarely needed.
    if len(distances) <= _MOST_FOR_SKLEARN:
        from sklearn.cluster import AgglomerativeClustering

        model = AgglomerativeClustering(
            n_clusters=None, metric="precomputed", linkage="average", distance_threshold=threshold
        )
        return np.asarray(model.fit_predict(distances.square()))
    # scikit-learn calls this same routine, after copying the matrix into nearly three times the memory.
    from scipy.cluster.hierarchy import fcluster, linkage

    return np.asarray(fcluster(linkage(distances.pairs(), "average"), np.nextafter(threshold, 0), "distance"))
