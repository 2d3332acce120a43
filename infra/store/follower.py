"""Keeping what is published in memory, so that requests never wait for the store."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from core.errors import MakereadyError
from infra.store.versioned import Manifest, Versioned

log = logging.getLogger(__name__)
M = TypeVar("M", bound=Manifest)
V = TypeVar("V")

_POLL_SECONDS = 0.2
_RETRY_SECONDS = 1.0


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

    def get(self, name: str) -> V:
        held = self.held.get(name)
        # Unless it is being followed, what we hold may be long out of date.
        if held is None or not self._following:
            return self.refresh(name)
        return held.value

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
        """Load the named catalogues, then keep every loaded one current from a background thread."""
        self._following = True
        self._stopped.clear()
        try:
            for name in names():
                self._try(name)
        except MakereadyError as error:
            log.warning("nothing is loaded yet: %s", error)
        threading.Thread(target=self._poll, name="follower", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()
        self._following = False

    def _poll(self) -> None:
        next_try: dict[str, float] = {}
        while not self._stopped.wait(_POLL_SECONDS):
            for name in list(self.held):
                if time.monotonic() >= next_try.get(name, 0) and not self._try(name):
                    next_try[name] = time.monotonic() + _RETRY_SECONDS

    def _try(self, name: str) -> bool:
        try:
            self.refresh(name)
        except Exception as error:  # whatever it was, the version in memory is still good
            log.warning("cannot refresh %s: %s", name, error, exc_info=not isinstance(error, MakereadyError))
            return False
        return True
