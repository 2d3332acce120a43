"""Where a network runs, how to fill that device, and how to go on when it is short of memory."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import torch

T = TypeVar("T")
Item = TypeVar("Item")

_MOST_THREADS = 8  # more would only queue for the interpreter


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def batch_size(device: torch.device, bytes_each: int, *, on_cpu: int, least: int, most: int) -> int:
    """How many items to work on at once: on a GPU, as many as its free memory holds."""
    if device.type != "cuda":
        return on_cpu
    free, _ = torch.cuda.mem_get_info(device)
    cached = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)  # torch reuses it
    return min(max((free + cached) // bytes_each, least), most)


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


@contextmanager
def one_thread() -> Iterator[None]:
    """For small tensors, where torch's threads gain nothing and, on a busy machine, wait for each other."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def on_each_core(work: Callable[[Item], T], items: Sequence[Item]) -> Iterator[T]:
    """`map`, with an item on each of torch's threads: they share small tensors badly."""
    threads = torch.get_num_threads()
    workers = min(threads, len(items), _MOST_THREADS)
    if workers < 2:
        yield from map(work, items)
        return
    try:
        with ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(1,)) as pool:
            yield from pool.map(work, items)
    finally:
        torch.set_num_threads(threads)  # threads started later take the last value set by any
