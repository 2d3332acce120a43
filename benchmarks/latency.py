"""Timing calls side by side."""

import time
from collections.abc import Callable, Sequence

_TURN = 50  # calls of one kind before the next kind's turn, so that drift falls on all alike


def in_turns(*kinds: Sequence[Callable[[], object]]) -> list[list[float]]:
    """Each kind's latencies, in milliseconds."""
    times: list[list[float]] = [[] for _ in kinds]
    for start in range(0, len(kinds[0]), _TURN):
        for calls, taken in zip(kinds, times, strict=True):
            for call in calls[start : start + _TURN]:
                started = time.perf_counter()
                call()
                taken.append(1e3 * (time.perf_counter() - started))
    return times
