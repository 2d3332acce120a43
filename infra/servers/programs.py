"""Finding a server program on PATH, or installing conda-forge's build of it in the user's cache."""

import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from core.errors import Unavailable

_PACKAGES = {"redis-server": "redis-server>=6.2", "minio": "minio-server"}


def program(name: str) -> Path:
    if found := shutil.which(name):
        return Path(found).absolute()
    prefix = user_cache_path("makeready", ensure_exists=True) / name
    installed = prefix / ".installed"
    with FileLock(prefix.with_suffix(".lock")):
        if not installed.exists():
            print(f"Installing {name} from conda-forge in {prefix}", file=sys.stderr)
            # In a process of its own, so that the installer's threads end with it.
            installer = subprocess.run(
                [sys.executable, "-P", "-m", __name__, _PACKAGES[name], prefix], check=False
            )
            if installer.returncode and not installed.exists():
                raise Unavailable(f"{name} could not be installed; put one on PATH")
    return prefix / "bin" / name


async def _install(package: str, prefix: Path) -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve(["conda-forge"], [package], virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=False)
    (prefix / ".installed").touch()


if __name__ == "__main__":
    import asyncio

    asyncio.run(_install(sys.argv[1], Path(sys.argv[2])))
