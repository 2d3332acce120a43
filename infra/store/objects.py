"""What Makeready asks of a store. A folder and S3 both provide it."""

import random
import time
from collections.abc import Callable
from typing import IO, NamedTuple, Protocol, TypeVar

from core.errors import Unavailable

CATALOGUES, INBOX = "catalogues/", "inbox/"  # a store's top folders

T = TypeVar("T")
_PATIENCE_SECONDS = 120


class Conflict(Exception):
    """Someone else wrote the key first."""


class Stored(NamedTuple):
    data: bytes
    tag: str  # for `swap`


class Listed(NamedTuple):
    key: str
    size: int
    modified: float  # Unix time


class ObjectStore(Protocol):
    """Writes are whole and durable when they return. Any method may raise `Unavailable`."""

    def __hash__(self) -> int: ...

    def get(self, key: str) -> Stored | None: ...

    def download(self, key: str, into: IO[bytes]) -> bool:
        """Copy an object of any size to a file; False if there is none."""

    def put(self, key: str, data: bytes) -> None: ...

    def swap(self, key: str, data: bytes, tag: str | None) -> None:
        """Write only if the key still has this tag (None: is absent), or raise `Conflict`."""

    def delete(self, key: str) -> None: ...

    def scan(self, prefix: str) -> list[Listed]:
        """Every object under a prefix that ends in `/`, by key."""

    def folders(self, prefix: str) -> list[str]:
        """The names directly under a prefix that ends in `/`."""


def until_unopposed(attempt: Callable[[], T]) -> T:
    """Repeat a read-and-swap until no other writer comes between the two."""
    deadline, pause = time.monotonic() + _PATIENCE_SECONDS, 0.01
    while True:
        try:
            return attempt()
        except Conflict:
            if time.monotonic() > deadline:
                raise Unavailable("the store is too busy with other writers; try again") from None
            time.sleep(random.uniform(0, pause))
            pause = min(2 * pause, 0.5)
