"""promtool, from PATH or else unpacked from Debian's package, without root. conda-forge does not build it."""

import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import pytest
from filelock import FileLock
from platformdirs import user_cache_path


def promtool(*arguments, **options):
    if (program := _found()) is None:
        pytest.skip("promtool is not on PATH, and apt-get could not fetch it")
    done = subprocess.run([program, *arguments], capture_output=True, **options)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()


@cache
def _found():
    if on_path := shutil.which("promtool"):
        return on_path
    kept = user_cache_path("makeready", ensure_exists=True) / "promtool-from-apt"
    with FileLock(kept.with_suffix(".lock")):
        if not kept.exists() and shutil.which("apt-get"):
            with tempfile.TemporaryDirectory(dir=kept.parent) as folder:
                if unpacked := _unpack(Path(folder)):
                    unpacked.replace(kept)
    return kept if kept.exists() else None


def _unpack(folder):
    def run(*command):
        return subprocess.run(command, cwd=folder, capture_output=True, timeout=120).returncode == 0

    (folder / "partial").mkdir()
    apt = ["apt-get", "-o", f"Dir::State::Lists={folder}", "-o", f"Dir::Cache={folder}"]
    run(*apt, "update")
    # Older releases have it in the server's package.
    if run(*apt, "download", "promtool") or run(*apt, "download", "prometheus"):
        run("dpkg-deb", "--extract", *folder.glob("*.deb"), "unpacked")
    return next(folder.glob("unpacked/usr/bin/promtool"), None)
