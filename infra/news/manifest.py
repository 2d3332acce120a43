"""What a catalogue's news consists of: a model, a snapshot of its desk, and the updates since."""

from typing import Any, Self

from infra.store.artifacts import Artifact
from infra.store.versioned import Manifest, Record

_MANY_UPDATES, _MANY_BYTES = 64, 2 << 20
_UPDATES_KEPT = 32  # past a snapshot, so that a worker a moment behind need not load it


class TrainedModel(Record):
    weights: Artifact
    tuned_language: Artifact | None
    job: str
    report: dict[str, Any]


class NewsManifest(Manifest):
    model: TrainedModel | None = None
    snapshot: Artifact | None = None
    updates: tuple[Artifact, ...] = ()  # the latest, oldest first
    sequence: int = 0  # how many updates there have ever been
    snapshot_at: int = 0  # how many of them the snapshot holds

    @property
    def after_snapshot(self) -> tuple[Artifact, ...]:
        return self._last(self.sequence - self.snapshot_at)

    @property
    def wants_snapshot(self) -> bool:
        later = self.after_snapshot
        return len(later) >= _MANY_UPDATES or sum(update.size for update in later) >= _MANY_BYTES

    def since(self, earlier: Self) -> tuple[Artifact, ...] | None:
        """The updates that lead here from an earlier version, if there is such a way."""
        behind = self.sequence - earlier.sequence
        if self.model != earlier.model or not 0 <= behind <= len(self.updates):
            return None
        shared = self.updates[: len(self.updates) - behind][-1:]
        # After a restore, the same numbers can stand for other updates.
        return None if shared and shared != earlier.updates[-1:] else self._last(behind)

    def with_update(self, update: Artifact) -> Self:
        return self.but(updates=(*self.updates, update), sequence=self.sequence + 1)

    def with_snapshot(self, snapshot: Artifact, at: int) -> Self:
        return self.but(
            snapshot=snapshot, snapshot_at=at, updates=self._last(self.sequence - at + _UPDATES_KEPT)
        )

    def _last(self, count: int) -> tuple[Artifact, ...]:
        return self.updates[-count:] if count else ()
