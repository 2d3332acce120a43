"""Group commit: writes that arrive together are stored as one."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_QUIET_SECONDS = 0.03
_LONGEST_WAIT_SECONDS = 0.4


class Burst(Generic[T, R]):
    def __init__(self, apply: Callable[[list[T]], Sequence[R | Exception]]) -> None:
        self._apply = apply
        self._waiting: list[tuple[T, Future[R]]] = []
        self._turn = threading.Lock()

    def submit(self, item: T) -> R:
        """Whoever has the turn applies everything that is waiting, in the order of arrival."""
        outcome: Future[R] = Future()
        self._waiting.append((item, outcome))
        with self._turn:
            if not outcome.done():
                self._apply_waiting()
        return outcome.result()

    def _apply_waiting(self) -> None:
        deadline, count = time.monotonic() + _LONGEST_WAIT_SECONDS, 0
        while count < len(self._waiting) and time.monotonic() < deadline:
            count = len(self._waiting)
            time.sleep(_QUIET_SECONDS)
        batch = self._waiting[:]
        del self._waiting[: len(batch)]
        try:
            results = self._apply([item for item, _ in batch])
        except Exception as error:
            results = [error] * len(batch)
        for (_, outcome), result in zip(batch, results, strict=True):
            if isinstance(result, Exception):
                outcome.set_exception(result)
            else:
                outcome.set_result(result)
