"""Objects that a process must have only one of."""

import threading
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Generic, TypeVar

T = TypeVar("T")


class Once(Generic[T]):
    """Like `lru_cache`, which however lets every thread that asks at the same moment build its own."""

    def __init__(self, make: Callable[..., T]) -> None:
        self._make = lru_cache(maxsize=256)(make)
        self._lock = threading.RLock()
        self.cache_clear = self._make.cache_clear

    def __call__(self, *arguments: Hashable) -> T:
        with self._lock:
            return self._make(*arguments)
