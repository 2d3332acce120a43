"""`spread`: the list of greatest mean distance among those that keep enough of the usage."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Indices
from core.recommend.candidates import Candidates
from core.recommend.measures import dcg, diversity
from core.recommend.spread_search import search

_RUNNERS_UP = 24  # the most used templates on the shortlist, beyond the top n
_BANDS, _MOST_ROUNDS = 6, 48
_CLEARLY = 1e-6  # a gain in mean distance that is not rounding


def spread(candidates: Candidates, n: int, keep: float) -> list[int]:
    """min(n, admissible) templates, most used first, whose nDCG is at least `keep`."""
    return _outdo(candidates, np.arange(min(n, len(candidates.ranked))), keep)


def spread_beyond(candidates: Candidates, rival: Sequence[int]) -> list[int]:
    """As many templates as `rival`, most used first, and no lower than it in nDCG or in diversity."""
    listed = np.zeros(len(candidates.usage), bool)
    listed[list(rival)] = True
    return _outdo(candidates, listed.take(candidates.ranked).nonzero()[0], 1.0)


def _outdo(candidates: Candidates, rival: Indices, share: float) -> list[int]:
    """The most diverse list found with `share` of the rival's DCG, or else the rival. Both go by rank."""
    if not 1 < len(rival) < len(candidates.ranked):
        return list(candidates.ranked[rival].tolist())
    ranks = _shortlist(candidates, rival)
    pool, start = candidates.ranked[ranks], ranks.searchsorted(rival)
    usage, distances = candidates.usage[pool], candidates.distances.between(pool, pool)
    floor = share * dcg(usage[start])
    found = search(distances, usage, floor, start)
    # The promise rests on this check, and not on the search or its rounding.
    gain = diversity(distances[found[:, None], found]) - diversity(distances[start[:, None], start])
    return list(pool[found if gain > _CLEARLY and dcg(usage[found]) >= floor else start].tolist())


def _shortlist(candidates: Candidates, rival: Indices) -> Indices:
    """The ranks worth searching: the rival's, the most used, and the farthest of the rest.

    Each round takes, from every band of ranks, the template farthest from a list that begins with
    the two most used and grows by the farthest of all. So a round reads one row of distances.
    """
    ranked, n = candidates.ranked, len(rival)
    head, rounds = n + _RUNNERS_UP, min(n, _MOST_ROUNDS)
    if len(ranked) <= head + (rounds + 1) * _BANDS:
        return np.arange(len(ranked))
    head += (len(ranked) - head) % _BANDS
    distances = candidates.distances.among(ranked)
    away = (distances.row(0) + distances.row(1))[head:]
    by_band, starts = away.reshape(_BANDS, -1), np.arange(0, len(away), len(away) // _BANDS)
    for left in reversed(range(rounds)):
        taken = starts + by_band.argmax(axis=1)
        if left:
            away += distances.row(head + int(away.argmax()))[head:]
        away[taken] = -np.inf
    listed = np.concatenate([np.ones(head, bool), away == -np.inf])
    listed[rival] = True
    return listed.nonzero()[0]
