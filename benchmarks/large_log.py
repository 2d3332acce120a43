"""The news commands on ten times the usual click log. It takes minutes, so it runs only when named."""

import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figures import Figure
from benchmarks.timed_command import timed_command
from core.samples.clicks import ClickLogConfig, write_click_logs

_TEN_TIMES = ClickLogConfig(
    impressions=250_000, readers=16_000, days=7, stories_a_day=400, archive_days=21, seed=9
)


def run() -> Iterator[Figure]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_click_logs(folder, _TEN_TIMES)
        for command, *arguments in (
            ("train", folder / "train"),
            ("evaluate", folder / "test"),
            ("recommend",),
        ):
            timed = timed_command(folder, "news", command, *arguments, "--json")
            yield Figure(
                f"`news {command}`, 250,000 impressions ({timed.peak_bytes / 1e6:,.0f} MB)",
                timed.seconds,
                "s",
            )
            if command == "evaluate":
                yield from (
                    Figure(f"  {name}", json.loads(timed.output)[name]) for name in ("auc", "jacsim20")
                )
