"""What readers are being shown and are clicking now, as counts that fade with time.

Counts are sums, so the order in which impressions arrive does not matter.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Self

import numpy as np

from core.arrays import Floats, Indices, Mask, Matrix
from core.news.log import DAY, HOUR, ClickLog
from core.packing import pack, unpack

HALF_LIVES = np.array([0.15, 0.6, 2.5, 10, 48]) * HOUR
FEATURES = 5 * len(HALF_LIVES) + 6
_NEVER = -np.inf
_LONG_AGO = 7 * DAY  # ages stop here, as a week's log can teach nothing about longer ones


@dataclass
class Trends:
    """One row per story that was ever shown. Row 0 stays blank, and stands for all the others."""

    rows: dict[str, int] = field(default_factory=dict)
    # Showings, clicks and expected clicks, at each half-life, as they weigh at the time `reference`.
    counts: Floats = field(default_factory=lambda: np.zeros((1, 3, len(HALF_LIVES))))
    # First shown, last shown, last clicked.
    moments: Floats = field(default_factory=lambda: np.array([[np.inf, _NEVER, _NEVER]]))
    # Impressions and clicks over all stories.
    totals: Floats = field(default_factory=lambda: np.zeros((2, len(HALF_LIVES))))
    reference: float = _NEVER
    now: float = _NEVER  # the latest impression's time

    def find(self, ids: Iterable[str]) -> Indices:
        return np.array([self.rows.get(id, 0) for id in ids], np.intp)

    def admit(self, ids: Iterable[str]) -> Indices:
        """The stories' rows, made if need be."""
        rows = np.array([self.rows.setdefault(id, len(self.rows) + 1) for id in ids], np.intp)
        if len(self.rows) >= len(self.counts):
            padded = np.zeros(2 * len(self.rows), np.intp)
            padded[: len(self.counts)] = np.arange(len(self.counts))
            self.counts, self.moments = self.counts[padded], self.moments[padded]
        return rows

    def record(self, rows: Indices, clicked: Mask, at: float) -> None:
        if at > self.reference + DAY:  # before the weights below can overflow
            self._fade_to(at)
        weight = np.exp2((at - self.reference) / HALF_LIVES)
        clicks = int(np.count_nonzero(clicked))
        # A story among five is expected to win twice as many clicks as one among ten.
        added, moments = np.empty((len(rows), 3, 1)), self.moments[rows]
        added[:, 0], added[:, 1, 0], added[:, 2] = 1, clicked, clicks / len(rows)
        self.counts[rows] += added * weight
        self.totals += np.outer((1, clicks), weight)
        moments[:, 0] = np.minimum(moments[:, 0], at)
        moments[:, 1] = np.maximum(moments[:, 1], at)
        moments[clicked, 2] = np.maximum(moments[clicked, 2], at)
        self.moments[rows] = moments
        self.now = max(self.now, at)

    def _fade_to(self, at: float) -> None:
        fade = np.exp2((self.reference - at) / HALF_LIVES)
        self.counts *= fade
        self.totals *= fade
        self.reference = at

    def copy(self) -> Self:
        arrays = self.counts.copy(), self.moments.copy(), self.totals.copy()
        return type(self)(dict(self.rows), *arrays, self.reference, self.now)

    def merge(self, other: "Trends") -> None:
        """Add counts that began after these ended. Others may overlap with them, so the greater holds."""
        combine = np.add if other.moments[:, 0].min() > self.now else np.maximum
        other, reference = other.copy(), max(self.reference, other.reference)
        self._fade_to(reference)
        other._fade_to(reference)
        ours, theirs = self.admit(other.rows), other.find(other.rows)
        self.counts[ours] = combine(self.counts[ours], other.counts[theirs])
        self.moments[ours, 0] = np.minimum(self.moments[ours, 0], other.moments[theirs, 0])
        self.moments[ours, 1:] = np.maximum(self.moments[ours, 1:], other.moments[theirs, 1:])
        self.totals, self.now = combine(self.totals, other.totals), max(self.now, other.now)

    def features(self, rows: Indices, at: float) -> Matrix:
        return _describe(self._observe(rows, at))

    def _observe(self, rows: Indices, at: float) -> Matrix:
        fade = np.exp2((self.reference - at) / HALF_LIVES)
        seen = np.empty((len(rows), 6, len(HALF_LIVES)), np.float32)
        seen[:, :3], seen[:, 3:5] = self.counts[rows] * fade, self.totals * fade
        seen[:, 5, :3] = at - self.moments[rows]
        return seen

    def replay(self, log: ClickLog) -> tuple[Matrix, Matrix]:
        """Record the log. Returns each slot's features, and each story's at the last impression.

        Both come from strictly earlier impressions: those of one instant do not see each other.
        """
        rows = np.zeros(len(log.story_ids), np.intp)
        candidates = np.unique(log.shown)
        rows[candidates] = self.admit(log.story_ids[story] for story in candidates)
        slots, bounds, times = rows[log.shown], log.bounds.tolist(), log.times.tolist()
        features = np.empty((len(slots), FEATURES), np.float32)
        waiting, described = [], 0
        for start, stop in pairwise([0, *(np.flatnonzero(np.diff(log.times)) + 1).tolist(), len(log)]):
            waiting.append(self._observe(slots[bounds[start] : bounds[stop]], times[start]))
            if stop == len(log):
                at_the_end = self.features(rows, times[start])
            if stop == len(log) or len(waiting) == 1000:
                features[described : bounds[stop]] = _describe(np.concatenate(waiting))
                waiting, described = [], bounds[stop]
            for first, last in pairwise(bounds[start : stop + 1]):
                self.record(slots[first:last], log.clicked[first:last], times[start])
        return features, at_the_end

    def keep(self, ids: Sequence[str]) -> None:
        """Forget all other stories."""
        kept = np.concatenate([[0], self.find(ids)])
        self.rows = {id: row for row, id in enumerate(ids, 1)}
        self.counts, self.moments = self.counts[kept], self.moments[kept]

    def to_bytes(self) -> bytes:
        used = len(self.rows) + 1
        arrays = {"counts": self.counts[:used], "moments": self.moments[:used], "totals": self.totals}
        return pack(
            "trends", {"ids": list(self.rows)}, arrays | {"clock": np.array([self.reference, self.now])}
        )

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        facts, arrays = unpack("trends", data)
        rows = {id: row for row, id in enumerate(facts["ids"], 1)}
        return cls(rows, arrays["counts"], arrays["moments"], arrays["totals"], *arrays["clock"].tolist())


def _describe(seen: Matrix) -> Matrix:
    """Ratios and shares, so that a busy hour and a quiet one read alike. Each is about -2 to 2."""
    showings, clicks, expected, impressions, all_clicks = np.ascontiguousarray(seen[:, :5].swapaxes(0, 1))
    since = seen[:, 5, :3]
    columns = [
        1.5 * np.log((clicks + 1) / (expected + 1)),
        np.log(showings / (impressions + 1) + 0.003) / 1.5 + 2.5,
        np.log(clicks / (all_clicks + 1) + 0.001) / 1.5 + 3.5,
        np.log(expected / (all_clicks + 1) + 0.0003) / 1.5 + 4,
        3 * expected / (expected + 3) - 1,  # how far the first column can be trusted
        np.log(since.clip(0, _LONG_AGO) / HOUR + 0.02) / 2,
        np.isinf(since[:, 1:]),  # never shown, never clicked
        2 * np.log((expected[:, -1:] + 0.1) / (showings[:, -1:] + 1)) + 5,  # in short lists or long ones
    ]
    return np.concatenate(columns, axis=1, dtype=np.float32)
