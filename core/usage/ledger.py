"""Recorded uses as columns: 32 bytes each, so that a million are counted in milliseconds."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from core.arrays import Floats
from core.usage.use import Use

NOBODY = ""  # the editor of a use that names none, or whose editor was forgotten


@dataclass(frozen=True)
class Labels:
    """A column of text, as its distinct names and an index into them for each row."""

    names: list[str]
    codes: NDArray[np.int32]

    @classmethod
    def of(cls, values: Iterable[str]) -> Self:
        seen: dict[str, int] = {}
        codes = np.array([seen.setdefault(value, len(seen)) for value in values], np.int32)
        return cls(list(seen), codes)

    @classmethod
    def concatenate(cls, parts: Sequence["Labels"]) -> Self:
        joint = cls.of(name for part in parts for name in part.names)
        starts = np.cumsum([0, *(len(part.names) for part in parts)])
        codes = [joint.codes[start + part.codes] for start, part in zip(starts, parts, strict=False)]
        return cls(joint.names, np.concatenate(codes))


@dataclass(frozen=True)
class Ledger:
    events: NDArray[np.uint64]  # n × 2: a 128-bit digest of each event id
    templates: Labels
    editors: Labels
    at: Floats  # Unix time

    def __len__(self) -> int:
        return len(self.at)

    @classmethod
    def of(cls, uses: Sequence[Use]) -> Self:
        """A ledger of uses that have their `at`."""
        return cls(
            _digests(uses),
            Labels.of(use.template for use in uses),
            Labels.of(use.editor or NOBODY for use in uses),
            np.array([use.at.timestamp() for use in uses if use.at], np.float64),
        )

    @classmethod
    def concatenate(cls, parts: Sequence["Ledger"]) -> Self:
        parts = parts or [cls.of([])]
        return cls(
            np.concatenate([part.events for part in parts]),
            Labels.concatenate([part.templates for part in parts]),
            Labels.concatenate([part.editors for part in parts]),
            np.concatenate([part.at for part in parts]),
        )

    def unseen(self, uses: Sequence[Use]) -> list[Use]:
        """The uses whose event is neither in this ledger nor earlier in `uses`."""
        digests = _digests(uses)
        suspects = self.events[np.isin(self.events[:, 0], digests[:, 0])]
        seen = set(map(tuple, suspects.tolist()))
        fresh = []
        for use, digest in zip(uses, map(tuple, digests.tolist()), strict=True):
            if digest not in seen:
                seen.add(digest)
                fresh.append(use)
        return fresh

    def without_editor(self, editor: str) -> Self:
        """The same uses, with nothing left to say which were that editor's."""
        renamed = Labels.of(NOBODY if name == editor else name for name in self.editors.names)
        return replace(self, editors=Labels(renamed.names, renamed.codes[self.editors.codes]))

    def to_bytes(self) -> bytes:
        names = json.dumps([self.templates.names, self.editors.names]).encode()
        return safetensors.numpy.save(
            {
                "events": self.events,
                "templates": self.templates.codes,
                "editors": self.editors.codes,
                "at": self.at,
                "names": np.frombuffer(names, np.uint8),
            }
        )

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        columns = safetensors.numpy.load(data)
        templates, editors = json.loads(columns["names"].tobytes())
        return cls(
            columns["events"],
            Labels(templates, columns["templates"]),
            Labels(editors, columns["editors"]),
            columns["at"],
        )


def _digests(uses: Sequence[Use]) -> NDArray[np.uint64]:
    joined = b"".join(hashlib.blake2b(use.event_id.encode(), digest_size=16).digest() for use in uses)
    return np.frombuffer(joined, "<u8").reshape(-1, 2)
