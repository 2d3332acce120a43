"""Keeping processes running, and leaving none behind."""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from core.errors import Unavailable

log = logging.getLogger(__name__)

_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.5, 30
_STEADY_SECONDS = 60  # a process that lasted this long is not failing to start
_GRACE_SECONDS = 30
_PR_SET_PDEATHSIG = 1


class Child:
    """`launch` starts it in a process group of its own, so that Ctrl-C reaches only the supervisor."""

    def __init__(self, name: str, launch: Callable[[], subprocess.Popen[bytes] | None]) -> None:
        self.name, self._launch = name, launch
        self.process: subprocess.Popen[bytes] | None = None
        self.failures = 0  # in a row
        self._started = self._due = 0.0

    def start(self) -> None:
        self._started = time.monotonic()
        self.process = self._launch()

    def tend(self) -> None:
        """Start it again if it has died, after a pause that doubles while it keeps dying."""
        if self.process is None and time.monotonic() >= self._due:
            try:
                self.start()
            except (Unavailable, OSError) as error:
                self._failed(str(error))
        elif self.process and (code := self.process.poll()) is not None:
            self.signal(signal.SIGKILL)  # whatever it started
            self._failed(
                f"{self.name} " + (f"was killed by signal {-code}" if code < 0 else f"exited with {code}")
            )

    def signal(self, number: int) -> None:
        if self.process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, number)

    def _failed(self, how: str) -> None:
        self.failures = 1 if time.monotonic() - self._started > _STEADY_SECONDS else self.failures + 1
        pause = min(_FIRST_PAUSE_SECONDS * 2 ** min(self.failures - 1, 16), _LONGEST_PAUSE_SECONDS)
        self.process, self._due = None, time.monotonic() + pause
        log.warning("%s; starting it again in %g s", how, pause)


def stop_all(children: Sequence[Child], hurried: Callable[[], bool]) -> None:
    """Ask them all to stop; kill those that outstay their grace, or all at once when `hurried`."""
    running = [child.process for child in children if child.process]
    for process in running:
        process.terminate()
    deadline = time.monotonic() + _GRACE_SECONDS
    while (
        any(process.poll() is None for process in running) and time.monotonic() < deadline and not hurried()
    ):
        time.sleep(0.05)
    for child in children:
        child.signal(signal.SIGKILL)
    for process in running:
        process.wait()


def die_with_parent() -> None:
    """For `preexec_fn`. Not even `kill -9` of the supervisor then leaves a second Redis on the same files."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
