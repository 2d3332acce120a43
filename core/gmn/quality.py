"""How well distances order templates, taking tdIoU as the truth."""

import numpy as np

from core.arrays import Floats, Matrix
from core.values import Value

_ALIKE, _UNLIKE = 0.6, (0.2, 0.4)
_NEIGHBOURS, _LEAST_GAP = 20, 0.05


class Quality(Value):
    """Shares of pairs ordered rightly, averaged over anchors; None where no anchor has such a pair."""

    wide: float | None  # a template like the anchor, against an unlike one
    close: float | None  # two of the anchor's most similar templates


def measure_quality(distances: Matrix | Floats, similarities: Matrix | Floats) -> Quality:
    """A tie counts as wrong."""
    wide, close = anchor_scores(distances, similarities)
    return Quality(wide=_mean(wide), close=_mean(close))


def anchor_scores(distances: Matrix | Floats, similarities: Matrix | Floats) -> Floats:
    """Each anchor's wide and close, as two rows; NaN where it has no such pair.

    Row i is an anchor and column i is the same template. There may be more columns than rows.
    """
    scores = np.full((2, len(distances)), np.nan)
    for anchor in range(len(distances)):
        d, s = np.delete(distances[anchor], anchor), np.delete(similarities[anchor], anchor)
        alike, unlike = d[s >= _ALIKE], d[(s >= _UNLIKE[0]) & (s < _UNLIKE[1])]
        if alike.size and unlike.size:
            scores[0, anchor] = np.less.outer(alike, unlike).mean()
        nearest = np.argsort(-s, kind="stable")[:_NEIGHBOURS]
        clearly_nearer = np.subtract.outer(s[nearest], s[nearest]) >= _LEAST_GAP
        if clearly_nearer.any():
            scores[1, anchor] = np.less.outer(d[nearest], d[nearest])[clearly_nearer].mean()
    return scores


def _mean(scores: Floats) -> float | None:
    return None if np.isnan(scores).all() else float(np.nanmean(scores))
