"""Run the named benchmarks, or all of them. Exits 1 if a target is missed."""

import importlib
import os
import pkgutil
import platform
import sys

import benchmarks


def main(names: list[str]) -> int:
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    missed = 0
    for name in names or [m.name for m in pkgutil.iter_modules(benchmarks.__path__) if m.name != "__main__"]:
        module = importlib.import_module(f"benchmarks.{name}")
        if names or hasattr(module, "run"):
            print(f"\n{name}: {(module.__doc__ or '').splitlines()[0]}", flush=True)
            for figure in module.run():
                print(f"  {figure}", flush=True)
                missed += figure.missed
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
