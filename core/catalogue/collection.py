"""Every template that a catalogue was given, retired ones included."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Self

if TYPE_CHECKING:
    from core.templates.template import Template


class Entry(NamedTuple):
    """A template, left as JSON until someone needs its polygons."""

    id: str
    revision: str  # a digest of `line`
    layout: str
    retired: bool
    line: bytes

    @classmethod
    def of(cls, template: "Template", *, retired: bool = False) -> Self:
        line = json.dumps(template.as_json(), separators=(",", ":")).encode()
        return cls(
            template.id, hashlib.blake2b(line, digest_size=12).hexdigest(), template.layout, retired, line
        )

    def template(self) -> "Template":
        from core.templates.template import Template  # it imports shapely, which requests do without

        return Template.model_validate_json(self.line)


@dataclass(frozen=True)
class Collection:
    entries: dict[str, Entry] = field(default_factory=dict)  # in id order

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> Self:
        return cls({entry.id: entry for entry in sorted(entries)})

    @cached_property
    def live(self) -> list[Entry]:
        return [entry for entry in self.entries.values() if not entry.retired]

    def to_bytes(self) -> tuple[bytes, bytes]:
        """An index, and the templates in the same order as JSON Lines that `import` could read."""
        index = json.dumps([entry[:-1] for entry in self.entries.values()], separators=(",", ":"))
        return index.encode(), b"".join(entry.line + b"\n" for entry in self.entries.values())

    @classmethod
    def from_bytes(cls, index: bytes, lines: bytes) -> Self:
        rows = zip(json.loads(index), lines.splitlines(), strict=True)
        return cls.of(Entry._make([*row, line]) for row, line in rows)
