"""A number as its cell format shows it, for the formats that people give to ids."""

import re

_TEXT = r"""(?: "[^"]*" | \\. | [_*]. | \[[^]<=>]*\] | [-+()$ ] )*+"""
_FORMAT = re.compile(
    rf"""(?P<before>{_TEXT})
    (?: (?P<general>General|@) | (?=[#0]) [#,]*+ (?P<whole>[0,]*+) (?<!,) (?:\.(?P<decimals>0+))? )
    (?P<after>{_TEXT}) (?:;.*)?""",
    re.VERBOSE | re.IGNORECASE,
)
_MARKS = re.compile(r'"([^"]*)"|\\(.)|[_*].|\[[^]]*\]')  # quoted or escaped text; padding and colours


def shown(number: float, format: str) -> str | None:
    """7 is "007" in the format 000, and "T-07" in "T-"00. Thousands are not marked.

    None for a format that rounds the number, or does more than pad it and put text around it.
    """
    if not (match := _FORMAT.fullmatch(format)):
        return None
    digits = f"{number:.15g}"
    if not match["general"]:
        whole, _, fraction = digits.partition(".")
        places = len(match["decimals"] or "")
        if len(fraction) > places:
            return None
        digits = f"{whole.zfill(match['whole'].count('0'))}.{fraction.ljust(places, '0')}".removesuffix(".")
    before, after = (_MARKS.sub(r"\1\2", match[side]) for side in ("before", "after"))
    return f"{before}{digits}{after}".strip()
