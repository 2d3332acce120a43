"""Where a network runs, and how to go on when that device is short of memory."""

from collections.abc import Callable
from typing import TypeVar

import torch

T = TypeVar("T")


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def backing_off(attempt: Callable[[int], T], size: int, least: int = 1) -> T:
    """`attempt(size)`, tried again at half the size each time that the device runs out of memory."""
    while True:
        try:
            return attempt(size)
        except torch.OutOfMemoryError:
            if size <= least:
                raise
        # Outside the handler, whose traceback keeps the failed attempt's tensors alive.
        torch.cuda.empty_cache()
        size = max(least, size // 2)
