"""Stories and impressions from files: JSON, JSON Lines, or those of a click log."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Any, TypeVar

from core.errors import InvalidInput
from core.formats.mind import read_titles
from core.formats.text import decode, json_lines, parse_json, with_plain_newlines
from core.news.log import ClickLog
from core.news.values import Impression, Story

T = TypeVar("T")


def read_stories(name: str, data: bytes) -> list[Story]:
    if name.lower().endswith(".tsv"):
        titles = read_titles(data, name).items()
        rows = ((f"story {id!r}", {"id": id, "title": title}) for id, title in titles if title)
        return _parse(name, rows, Story.parse)
    return _parse(name, _objects(data, "stories"), Story.parse)


def read_impressions(name: str, source: bytes | ClickLog, received: datetime) -> list[Impression]:
    """Oldest first, so that none comes too late when they are sent in parts."""

    def parse(fields: object) -> Impression:
        impression = Impression.parse(fields)
        impression.moment(received)
        return impression

    rows = _logged(source) if isinstance(source, ClickLog) else _objects(source, "impressions")
    return sorted(_parse(name, rows, parse), key=lambda impression: impression.moment(received))


def _parse(name: str, rows: Iterator[tuple[str, Any]], parse: Callable[[Any], T]) -> list[T]:
    found = []
    try:
        for place, fields in rows:
            try:
                found.append(parse(fields))
            except InvalidInput as error:
                raise InvalidInput(f"{place}: {error}") from None
    except InvalidInput as error:
        raise InvalidInput(f"{name}, {error}") from None
    if not found:
        raise InvalidInput(f"{name}: the file is empty")
    return found


def _objects(data: bytes, plural: str) -> Iterator[tuple[str, Any]]:
    """One object, a list, the body of an HTTP request, or one object a line."""
    text = with_plain_newlines(decode(data))
    lines = list(json_lines(text))
    if not lines or (lines[0][1].lstrip().startswith("{") and lines[0][1].endswith("}")):
        values = ((f"line {number}", parse_json(line, first_line=number)) for number, line in lines)
    else:
        values = ((f"line {number}", parse_json(text)) for number, _ in lines[:1])
    for place, value in values:
        listed = value[plural] if isinstance(value, dict) and value.keys() == {plural} else value
        if isinstance(listed, list):
            yield from ((f"item {number}", item) for number, item in enumerate(listed, 1))
        else:
            yield place, value


def _logged(log: ClickLog) -> Iterator[tuple[str, Any]]:
    for number in log.labelled.nonzero()[0].tolist():
        slots = log.slots(number)
        id, shown = log.impression_ids[number], log.shown[slots]
        at = datetime.fromtimestamp(log.times[number], UTC)
        fields = {
            "id": f"{id}@{at.isoformat()}",  # each log numbers its impressions from 1
            "shown": [log.story_ids[story] for story in shown],
            "clicked": [log.story_ids[story] for story in shown[log.clicked[slots]]],
            "at": at,
        }
        yield f"impression {id!r}", fields
