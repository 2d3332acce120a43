"""Click logs in the format of the MIND data set: news.tsv and behaviors.tsv."""

import io
import re
import unicodedata
from collections.abc import Iterator
from datetime import UTC, datetime, tzinfo
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.arrays import Indices
from core.errors import InvalidInput, NotFound
from core.formats.files import read_file
from core.formats.text import decode, with_plain_newlines
from core.news.log import ClickLog
from core.values import read_name

NEWS, BEHAVIORS = "news.tsv", "behaviors.tsv"
MAX_FILE_BYTES = 2000 << 20  # every line repeats its reader's history, so logs are large
_NEWS_COLUMNS = ("story id", "category", "subcategory", "title")
_BEHAVIOR_COLUMNS = ("impression id", "user id", "time", "history", "impressions")
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_MIND_TIME = re.compile(r"(\d\d?)/(\d\d?)/(\d{4}) +(\d\d?):(\d\d)(?::(\d\d))?\s*([AP]M)?", re.IGNORECASE)


class _Impression(NamedTuple):
    id: str
    time: float
    reader: int
    shown: Indices
    labels: bytes  # empty without labels


def read_mind_files(folder: Path) -> tuple[bytes, bytes]:
    for path in folder / NEWS, folder / BEHAVIORS:
        if not path.exists():
            raise NotFound(f"{path}: no such file; a click log is a folder with {NEWS} and {BEHAVIORS}")
    return read_file(folder / NEWS, MAX_FILE_BYTES), read_file(folder / BEHAVIORS, MAX_FILE_BYTES)


def read_mind(news: bytes, behaviors: bytes, zone: tzinfo | None = UTC) -> ClickLog:
    """A time with no offset is in `zone`; None is this machine's."""
    titles = read_titles(news)
    index = {id: number for number, id in enumerate(titles)}
    reader_of_text: dict[str, int] = {}
    histories: list[Indices] = []
    unknown: dict[str, int] = {}
    found: dict[tuple[str, str, float], _Impression] = {}
    month_first = False  # as an earlier line has shown
    for line, (id, user, time, history, shown, *_) in _rows(
        BEHAVIORS, behaviors, _BEHAVIOR_COLUMNS, "history"
    ):
        if history not in reader_of_text:  # a reader's long history repeats on every one of their lines
            read = history.split()
            reader_of_text[history] = reader_of_text.setdefault(" ".join(read), len(histories))
            if reader_of_text[history] == len(histories):
                histories.append(np.array([index[story] for story in read if story in index], np.intp))
                unknown |= {story: line for story in read if story not in index and story not in unknown}
        try:
            impression = _Impression(
                id, _read_time(time, month_first, zone), reader_of_text[history], *_read_slots(shown, index)
            )
            month_first = month_first or _MIND_TIME.fullmatch(time) is not None
            first = found.setdefault((id, user, impression.time), impression)
            if first.labels != impression.labels or not np.array_equal(first.shown, impression.shown):
                raise ValueError(f"impression {id!r:.60} appears twice, with different stories or clicks")
        except ValueError as error:
            raise InvalidInput(f"{BEHAVIORS}, line {line}: {error}") from None
    impressions = sorted(found.values(), key=lambda impression: impression.time)
    return ClickLog(
        story_ids=list(titles),
        titles=list(titles.values()),
        histories=histories,
        impression_ids=[each.id for each in impressions],
        times=np.array([each.time for each in impressions]),
        readers=np.array([each.reader for each in impressions], np.intp),
        labelled=np.array([bool(each.labels) for each in impressions]),
        bounds=np.cumsum([0] + [len(each.shown) for each in impressions]),
        shown=np.concatenate([each.shown for each in impressions]),
        clicked=np.frombuffer(b"".join(each.labels or bytes(len(each.shown)) for each in impressions), bool),
        notes=tuple(
            f"{BEHAVIORS}, line {line}: story {story!r:.60} is not in {NEWS}, and is left out of histories"
            f" ({len(unknown)} such in all)"
            for story, line in list(unknown.items())[:1]
        ),
    )


