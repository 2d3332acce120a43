"""What a method chooses from, built with no templates and no model."""

import numpy as np

from core.catalogue.distances import Distances
from core.recommend.candidates import Candidates


def candidates(usage, clusters, distance):
    """Every template admissible, in index order where usage ties."""
    usage = np.array(usage, float)
    matrix = np.array(distance, np.float32)
    return Candidates(np.argsort(-usage, kind="stable"), usage, np.array(clusters), Distances([matrix]))


def random_candidates(rng, most=14):
    """Small catalogues on a coarse grid, so that ties and near-copies are common."""
    count = int(rng.integers(1, most + 1))
    points = rng.integers(0, 8, (count, 2)) * 0.07
    distance = np.abs(points[:, None] - points).sum(axis=2)
    usage = rng.integers(0, rng.choice([1, 4, 1000]), count)
    return candidates(usage, rng.integers(0, rng.integers(1, count + 1), count), distance)
