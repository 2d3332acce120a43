"""Giving each frame a photo of its own.

Sorting both by shape would not do: crop loss is concave in the distance between shapes, so the best
assignment may cross, and captions rule out pairs in no order at all. scipy is too slow to import here.
"""

from functools import cache
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Mask

_MOST_FOR_HALL = 7  # frames; the test doubles in cost with each


def cheapest(costs: list[list[float]]) -> list[int]:
    """The column of each row in an assignment of least total cost, given no fewer columns than rows.

    Shortest augmenting paths (Jonker and Volgenant, 1987), from each row's own cheapest column.
    """
    column_of = [row.index(min(row)) for row in costs]
    if len(set(column_of)) == len(costs):
        return column_of
    columns = range(len(costs[0]))
    row_of = {column: row for row, column in enumerate(column_of)}
    prices = [0.0] * len(columns)
    for start in [row for row, column in enumerate(column_of) if row_of[column] != row]:
        distance, came_from = [inf] * len(columns), [start] * len(columns)
        unseen, seen = list(columns), []
        row, base = start, 0.0
        while True:
            for column in unseen:
                if (length := base + costs[row][column] + prices[column]) < distance[column]:
                    distance[column], came_from[column] = length, row
            nearest = min(unseen, key=distance.__getitem__)
            if nearest not in row_of:
                break
            unseen.remove(nearest)
            seen.append(nearest)
            row = row_of[nearest]
            base = distance[nearest] - costs[row][nearest] - prices[nearest]
        for column in seen:
            prices[column] += distance[nearest] - distance[column]
        while True:
            row = row_of[nearest] = came_from[nearest]
            column_of[row], nearest = nearest, column_of[row]
            if row == start:
                break
    return column_of


def can_fill(suited: NDArray[np.unsignedinteger[Any]]) -> Mask:
    """Whether each column's frames can all have different photos; a frame has a bit set for each that suits.

    By Hall's theorem they can if, and only if, any k of the frames are suited by at least k photos.
    """
    frames, sets = suited.shape
    if frames == 1:
        return np.asarray(suited[0], bool)
    if frames > _MOST_FOR_HALL:
        fills: Mask = suited.all(axis=0) & (np.bitwise_count(np.bitwise_or.reduce(suited)) >= frames)
        fills[fills] = [_can_fill_one(bits) for bits in suited[:, fills].T.tolist()]
        return fills
    unions = np.zeros((1 << frames, sets), suited.dtype)
    for frame in range(frames):
        np.bitwise_or(unions[: 1 << frame], suited[frame], out=unions[1 << frame : 2 << frame])
    return np.asarray(np.logical_and.reduce(np.bitwise_count(unions[1:]) >= _subset_sizes(frames)))


@cache
def _subset_sizes(frames: int) -> NDArray[np.uint8]:
    return np.array([[subset.bit_count()] for subset in range(1, 1 << frames)], np.uint8)


def _can_fill_one(suited: list[int]) -> bool:
    """Augmenting paths (Kuhn, 1955), with sets of photos as bits."""
    frame_of: dict[int, int] = {}
    taken = tried = 0

    def place(frame: int) -> bool:
        nonlocal taken, tried
        if free := suited[frame] & ~taken:
            frame_of[photo := free & -free] = frame
            taken |= photo
            return True
        while untried := suited[frame] & ~tried:
            tried |= (photo := untried & -untried)
            if place(frame_of[photo]):
                frame_of[photo] = frame
                return True
        return False

    for frame in range(len(suited)):
        tried = 0
        if not place(frame):
            return False
    return True
