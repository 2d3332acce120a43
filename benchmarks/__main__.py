"""Run the named benchmarks, or the usual ones. Exits 1 if a target is missed."""

import importlib
import os
import platform
import subprocess
import sys

USUAL = [
    *("accuracy", "similarity", "training"),
    *("commands", "service", "http", "extremes"),
    *("diversity", "editors", "news", "news_service"),
]


def measure(name: str) -> int:
    module = importlib.import_module(f"benchmarks.{name}")
    print(f"\n{name}: {(module.__doc__ or '').splitlines()[0]}", flush=True)
    missed = False
    for figure in module.run():
        print(f"  {figure}", flush=True)
        missed |= figure.missed
    return int(missed)


def main(names: list[str]) -> int:
    if len(names) == 1:
        return measure(names[0])
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}", flush=True)
    # A process each, so that none inherits another's memory, threads or settings.
    return max(
        subprocess.run([sys.executable, "-m", "benchmarks", name]).returncode for name in names or USUAL
    )


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
