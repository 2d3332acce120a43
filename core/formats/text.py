"""Bytes as text, and text as JSON."""

import json
from typing import Any

from bs4 import UnicodeDammit

from core.errors import InvalidInput


def decode(data: bytes) -> str:
    """Text as editors and spreadsheets save it: with a byte-order mark, in UTF-8 or in Windows-1252."""
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or "" if data else ""


def parse_json(text: str, *, first_line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise InvalidInput(f"{place}: not JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InvalidInput(f"line {first_line}: not JSON: nested too deeply, or an endless number") from None
