"""Sending stories and impressions from files."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from core.plurals import counted
from makeready.cli.console import report
from makeready.cli.files import read_input
from makeready.cli.options import CatalogueOption, JsonOption

if TYPE_CHECKING:
    from infra.queue.task import Reply, Task

commands = typer.Typer()


@commands.command("add-stories")
def add_stories(
    file: Annotated[Path, typer.Argument(help="JSON, JSON Lines or news.tsv; - is standard input.")],
    catalogue: CatalogueOption = "default",
    as_json: JsonOption = False,
) -> None:
    """Add stories, or replace their titles. They can be recommended at once."""
    reply = send_stories(file, catalogue)
    report(reply, f"Stored {reply['stories']:,} {'story' if reply['stories'] == 1 else 'stories'}.", as_json)


@commands.command("record-impressions")
def record_impressions(
    file: Annotated[
        Path, typer.Argument(help="JSON, JSON Lines or a click log's folder; - is standard input.")
    ],
    catalogue: CatalogueOption = "default",
    as_json: JsonOption = False,
) -> None:
    """Record what readers were shown and clicked, to keep the trends current."""
    reply = send_impressions(file, catalogue)
    late = f" {reply['too_old']:,} came over 3 days too late to count." if reply["too_old"] else ""
    report(reply, f"Recorded {counted(reply['impressions'], 'impression')}.{late}", as_json)


def send_stories(file: Path, catalogue: str) -> "Reply":
    from core.formats.mind import MAX_FILE_BYTES
    from core.news.event_files import read_stories
    from tasks.news.events import add_stories

    return _send(add_stories, catalogue, "stories", read_stories(str(file), read_input(file, MAX_FILE_BYTES)))


def send_impressions(file: Path, catalogue: str) -> "Reply":
    from core.formats.mind import MAX_FILE_BYTES
    from core.news.event_files import read_impressions
    from infra.news.click_logs import log_from_folder
    from tasks.news.events import newsroom_time, record_impressions

    source = log_from_folder(file) if file.is_dir() else read_input(file, MAX_FILE_BYTES)
    impressions = read_impressions(str(file), source, newsroom_time())
    return _send(record_impressions, catalogue, "impressions", impressions)


def _send(task: "Task[Any]", catalogue: str, field: str, events: Sequence[object]) -> "Reply":
    from core.news.values import MAX_EVENTS

    parts = (events[start : start + MAX_EVENTS] for start in range(0, len(events), MAX_EVENTS))
    replies = [task(task.argument.parse({"catalogue": catalogue, field: part})) for part in parts]
    totals = {name: sum(reply[name] for reply in replies) for name in replies[0]}
    return totals | {"version": replies[-1]["version"]}
