"""Whole counts, as spreadsheets write them in French and English."""

import re
import unicodedata
from decimal import Decimal

from core.values import MAX_COUNT

# Counts are whole, so a separator before exactly three digits marks thousands.
_NUMBER = re.compile(
    r"""(?P<sign>[-+−]?)\ ?
    (?P<whole> [1-9]\d{0,2} (?P<separator>[ .,'’]) \d{3} (?:(?P=separator)\d{3})* | \d+ )
    (?: (?!(?P=separator)) [.,] (?P<fraction>\d*) )?
    (?P<exponent>[eE][-+]?\d{1,2})?""",
    re.VERBOSE | re.ASCII,
)
_FORMATTED_ID = re.compile(
    r"(?P<digits>[1-9]\d{0,2}(?:[ ,'’]\d{3})+|[1-9]\d*|0)(?P<zeros>[.,]00?)?", re.ASCII
)


def _match(text: str) -> re.Match[str] | None:
    return _NUMBER.fullmatch(unicodedata.normalize("NFKC", text))  # every kind of space becomes plain


def is_number(text: str) -> bool:
    return _match(text) is not None


def formatted_ids(ids: list[str]) -> dict[str, str]:
    """The digits behind "3 142" or "88.00", if a spreadsheet gave a whole column of ids a number format.

    "007", "1.001" and a "2.0" among other kinds of id are names, and stay as they are.
    """
    matches = [_FORMATTED_ID.fullmatch(unicodedata.normalize("NFKC", id)) for id in ids]
    whole = [match for match in matches if match]
    if len(whole) < len(ids) or len({match["zeros"] for match in whole}) > 1:
        return {}
    return {id: re.sub(r"\D", "", match["digits"]) for id, match in zip(ids, whole, strict=True)}


def read_count(text: str) -> int:
    if not (match := _match(text)):
        raise ValueError("is not a number")
    whole, fraction = match["whole"], match["fraction"] or ""
    if match["exponent"] and match["separator"]:  # 1.234E+03
        whole, _, fraction = whole.partition(match["separator"])
    elif len(fraction) == 3 and len(whole) > 3 and not match["separator"]:
        raise ValueError("could have thousands or decimals; write it without separators")
    whole, fraction = re.sub(r"\D", "", whole), re.sub(r"\D", "", fraction)
    count = Decimal(f"{whole}.{fraction}{match['exponent'] or ''}")
    if count and match["sign"] in ("-", "−"):
        raise ValueError("is negative")
    if count > MAX_COUNT:
        raise ValueError("is too large to be a number of uses")
    if count != int(count):
        raise ValueError("is not a whole number")
    return int(count)
