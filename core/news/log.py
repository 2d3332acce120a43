"""A click log in memory: stories, readers' histories, and impressions in time order."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from core.arrays import Floats, Indices, Mask

HOUR = 3600.0
DAY = 24 * HOUR


@dataclass(frozen=True)
class ClickLog:
    """Impression i showed the slots `bounds[i]:bounds[i + 1]`. Stories are indexes into `story_ids`."""

    story_ids: list[str]
    titles: list[str]
    histories: list[Indices]  # the distinct ones, oldest click first
    impression_ids: list[str]
    times: Floats  # seconds since 1970, ascending
    readers: Indices  # each impression's history
    labelled: Mask
    bounds: Indices
    shown: Indices  # each slot's story
    clicked: Mask
    notes: tuple[str, ...] = ()  # worth telling, but no reason to refuse

    def __len__(self) -> int:
        return len(self.times)

    @property
    def lengths(self) -> Indices:
        return np.diff(self.bounds)

    @property
    def clicks(self) -> Indices:
        return np.add.reduceat(self.clicked.astype(np.intp), self.bounds[:-1])

    @property
    def contested(self) -> Mask:
        """Which impressions hold both a clicked story and a passed one."""
        return (self.clicks > 0) & (self.clicks < self.lengths)

    @property
    def impression_of_slot(self) -> Indices:
        return np.repeat(np.arange(len(self)), self.lengths)

    def slots(self, impression: int) -> slice:
        return slice(*self.bounds[impression : impression + 2])

    def part(self, start: int, stop: int) -> Self:
        slots = slice(self.bounds[start], self.bounds[stop])
        return replace(
            self,
            impression_ids=self.impression_ids[start:stop],
            times=self.times[start:stop],
            readers=self.readers[start:stop],
            labelled=self.labelled[start:stop],
            bounds=self.bounds[start : stop + 1] - self.bounds[start],
            shown=self.shown[slots],
            clicked=self.clicked[slots],
        )

    def slots_by_reader(self) -> dict[int, Indices]:
        reader_of_slot = np.repeat(self.readers, self.lengths)
        order = np.argsort(reader_of_slot, kind="stable")
        readers, starts = np.unique(reader_of_slot[order], return_index=True)
        return dict(zip(readers.tolist(), np.split(order, starts[1:]), strict=True))

    def already_read(self) -> Mask:
        """Which slots show a story from the reader's own history."""
        read = np.zeros(len(self.shown), bool)
        for reader, slots in self.slots_by_reader().items():
            read[slots] = np.isin(self.shown[slots], self.histories[reader], kind="table")
        return read
