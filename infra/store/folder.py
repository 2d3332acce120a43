"""The store as a folder, on a laptop or shared between machines."""

import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from stat import S_ISREG
from typing import IO

from core.errors import Unavailable
from infra.store.objects import Conflict, Listed, Stored

_DRAFT = ".draft-"
_LOCK_SECONDS = 10


class FolderStore:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._was_there = False

    def holds(self, other: "FolderStore") -> bool:
        return other._root.resolve().is_relative_to(self._root.resolve())

    def get(self, key: str) -> Stored | None:
        with self._reached(), suppress(FileNotFoundError):
            data = (self._root / key).read_bytes()
            return Stored(data, hashlib.sha256(data).hexdigest())
        return None

    def download(self, key: str, into: IO[bytes]) -> bool:
        with self._reached(), suppress(FileNotFoundError), (self._root / key).open("rb") as source:
            shutil.copyfileobj(source, into, 1 << 20)
            return True
        return False

    def put(self, key: str, data: bytes) -> None:
        with self._drafted(key, data) as draft:
            draft.replace(self._root / key)

    def swap(self, key: str, data: bytes, tag: str | None) -> None:
        from filelock import FileLock  # it imports asyncio, which readers need not wait for

        with self._drafted(key, data) as draft, FileLock(self._root / ".lock", timeout=_LOCK_SECONDS):
            current = self.get(key)
            if (current.tag if current else None) != tag:
                raise Conflict(key)
            draft.replace(self._root / key)

    def delete(self, key: str) -> None:
        with self._reached():
            (self._root / key).unlink(missing_ok=True)

    def scan(self, prefix: str) -> list[Listed]:
        found = []
        with self._reached():
            for folder, _, names in os.walk(self._root / prefix):
                for path in (Path(folder, name) for name in names if not name.startswith(_DRAFT)):
                    with suppress(OSError):  # deleted meanwhile, or a link that leads nowhere
                        if S_ISREG((stat := path.stat()).st_mode):
                            # When it came here: a file that is copied or moved in may keep an old mtime.
                            key = path.relative_to(self._root).as_posix()
                            found.append(Listed(key, stat.st_size, stat.st_ctime))
        return sorted(found)

    def folders(self, prefix: str) -> list[str]:
        with self._reached():
            return sorted(path.name for path in (self._root / prefix).glob("*/"))

    @contextmanager
    def _drafted(self, key: str, data: bytes) -> Iterator[Path]:
        """A file holding `data`, for the caller to rename into place."""
        folder = (self._root / key).parent
        draft = folder / f"{_DRAFT}{uuid.uuid4().hex}"
        with self._reached():
            _make_folder(folder)
            try:
                with draft.open("wb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
                yield draft
                _sync(folder)
            finally:
                draft.unlink(missing_ok=True)

    @contextmanager
    def _reached(self) -> Iterator[None]:
        try:
            # An unmounted share must not pass for an empty store, nor be started afresh.
            if self._root.exists():
                self._was_there = True
            elif self._was_there:
                raise Unavailable(f"the store {self._root} has disappeared")
            yield
        except OSError as error:
            raise Unavailable(f"the store {self._root} cannot be used: {error.strerror or error}") from error


def _make_folder(folder: Path) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        _sync(folder.parent)


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
