"""The rules for adding, replacing and retiring templates."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from core.catalogue.collection import Collection, Entry
from core.catalogue.settings import MAX_TEMPLATES
from core.errors import NotFound, TooLarge
from core.usage.counts import Baselines


class Holdings:
    """A working copy of a catalogue's templates and baselines. A change that raises changes nothing."""

    def __init__(self, collection: Collection, baselines: Baselines) -> None:
        self.baselines = baselines
        self._entries = dict(collection.entries)
        self._live = len(collection.live)

    @property
    def collection(self) -> Collection:
        return Collection.of(self._entries.values())

    def add(self, entries: Sequence[Entry], usage: Mapping[str, int], now: float) -> dict[str, Any]:
        """Add or replace templates with distinct ids, and count what that came to."""
        known = [self._entries.get(entry.id) for entry in entries]
        live = (
            self._live
            + sum(not new.retired for new in entries)
            - sum(not old.retired for old in known if old)
        )
        refuse_past_limit(live)
        self._entries |= {entry.id: entry for entry in entries}
        self._live = live
        self.baselines = self.baselines.with_counts(self.baselines.news_among(usage), now)
        outcomes = Counter(
            "added" if old is None else "unchanged" if old == new else "replaced"
            for old, new in zip(known, entries, strict=True)
        )
        counts = {outcome: outcomes[outcome] for outcome in ("added", "replaced", "unchanged")}
        replaced = [new.id for old, new in zip(known, entries, strict=True) if old and old != new]
        return {**counts, "replaced_ids": replaced}

    def retire(self, ids: Sequence[str]) -> None:
        if unknown := self.unknown(ids):
            raise NotFound(f"no template {', '.join(map(repr, unknown[:10]))}; nothing was retired")
        for id in ids:
            self._live -= not self._entries[id].retired
            self._entries[id] = self._entries[id]._replace(retired=True)

    def set_usage(self, counts: Mapping[str, int], as_of: float | None, now: float) -> None:
        if as_of is not None or self.baselines.news_among(counts):
            self.baselines = self.baselines.with_counts(counts, now if as_of is None else as_of)

    def unknown(self, ids: Sequence[str]) -> list[str]:
        return [id for id in ids if id not in self._entries]


def refuse_past_limit(templates: int) -> None:
    if templates > MAX_TEMPLATES:
        raise TooLarge(
            f"a catalogue holds at most {MAX_TEMPLATES:,} templates in use, and this would make "
            f"{templates:,}; retire some, or use another catalogue"
        )
