"""Looking after a catalogue: which templates resemble one, and which are all but the same."""

import numpy as np

from core.errors import NotFound
from core.recommend.reply import Shelved
from core.recommend.shelf import Shelf

NEAR_IDENTICAL = 0.05


class Near(Shelved):
    distance: float


def similar(shelf: Shelf, id: str, n: int) -> list[Near]:
    """The n nearest layouts, nearest first."""
    if (index := shelf.table.index.get(id)) is None:
        raise NotFound(f"no template {id!r} is in use")
    row = shelf.distances.row(index)
    nearest = [other for other in np.argsort(row, kind="stable")[: n + 1].tolist() if other != index]
    return [_described(shelf, other, row.item(other)) for other in nearest[:n]]


def duplicates(shelf: Shelf, within: float = NEAR_IDENTICAL) -> list[list[Near]]:
    """Groups, largest first. Each starts with its most used template, and the rest are near that one.

    So whatever a designer prunes from a group, a template like it remains. Members also have the
    same elements: one small photo more hardly moves the distance, but it takes another story.
    """
    free = np.ones(len(shelf.table), bool)
    counts = np.column_stack(list(shelf.table.counts.values()))
    elements = np.unique(counts, axis=0, return_inverse=True)[1]
    groups = []
    for keeper in shelf.ranked.tolist():
        if free[keeper]:
            row = shelf.distances.row(keeper)
            members = shelf.ranked[(free & (row <= within) & (elements == elements[keeper]))[shelf.ranked]]
            free[members] = False
            if len(members) > 1:
                groups.append([_described(shelf, member, row.item(member)) for member in members.tolist()])
    return sorted(groups, key=len, reverse=True)


def _described(shelf: Shelf, index: int, distance: float) -> Near:
    return {**shelf.describe(index), "distance": round(distance, 4)}
