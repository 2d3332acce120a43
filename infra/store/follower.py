"""Keeping what is published in memory, so that requests never wait for the store."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Generic, TypeVar

from core.errors import MakereadyError, Unavailable
from infra.store.versioned import Manifest, Versioned

log = logging.getLogger(__name__)
M = TypeVar("M", bound=Manifest)
V = TypeVar("V")

_POLL_SECONDS = 0.2
_RETRY_SECONDS = 1.0
_LIST_SECONDS = 1.0
_AWAY_SECONDS = 5.0


@dataclass(frozen=True)
class Held(Generic[M, V]):
    manifest: M
    value: V
    checked_at: float  # when the store last confirmed that this is current


class Follower(Generic[M, V]):
    """Each catalogue's loaded version. A new one is swapped in whole; on any failure the old one stays."""

    def __init__(self, open: Callable[[str], Versioned[M]], load: Callable[[str, M], V]) -> None:
        self.held: dict[str, Held[M, V]] = {}
        self._open, self._load = open, load
        self._loading: dict[str, threading.Lock] = {}
        self._stopped = threading.Event()
        self._following = False
        self._listed_at = -math.inf
        self._next_try: dict[str, float] = {}

    def get(self, name: str) -> V:
        if self._following:  # otherwise what we hold may be long out of date
            if held := self.held.get(name):
                return held.value
            # Waiting on a store that is away would hold up the requests that we can answer.
            if time.monotonic() - self._listed_at > _AWAY_SECONDS:
                raise Unavailable(f"the catalogue {name!r} is not loaded, and the store does not answer")
        return self.refresh(name)

    def refresh(self, name: str) -> V:
        """Catch up with the store now, as after a write that the caller expects to see."""
        versioned = self._open(name)
        if name not in self.held and not (blank := versioned.read()).serves:
            return self._load(name, blank)  # not kept, or every mistyped name would be followed

        def caught_up(manifest: M) -> V:
            held = self.held.get(name)
            # A manifest that vanished is an outage; it is no reason to serve nothing.
            if held and not manifest.serves:
                return held.value
            value = held.value if held and held.manifest == manifest else self._load(name, manifest)
            self.held[name] = Held(manifest, value, time.time())
            return value

        with self._loading.setdefault(name, threading.Lock()):
            return versioned.view(caught_up)

    def follow(self, names: Callable[[], list[str]]) -> None:
        """Load the named catalogues, then keep them current, and find new ones, from a background thread."""
        self._stopped = stopped = threading.Event()
        self._look(names)
        self._following = True
        threading.Thread(target=self._poll, args=(names, stopped), name="follower", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()
        self._following = False

    def _poll(self, names: Callable[[], list[str]], stopped: threading.Event) -> None:
        while not stopped.wait(_POLL_SECONDS):
            self._look(names)

    def _look(self, names: Callable[[], list[str]]) -> None:
        known = list(self.held)
        if time.monotonic() - self._listed_at > _LIST_SECONDS:
            with _logged("list the catalogues"):
                known = names()
                self._listed_at = time.monotonic()
        for name in known:
            if time.monotonic() >= self._next_try.get(name, 0):
                self._next_try[name] = time.monotonic() + _RETRY_SECONDS
                with _logged(f"refresh {name}"):
                    self.refresh(name)
                    del self._next_try[name]


@contextmanager
def _logged(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # whatever it was, the version in memory is still good
        log.warning("cannot %s: %s", what, error, exc_info=not isinstance(error, MakereadyError))
