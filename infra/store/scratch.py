"""Work in progress that survives a crash: finished blocks of distances, training checkpoints."""

import hashlib

from infra.store.objects import Listed, ObjectStore

WORK = "work"


def scratch_files(store: ObjectStore, prefix: str) -> dict[Listed, str]:
    """Every file of work in progress, with the name of the work that it belongs to."""
    return {file: file.key.split("/")[-2] for file in store.scan(f"{prefix}{WORK}/")}


class Scratch:
    """The files of one piece of work. Each key ends in its checksum; a damaged file counts as not done."""

    def __init__(self, store: ObjectStore, prefix: str, work: str) -> None:
        self._store, self._folder = store, f"{prefix}{WORK}/{work}/"

    def put(self, name: str, data: bytes) -> None:
        older, key = self._keys(name), self._key(name, data)
        self._store.put(key, data)
        for stale in set(older) - {key}:
            self._store.delete(stale)

    def get(self, name: str) -> bytes | None:
        for key in self._keys(name):
            stored = self._store.get(key)
            if stored and self._key(name, stored.data) == key:
                return stored.data
            self._store.delete(key)
        return None

    def names(self) -> set[str]:
        return {self._name(item.key) for item in self._store.scan(self._folder)}

    def clear(self) -> None:
        for item in self._store.scan(self._folder):
            self._store.delete(item.key)

    def _keys(self, name: str) -> list[str]:
        return [item.key for item in self._store.scan(self._folder) if self._name(item.key) == name]

    def _key(self, name: str, data: bytes) -> str:
        return f"{self._folder}{name}.{hashlib.sha256(data).hexdigest()}"

    def _name(self, key: str) -> str:
        return key.removeprefix(self._folder).rpartition(".")[0]
