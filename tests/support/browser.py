"""A real Chromium for the tests of the pages. Run this module to install one if there is none."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright


def on_path() -> str | None:
    return shutil.which("chromium")


@contextmanager
def chromium(*arguments: str) -> Iterator[Browser]:
    """The one on PATH, or else Playwright's own."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=on_path(), args=list(arguments))
        try:
            yield browser
        finally:
            browser.close()


def intercept_once(page, pattern, handle):
    """Unlike Playwright's own `times=1`, this never switches interception off."""
    first = [handle]
    page.route(pattern, lambda route: first.pop()(route) if first else route.fallback())


if __name__ == "__main__" and not on_path():
    sys.exit(subprocess.call([sys.executable, "-m", "playwright", "install", "chromium"]))
