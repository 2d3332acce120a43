"""Accuracy within impressions, and how much different readers' lists overlap."""

from typing import NamedTuple

import numpy as np

from core.arrays import Indices, Matrix
from core.news.log import ClickLog

_BLOCK = 16384


class RankingAccuracy(NamedTuple):
    auc: float
    mrr: float
    ndcg5: float
    ndcg10: float


def accuracy(log: ClickLog, scores: Matrix) -> RankingAccuracy | None:
    """MIND's measures, per impression and then averaged over those that hold both classes."""
    counted = log.contested
    if not counted.any():
        return None
    impression = log.impression_of_slot
    order = np.lexsort((-scores, impression))
    clicked, ranked = log.clicked[order], scores[order]
    rank = np.arange(len(order)) - log.bounds[impression] + 1
    clicks, lengths = log.clicks[counted], log.lengths[counted]
    tie = np.cumsum((rank == 1) | (ranked != np.roll(ranked, 1))) - 1

    def over_clicks(worth: np.ndarray) -> np.ndarray:
        # Equal scores share their ranks, or a log that lists clicks first would flatter a constant model.
        shared = (np.bincount(tie, worth) / np.bincount(tie))[tie]
        return np.bincount(impression, shared * clicked)[counted]

    def ndcg(depth: int) -> float:
        ideal = np.cumsum(1 / np.log2(np.arange(depth) + 2))[np.minimum(clicks, depth) - 1]
        return float(np.mean(over_clicks((rank <= depth) / np.log2(rank + 1)) / ideal))

    inversions = over_clicks(rank) - clicks * (clicks + 1) / 2
    auc = 1 - np.mean(inversions / (clicks * (lengths - clicks)))
    return RankingAccuracy(float(auc), float(np.mean(over_clicks(1 / rank) / clicks)), ndcg(5), ndcg(10))


def auc_or_chance(log: ClickLog, scores: Matrix) -> float:
    measured = accuracy(log, scores)
    return measured.auc if measured else 0.5


def mean_jaccard(lists: Indices) -> float | None:
    """The exact mean over all pairs of rows, from a count of the pairs with each size of overlap."""
    count, length = lists.shape
    if count < 2:
        return None
    stories = np.unique(lists, return_inverse=True)[1].reshape(lists.shape)
    pairs = np.zeros(length + 1, np.int64)
    for start in range(0, count, _BLOCK):
        block = stories[start : start + _BLOCK]
        holds = np.zeros((stories.max() + 1, len(block)), np.uint8)
        holds[block, np.arange(len(block))[:, None]] = 1
        for row in range(start + len(block) - 1):
            overlaps = holds[stories[row], max(row + 1 - start, 0) :].sum(0, dtype=np.uint8)
            pairs += np.bincount(overlaps, minlength=length + 1)
    shared = np.arange(length + 1)
    return float(pairs @ (shared / (2 * length - shared)) / pairs.sum())
