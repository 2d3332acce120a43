"""Bytes as text, and text as JSON."""

import json
import logging
from collections import Counter
from collections.abc import Iterator
from typing import Any

from core.errors import InvalidInput


def decode(data: bytes) -> str:
    """Text as editors and spreadsheets save it: with a byte-order mark, in UTF-8 or in Windows-1252."""
    from bs4 import UnicodeDammit  # brings lxml with it, which most commands never need

    logging.getLogger("bs4.dammit").disabled = True  # of a binary file, whose reader has a better message
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or "" if data else ""


def parse_json(text: str, *, first_line: int = 1) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        closes_early = (
            text[error.pos : error.pos + 1] in ("]", "}") and text[: error.pos].rstrip()[-1:] == ","
        )
        cause = "a comma stands before the closing bracket" if closes_early else error.msg
        raise InvalidInput(f"{place}: not JSON: {cause}") from None
    except _RepeatedKey as key:
        place = f"line {first_line}" if "\n" not in text.strip() else "in one object"
        raise InvalidInput(f"{place}: the key {key.args[0]!r:.60} appears twice") from None
    except (RecursionError, ValueError):
        raise InvalidInput(f"line {first_line}: not JSON: nested too deeply, or an endless number") from None


def with_plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def json_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line that holds something, with its number."""
    for number, line in enumerate(text.split("\n"), 1):
        # Files joined end to end keep their byte-order marks.
        if line := line.removeprefix("\ufeff").rstrip():
            yield number, line


class _RepeatedKey(Exception):
    pass


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Plain `json` would keep the last value and lose the first in silence."""
    found = dict(pairs)
    if len(found) < len(pairs):
        raise _RepeatedKey(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return found
