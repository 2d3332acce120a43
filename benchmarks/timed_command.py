"""A whole `makeready` command in a process of its own, as a user would run it."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from core.templates.template import Template

# A child's peak memory is never reported as less than its parent's, so a small parent comes between.
_STOPWATCH = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_maxrss, file=sys.stderr)
sys.exit(bool(status))
"""


@dataclass(frozen=True)
class Timed:
    seconds: float
    peak_bytes: int
    output: bytes


def write_templates(folder: Path, templates: Sequence[Template]) -> Path:
    path = folder / "templates.jsonl"
    path.write_text("".join(json.dumps(template.as_json()) + "\n" for template in templates))
    return path


def timed_command(folder: Path, *arguments: object) -> Timed:
    """With no broker, and a store inside `folder`."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MAKEREADY_")}
    environment["MAKEREADY_STORE"] = str(folder / "store")
    command = [sys.executable, "-m", "makeready", *map(str, arguments)]
    ran = subprocess.run(
        [sys.executable, "-S", "-c", _STOPWATCH, *command], env=environment, capture_output=True
    )
    if ran.returncode:
        raise RuntimeError(f"`makeready {arguments[0]}` failed:\n{ran.stderr.decode()}")
    seconds, peak = ran.stderr.split()[-2:]
    return Timed(float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024), ran.stdout)
