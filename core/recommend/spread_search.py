"""The search behind `spread`: several lists at once, each putting its own price on usage.

Swapping one template at a time stalls when the gain needs two moves: giving up a popular template
and taking another to pay for it. Lists built at different prices start on both sides of such walls.
"""

from functools import cache
from itertools import combinations

import numpy as np

from core.arrays import Floats, Indices, Matrix
from core.recommend.measures import discounts

_FEW = 16  # up to this many templates, every list is tried
_PRICES = np.geomspace(0.1, 8, 11)  # of all the nDCG, in summed distance for each place of the list
_LONG = 100  # a longer list gets one sweep and not two, to bound the time
# Powers of two, small enough that adding and removing them leaves a sum of distances as it was.
_LISTED, _SHORTFALL = -(2.0**25), 2.0**23
_ROUNDING = 1e-12


def search(distances: Matrix, usage: Floats, floor: float, start: Indices) -> Indices:
    """A diverse list, in rising index order, with a DCG of `floor` or more, as `start` has.

    Templates stand in order of falling `usage`.
    """
    weights = discounts(len(start))
    ideal = float(usage[: len(start)] @ weights) or 1.0
    usage, floor = usage / ideal, floor / ideal - _ROUNDING
    if len(usage) <= _FEW:
        lists = _every_list(len(usage), len(start))
        totals = sum(distances[lists[:, a], lists[:, b]] for a, b in combinations(range(len(start)), 2))
    else:
        block = distances.astype(np.float64)
        np.fill_diagonal(block, _LISTED)  # so that no template is chosen twice
        lists, away = _build(block, usage, weights, start)
        for _ in range(1 if len(start) > _LONG else 2):
            _sweep(lists, away, block, usage, weights, floor)
        totals = (away[np.arange(len(lists))[:, None], lists] - _LISTED).sum(axis=1)
    best: Indices = lists[np.where(usage[lists] @ weights >= floor, totals, -1).argmax()]
    return best


@cache
def _every_list(count: int, n: int) -> Indices:
    return np.array(list(combinations(range(count), n)), np.intp)


def _build(distances: Floats, usage: Floats, weights: Floats, start: Indices) -> tuple[Indices, Floats]:
    """A greedy list for each price, then `start`; and every template's summed distance to each list."""
    n = len(start)
    worth = (n * _PRICES)[:, None] * usage
    lists = np.empty((len(_PRICES) + 1, n), np.intp)
    away = np.zeros((len(lists), len(usage)))
    lists[-1], away[-1] = start, distances[start].sum(axis=0)
    built = away[:-1]
    for place, weight in enumerate(weights.tolist()):
        # An early choice also answers for its distance to the templates still to come.
        lists[:-1, place] = best = (built + worth * (weight * (max(place, 1) / n) ** 0.5)).argmax(axis=1)
        built += distances.take(best, axis=0)
    lists.sort(axis=1)
    return lists, away


def _sweep(
    lists: Indices, away: Floats, distances: Floats, usage: Floats, weights: Floats, floor: float
) -> None:
    """Refill each place with the farthest template that the floor allows, or else the most used one."""
    usage = usage * _SHORTFALL
    slack = usage[lists] @ weights - floor * _SHORTFALL
    for place in reversed(range(len(weights))):
        gains, leaving = usage * weights[place], lists[:, place]
        slack -= gains.take(leaving)
        away -= distances.take(leaving, axis=0)
        lists[:, place] = best = (away + np.minimum(slack[:, None] + gains, 0)).argmax(axis=1)
        slack += gains.take(best)
        away += distances.take(best, axis=0)
    lists.sort(axis=1)
