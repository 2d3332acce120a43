"""The stories that a desk knows, with their vectors."""

from collections.abc import Callable, Iterable, Sequence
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
        self.rows = dict(zip(self.ids, range(len(self.ids)), strict=True))

    def __len__(self) -> int:
        return len(self.ids)

    def find(self, ids: Iterable[str]) -> Indices:
        """The rows of those that are known."""
        return np.array([self.rows[id] for id in ids if id in self.rows], np.intp)

    def vectors_of(self, titles: Sequence[str], encode: Callable[[list[str]], Matrix]) -> Matrix:
        """Only the titles that none of these stories has are encoded."""
        known = dict(zip(self.titles, self.vectors, strict=True))
        if new := [title for title in dict.fromkeys(titles) if title not in known]:
            known |= zip(new, encode(new), strict=True)
        return np.array([known[title] for title in titles], np.float32).reshape(-1, self.vectors.shape[1])

    def joined(self, new: "Stories", dated: Sequence[bool]) -> "Stories":
        """These, with some added or replaced. A story sent again with no date keeps the one that it has."""
        fresh = [id for id in new.rows if id not in self.rows]
        both = Stories(
            self.ids + fresh,
            self.titles + [""] * len(fresh),
            np.pad(self.vectors, ((0, len(fresh)), (0, 0))),
            np.pad(self.published, (0, len(fresh)), constant_values=-np.inf),
        )
        for place, id in enumerate(new.ids):
            row = both.rows[id]
            both.titles[row], both.vectors[row] = new.titles[place], new.vectors[place]
            if dated[place] or both.published[row] == -np.inf:
                both.published[row] = new.published[place]
        return both

    @classmethod
    def concatenate(cls, parts: Sequence["Stories"]) -> "Stories":
        return cls(
            [id for part in parts for id in part.ids],
            [title for part in parts for title in part.titles],
            np.concatenate([part.vectors for part in parts]),
            np.concatenate([part.published for part in parts]),
        )

    def only(self, rows: Indices) -> "Stories":
        ids, titles = [self.ids[row] for row in rows], [self.titles[row] for row in rows]
        return Stories(ids, titles, self.vectors[rows], self.published[rows])
