"""The two measures that a list is held to: equations 2 to 4 of the template paper."""

import math

import numpy as np

from core.arrays import Floats, Matrix


def discounts(n: int) -> Floats:
    """What each place of a list counts for: 1 / log2(place + 1)."""
    return np.reciprocal(np.log2(np.arange(2, n + 2, dtype=np.float64)))


def dcg(usage: Floats) -> float:
    """Equation 3, on usage in the order given."""
    return math.fsum((usage * discounts(len(usage))).tolist())


def ndcg(usage: Floats, most_popular: Floats) -> float:
    """Equation 4. Where nothing was ever used, every list is as good as the most popular one."""
    ideal = dcg(most_popular)
    return dcg(usage) / ideal if ideal else 1.0


def diversity(distances: Matrix | Floats) -> float:
    """Equation 2, on a list's own square of distances: the mean off its diagonal; 0 for a list of one."""
    pairs = len(distances) * (len(distances) - 1)
    return (
        float(distances.sum(dtype=np.float64) - distances.trace(dtype=np.float64)) / pairs if pairs else 0.0
    )
