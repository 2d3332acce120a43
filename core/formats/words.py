"""The words in a name that someone typed: a style, a label or a heading."""

import re
import unicodedata

_WORD = re.compile(r"[^\W\d_]+|\d+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def words(name: str) -> list[str]:
    """A name's words and numbers, without case or accents: "LégendePhoto_2" is legende, photo, 2."""
    letters = "".join(char for char in unicodedata.normalize("NFKD", name) if not unicodedata.combining(char))
    return _WORD.findall(_CAMEL_HUMP.sub(" ", letters).casefold())
