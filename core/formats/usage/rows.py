"""A row of a usage table, as text."""

import re
from collections.abc import Mapping
from typing import NamedTuple

_FORCED_TEXT = re.compile(r'="(.*)"')  # how exports keep Excel from turning 007 into 7


class TableRow(NamedTuple):
    place: str
    cells: list[str]
    after_gap: bool
    looks: Mapping[int, str | None] = {}  # by column, a workbook's numbers as their formats show them

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def shown(self, column: int) -> str | None:
        """A count is its value, but an id is what one sees. None if that cannot be told."""
        return self.looks.get(column, self.cell(column))

    @property
    def filled(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if cell]


def cleaned(cell: str) -> str:
    text = cell.replace("\ufeff", "").replace("\u200b", "").strip()
    return match[1] if (match := _FORCED_TEXT.fullmatch(text)) else text
