"""Which class of element a style, a script label or an XML tag stands for."""

import tomllib
from collections.abc import Mapping
from functools import lru_cache
from itertools import takewhile
from pathlib import PurePath

from core.errors import InvalidInput
from core.formats.indesign.vocabulary import FALSE_FRIENDS, IGNORE, PLACINGS, WORDS, Meaning
from core.formats.text import decode, parse_json
from core.formats.words import words
from core.templates.roles import read_role
from core.values import printable

MAX_MAPPING_BYTES = 1 << 20
_LONGEST_PHRASE = 3  # words
_SHORTEST_ENDING = 5  # letters


class RoleMapping:
    """The user's names, laid over the shipped vocabulary."""

    def __init__(self, names: Mapping[str, Meaning] | None = None) -> None:
        self._by_key = {_key(name): meaning for name, meaning in (names or {}).items()}

    def chosen(self, name: str) -> Meaning | None:
        """What the user said of this name: in full ("Sport:Titre 2"), else without or by its style group."""
        parts = (self._by_key.get(_key(part)) for part in [name, *reversed(name.split(":"))])
        return next(filter(None, parts), None)

    def meaning(self, name: str) -> Meaning | None:
        return self.chosen(name) or _usual_meaning(name)


def _key(name: str) -> str:
    return "".join(words(name)) or name.strip()


@lru_cache(maxsize=4096)
def _usual_meaning(name: str) -> Meaning | None:
    # A style's own name speaks before that of its group.
    for part in reversed(name.split(":")):
        found = _telling_words(part)
        phrases = (
            "".join(found[start : start + length])
            for length in range(1, _LONGEST_PHRASE + 1)
            for start in range(len(found))
        )
        if known := [WORDS[phrase] for phrase in phrases if phrase in WORDS]:
            return min(known)[1]
        # German, Dutch and Nordic compounds end in what they are: "Haupttitel".
        endings = (word[start:] for word in found for start in range(1, len(word) - _SHORTEST_ENDING + 1))
        if ending := next(filter(WORDS.__contains__, endings), None):
            return WORDS[ending][1]
    return None


def _telling_words(name: str) -> list[str]:
    first, *rest = words(name) or [""]
    found = [first, *takewhile(lambda word: word not in PLACINGS, rest)]
    return [
        word
        for word, after in zip(found, [*found[1:], ""], strict=True)
        if (word, after) not in FALSE_FRIENDS
    ]


def read_role_mapping(name: str, data: bytes) -> RoleMapping:
    """A JSON or TOML object that gives a class, or "ignore", for each name."""
    name = printable(name)
    if len(data) > MAX_MAPPING_BYTES:
        raise InvalidInput(f"{name}: the file is larger than {MAX_MAPPING_BYTES >> 20} MB")
    meanings: dict[str, Meaning] = {}
    spellings: dict[str, str] = {}
    for style, value in _entries(name, decode(data)).items():
        try:
            meanings[style] = (
                IGNORE if isinstance(value, str) and words(value) == [IGNORE] else read_role(value)
            )
        except ValueError as error:
            raise InvalidInput(f'{name}, {style!r:.80}: {error}, or "{IGNORE}"') from None
        first = spellings.setdefault(_key(style), style)
        if meanings[first] != meanings[style]:
            raise InvalidInput(f"{name}: {first!r:.80} and {style!r:.80} are one name with two classes")
    return RoleMapping(meanings)


def _entries(name: str, text: str) -> dict[str, object]:
    if not text.strip():
        raise InvalidInput(f"{name}: the file is empty")
    is_json = PurePath(name).suffix.lower() == ".json" or text.lstrip().startswith("{")
    try:
        entries = parse_json(text) if is_json else tomllib.loads("\n".join(text.splitlines()))
    except InvalidInput as error:
        raise InvalidInput(f"{name}, {error}") from None
    except (ValueError, RecursionError) as error:
        advice = 'write each line as "Style name" = "title"'
        raise InvalidInput(f"{name}: not TOML: {error}; {advice}") from None
    if isinstance(entries, dict) and list(entries) == ["roles"] and isinstance(entries["roles"], dict):
        entries = entries["roles"]
    if not isinstance(entries, dict) or not entries:
        raise InvalidInput(f'{name}: should give a class for each name, such as {{"Gros titre": "title"}}')
    return entries
