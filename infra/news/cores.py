"""How a news worker shares the machine: templates first, then readers, and long jobs in the time left."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

T = TypeVar("T")

_job_threads: list[int] = []  # empty except in a worker


def keep_to_one_core() -> None:
    """Call it before any thread starts. A request's sums are too small to share, and waiting threads spin."""
    import torch
    from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

    _job_threads.append(torch.get_num_threads())
    torch.set_num_threads(1)
    threadpool_limits(1, "blas")
    os.nice(5)


def stay_on_one_core() -> None:
    """For a short task, whose thread may have begun during a long job and taken its setting."""
    if _job_threads:
        import torch

        if torch.get_num_threads() > 1:
            torch.set_num_threads(1)


def in_spare_time(work: Callable[[], T]) -> T:
    """In a worker: on every core, at a lower priority. That is for good, so it gets its own thread."""
    if not _job_threads:
        return work()
    import torch

    def run() -> T:
        os.nice(5)  # not the lowest: a starved thread would keep the interpreter from requests too
        torch.get_num_threads()  # a thread's first call takes the last value set by any
        torch.set_num_threads(_job_threads[0])
        return work()

    with ThreadPoolExecutor(1, "news-job") as pool:
        return pool.submit(copy_context().run, run).result()
