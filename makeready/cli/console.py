"""Results go to standard output; progress and remarks to standard error."""

import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TextIO

from core.progress import Progress


def remark(text: str) -> None:
    try:
        print(text, file=sys.stderr)
    except BrokenPipeError:  # the reader has seen enough, which is no reason to drop the work
        discard(sys.stderr)


def discard(stream: TextIO) -> None:
    """Send the rest nowhere, or Python would fail on it again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def print_json(value: Any) -> None:
    print(json.dumps(value))


def report(reply: Any, sentence: str, as_json: bool) -> None:
    print(json.dumps(reply) if as_json else sentence)


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], *, wrap: str | None = None
) -> None:
    """Only the column named by `wrap` is ever broken over lines."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in headings:
        table.add_column(heading, no_wrap=heading != wrap, overflow="fold")
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))  # Text, or an id like [red] would be read as markup
    Console(width=None if sys.stdout.isatty() else 1_000).print(table)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar for the current stage on a terminal; elsewhere, a line for each stage."""
    from rich.console import Console
    from rich.progress import Progress as Bars

    current = None
    with Bars(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bars:
        bar = bars.add_task("Working", total=None)

        def show(stage: str, done: int, total: int) -> None:
            nonlocal current
            if stage != current:
                current = stage
                bars.reset(bar, description=stage[:1].upper() + stage[1:])
                if bars.disable:
                    remark(f"{stage[:1].upper()}{stage[1:]}…")
            bars.update(bar, completed=done, total=total)

        yield show
