"""Immutable files, checked against their SHA-256 whenever they are read."""

import hashlib
import io
import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np

from core.arrays import Matrix
from core.errors import Corrupt, Unavailable
from core.values import Value
from infra.store.objects import ObjectStore

log = logging.getLogger(__name__)


class Artifact(Value):
    key: str  # under its manifest's prefix
    sha256: str
    size: int
    copied: bool = False  # what cannot be computed again is stored twice

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.key, f"{self.key}.copy") if self.copied else (self.key,)


class Artifacts:
    def __init__(self, store: ObjectStore, prefix: str) -> None:
        self._store, self._prefix = store, prefix

    def put(self, artifact: Artifact, data: bytes) -> None:
        for key in artifact.keys:
            self._store.put(self._prefix + key, data)

    def get(self, artifact: Artifact) -> bytes:
        """The artifact's bytes, from its second copy if the first is damaged."""
        for key in artifact.keys:
            stored = self._store.get(self._prefix + key)
            if stored and hashlib.sha256(stored.data).hexdigest() == artifact.sha256:
                if key != artifact.key:
                    log.warning("restoring %s from its copy", self._prefix + artifact.key)
                    with suppress(Unavailable):  # a reader may have no right to write
                        self._store.put(self._prefix + artifact.key, stored.data)
                return stored.data
        raise self._corrupt(artifact)

    def map(self, artifact: Artifact) -> Matrix:
        """A matrix, memory-mapped from a private copy: nothing done to the store can change it."""
        with self._fetched(artifact, artifact.key) as path:
            return np.asarray(np.load(path, mmap_mode="r"))

    def check(self, artifact: Artifact) -> None:
        """Read every copy, restoring a damaged one from the other."""
        try:
            for key in artifact.keys:
                with self._fetched(artifact, key):
                    pass
        except Corrupt:
            self.put(artifact, self.get(artifact))

    @contextmanager
    def _fetched(self, artifact: Artifact, key: str) -> Iterator[str]:
        try:
            with tempfile.NamedTemporaryFile(prefix="makeready-") as file:
                self._store.download(self._prefix + key, file)
                file.seek(0)
                if hashlib.file_digest(file, "sha256").hexdigest() != artifact.sha256:
                    raise self._corrupt(artifact)
                yield file.name
        except OSError as error:
            raise Unavailable(f"the temporary folder cannot be used: {error}") from error

    def _corrupt(self, artifact: Artifact) -> Corrupt:
        remedy = "restore it from a backup" if artifact.copied else "`makeready repair` computes it again"
        return Corrupt(f"{self._prefix}{artifact.key} in the store is damaged or missing; {remedy}")


def npy_bytes(matrix: Matrix) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, matrix, allow_pickle=False)
    return buffer.getvalue()
