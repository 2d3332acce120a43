"""One small manifest names the current artifacts, and changes only by compare-and-swap.

A reader therefore sees a whole version or the one before. Clean-up needs no clock and no lock:
an artifact's key holds the manifest's epoch, and clean-up starts a new epoch before it deletes
from the old ones. A writer that it overtakes loses its swap and writes again in the new epoch.
"""

import hashlib
import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, Generic, Self, TypeVar

from pydantic import BaseModel, Field, ValidationError

from core.errors import Corrupt, Incompatible, Unavailable
from core.values import Value
from infra.store.artifacts import Artifact, Artifacts
from infra.store.objects import Conflict, ObjectStore, until_unopposed

FORMAT = 1
MANIFEST, ARTIFACTS, DAMAGE_REPORT = "manifest.json", "artifacts", "damage-reported.txt"
_REQUESTS_REMEMBERED, _SECONDS_REMEMBERED = 200, 900  # whichever is more


class Record(Value):
    """Part of a manifest."""

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Manifest(Record):
    format: int = FORMAT
    generation: int = 0  # equal content has an equal ETag, so every write differs in this
    epoch: int = 0
    # Recent requests and their times, so that one delivered twice is applied once.
    applied: dict[str, float] = Field(default_factory=dict)

    @property
    def serves(self) -> bool:
        """Whether it names a version that can answer requests."""
        return self.generation > 0

    @property
    def in_use(self) -> Self:
        """The part whose artifacts are worth keeping in memory."""
        return self

    def having_applied(self, *requests: str) -> Self:
        if not requests:
            return self
        now, last = time.time(), list(self.applied)[-_REQUESTS_REMEMBERED:]
        kept = {id: at for id, at in self.applied.items() if now - at < _SECONDS_REMEMBERED or id in last}
        return self.but(applied=kept | dict.fromkeys(requests, round(now)))


M = TypeVar("M", bound=Manifest)
T = TypeVar("T")


class Draft:
    """Writes the artifacts of a change, each once however often the change is tried."""

    def __init__(self, artifacts: Artifacts) -> None:
        self.epoch = 0
        self._artifacts = artifacts
        self._written: set[Artifact] = set()

    def save(self, name: str, data: bytes, *, copied: bool = False, over: Artifact | None = None) -> Artifact:
        """Store `data`, unless it is what `over`, an artifact of the manifest being changed, holds."""
        digest = hashlib.sha256(data).hexdigest()
        if over and over.sha256 == digest:
            return over
        key = f"{ARTIFACTS}/{self.epoch}-{digest[:20]}-{name}"
        artifact = Artifact(key=key, sha256=digest, size=len(data), copied=copied)
        if artifact not in self._written:
            self._artifacts.put(artifact, data)
            self._written.add(artifact)
        return artifact


class Versioned(Generic[M]):
    def __init__(self, store: ObjectStore, prefix: str, manifest_type: type[M]) -> None:
        self.store, self.prefix = store, prefix
        self.artifacts = Artifacts(store, prefix)
        self.manifest_key = prefix + MANIFEST
        self.damage_key = prefix + DAMAGE_REPORT
        self._type = manifest_type
        self._last: tuple[M, str | None] = manifest_type(), None
        self._loaded: dict[tuple[Artifact, object], Any] = {}
        self._writing = threading.Lock()  # spares this process's threads from racing each other

    def read(self) -> M:
        """The current manifest; a blank one, of generation 0, if none was ever written."""
        return self._read()[0]

    def view(self, look: Callable[[M], T]) -> T:
        """Read from one whole version, starting again if clean-up takes it away meanwhile."""
        return until_unopposed(lambda: self._on(self.read(), look))

    def update(self, change: Callable[[M, Draft], M]) -> M:
        """Apply `change` to the current manifest; it is called again if another writer comes first."""
        draft = Draft(self.artifacts)

        def attempt() -> M:
            before, tag = self._read()
            draft.epoch = before.epoch
            after = self._on(before, lambda manifest: change(manifest, draft))
            if after != before:
                after = after.but(generation=before.generation + 1)
                self.store.swap(self.manifest_key, after.model_dump_json().encode(), tag)
            return after

        with self._writing:
            return until_unopposed(attempt)

    def load(self, artifact: Artifact, parse: Callable[[bytes], T]) -> T:
        """An artifact's contents, kept in memory while the manifest names it."""
        return self.derived(artifact, parse, lambda: parse(self.artifacts.get(artifact)))

    def derived(self, artifact: Artifact, purpose: object, make: Callable[[], T]) -> T:
        """Whatever `make` builds from an artifact, kept in memory while the manifest names it."""
        value: T | None = self._loaded.get((artifact, purpose))
        if value is None:
            value = self._loaded[artifact, purpose] = make()
        return value

    def clean(self) -> int:
        """Delete the artifacts that the manifest no longer names, and say how many."""
        folder = f"{self.prefix}{ARTIFACTS}/"
        stored = {item.key.removeprefix(self.prefix) for item in self.store.scan(folder)}
        manifest = self.read()
        if not manifest.generation or stored <= _keys(manifest):  # with no manifest, all would look unused
            return 0
        manifest = self.update(lambda manifest, _: manifest.but(epoch=manifest.epoch + 1))
        unused = [key for key in stored - _keys(manifest) if _epoch(key) < manifest.epoch]
        for key in unused:
            self.store.delete(self.prefix + key)
        return len(unused)

    def _on(self, manifest: M, use: Callable[[M], T]) -> T:
        try:
            return use(manifest)
        except Corrupt as error:
            if self.read().epoch != manifest.epoch:
                raise Conflict from None
            with suppress(Unavailable):
                self.store.put(self.damage_key, str(error).encode())
            raise

    def _read(self) -> tuple[M, str | None]:
        stored, last = self.store.get(self.manifest_key), self._last
        if stored is None:
            return self._type(), None
        if stored.tag != last[1]:
            last = self._last = self._parse(stored.data), stored.tag
            named = set(artifacts_in(last[0].in_use))
            self._loaded = {key: value for key, value in self._loaded.copy().items() if key[0] in named}
        return last

    def _parse(self, data: bytes) -> M:
        try:
            fields = json.loads(data)
            if fields["format"] > FORMAT:
                raise Incompatible(
                    f"{self.manifest_key} is in store format {fields['format']}, and this version "
                    f"of Makeready reads format {FORMAT}; upgrade Makeready"
                )
            return self._type.model_validate(fields)
        except (ValueError, ValidationError, KeyError, TypeError) as error:
            raise Corrupt(f"{self.manifest_key} in the store is damaged; restore it from a backup") from error


def artifacts_in(value: object) -> Iterator[Artifact]:
    if isinstance(value, Artifact):
        yield value
    elif isinstance(value, BaseModel | tuple):
        for part in value if isinstance(value, tuple) else vars(value).values():
            yield from artifacts_in(part)


def _keys(manifest: Manifest) -> set[str]:
    return {key for artifact in artifacts_in(manifest) for key in artifact.keys}


def _epoch(key: str) -> float:
    number = key.removeprefix(f"{ARTIFACTS}/").partition("-")[0]
    return int(number) if number.isdecimal() else float("inf")  # not ours: leave it
