"""The stories that a desk knows, with their vectors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from core.arrays import Floats, Indices, Matrix


@dataclass
class Stories:
    ids: list[str]
    titles: list[str]
    vectors: Matrix
    published: Floats  # minus infinity for the training log's, which has no such times
    rows: dict[str, int] = field(init=False)

    def __post_init__(self) -> None:
        self.rows = {id: row for row, id in enumerate(self.ids)}

    def __len__(self) -> int:
        return len(self.ids)

    def find(self, ids: Iterable[str]) -> Indices:
        """The rows of those that are known."""
        return np.array([self.rows[id] for id in ids if id in self.rows], np.intp)

    def put(self, new: "Stories", dated: Sequence[bool]) -> None:
        """Add or replace. A story sent again with no date keeps the one that it has."""
        fresh = [id for id in new.rows if id not in self.rows]
        self.rows |= {id: row for row, id in enumerate(fresh, len(self))}
        self.ids += fresh
        self.titles += [""] * len(fresh)
        self.vectors = np.pad(self.vectors, ((0, len(fresh)), (0, 0)))
        self.published = np.pad(self.published, (0, len(fresh)), constant_values=-np.inf)
        for id, place in new.rows.items():
            row = self.rows[id]
            self.titles[row], self.vectors[row] = new.titles[place], new.vectors[place]
            if dated[place] or self.published[row] == -np.inf:
                self.published[row] = new.published[place]

    def only(self, rows: Indices) -> "Stories":
        ids, titles = [self.ids[row] for row in rows], [self.titles[row] for row in rows]
        return Stories(ids, titles, self.vectors[rows], self.published[rows])
