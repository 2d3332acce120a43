"""A whole `makeready` command in a process of its own, as a user would run it."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from core.templates.template import Template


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
    log = folder / "stderr.txt"
    start = time.perf_counter()
    with (
        log.open("w") as stderr,
        subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=stderr) as process,
    ):
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"`makeready {arguments[0]}` failed:\n{log.read_text()}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Timed(time.perf_counter() - start, usage.ru_maxrss * unit, output)