def _rows(name: str, data: bytes, columns: tuple[str, ...], heading: str) -> Iterator[tuple[int, list[str]]]:
    """Split on tabs with quoting off, because titles begin with quotes."""
    empty = True
    for line, text in enumerate(_lines(data), 1):
        row = unicodedata.normalize("NFC", text)
        cells = [cell.strip() for cell in row.removeprefix("\ufeff").split("\t")]
        if cells[0].startswith('"') or '""' in row:
            cells = [_unquoted(cell, always=cells[0].startswith('"')) for cell in cells]
        if not any(cells) or (empty and len(cells) > 1 and not any(cells[1:])):  # or a sheet's caption
            continue
        if len(cells) < len(columns):
            expected = f"{len(columns)} columns separated by tabs ({', '.join(columns)})"
            raise InvalidInput(f"{name}, line {line}: expected {expected}, but found {len(cells)}")
        words = [cell.lower() for cell in cells] if cells[0].lower().endswith("id") else []
        if heading in words:  # MIND has no header, but exports do
            if words.index(heading) != columns.index(heading):
                raise InvalidInput(f"{name}, line {line}: the columns should be {', '.join(columns)}")
            continue
        empty = False
        yield line, cells
    if empty:
        raise InvalidInput(f"{name}: the file is empty")


def _lines(data: bytes) -> Iterator[str]:
    """Decoded some megabytes at a time, not as a second copy. UTF-16 cannot be cut at a newline's byte."""
    blocks = map(b"".join, iter(partial(io.BytesIO(data).readlines, 8 << 20), []))
    for block in [data] if b"\0" in data[:100] else blocks:
        yield from with_plain_newlines(decode(block)).removesuffix("\n").split("\n")


def _unquoted(cell: str, *, always: bool) -> str:
    """Exports quote every cell, or those with a quote in them. Other quotes are the title's own."""
    match = _QUOTED.fullmatch(cell)
    return match[1].replace('""', '"') if match and (always or '""' in match[1]) else cell


def read_titles(data: bytes, name: str = NEWS) -> dict[str, str]:
    titles: dict[str, str] = {}
    for line, (id, _, _, title, *_) in _rows(name, data, _NEWS_COLUMNS, "title"):
        try:
            known = titles.setdefault(read_name(id), title)
        except ValueError as error:
            raise InvalidInput(f"{name}, line {line}: the story id {error}") from None
        if known != title:
            raise InvalidInput(f"{name}, line {line}: story {id!r} appears twice, with different titles")
    if not any(titles.values()):
        raise InvalidInput(f"{name}, line {line}: the title, in the fourth column, is empty on every line")
    return titles


def _read_time(text: str, month_first: bool, zone: tzinfo | None) -> float:
    forms = "11/15/2019 1:05:00 PM (month first) or 2019-11-15T13:05:00"
    match = _MIND_TIME.fullmatch(text)
    if match and not (month_first or match[7]) and max(int(match[1]), int(match[2])) <= 12:
        raise ValueError(f"the time {text!r} could begin with the day or the month; write it like {forms}")
    try:
        if match:
            month, day, year, hour, minute, second = (int(part or 0) for part in match.groups()[:6])
            if match[7] and hour <= 12:
                hour = hour % 12 + 12 * (match[7].upper() == "PM")
            return datetime(year, month, day, hour, minute, second, tzinfo=zone).timestamp()
        moment = datetime.fromisoformat(text)
        return moment.replace(tzinfo=moment.tzinfo or zone).timestamp()
    except (ValueError, OverflowError):
        raise ValueError(f"the time {text!r:.60} should look like {forms}") from None


def _read_slots(text: str, index: dict[str, int]) -> tuple[Indices, bytes]:
    slots = text.split()
    if not slots:
        raise ValueError("the impression shows no story")
    # An id may itself end in -1, so a line has labels only if every slot reads as a known id and a label.
    if all(slot[-2:] in ("-0", "-1") and slot[:-2] in index for slot in slots):
        clicks = {slot[:-2] for slot in slots if slot[-1] == "1"}
        stories = dict.fromkeys(slot[:-2] for slot in slots)
        return np.array([index[id] for id in stories], np.intp), bytes(id in clicks for id in stories)
    for slot in slots:
        story, _, label = slot.rpartition("-")
        if slot not in index and story not in index:
            raise ValueError(f"story {story if label in ('0', '1') else slot!r:.60} is not in {NEWS}")
        if slot not in index and label not in ("0", "1"):
            raise ValueError(f"the label of {slot!r:.60} should be 0 or 1")
    if not all(slot in index for slot in slots):
        raise ValueError("some stories have a label (-0 or -1) and others have none")
    return np.array([index[id] for id in dict.fromkeys(slots)], np.intp), b""
