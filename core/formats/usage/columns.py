"""Which column of a usage table holds the ids, and which the counts."""

from collections.abc import Sequence
from typing import NamedTuple

from core.errors import InvalidInput
from core.formats.usage.counts import is_number
from core.formats.usage.rows import TableRow
from core.formats.words import words

HEADER_WITHIN = 50  # rows


def _any_of(names: str) -> frozenset[str]:
    return frozenset(word + plural for word in names.split() for plural in ("", "s"))


_FILLER = _any_of("of the de du d l la le des en in article page")
_TEMPLATE = _any_of("template tpl layout model gabarit modele maquette carton forme")
_ID = _any_of("id identifier identifiant templateid gabaritid idgabarit")
_CODE = _any_of("ref reference code key cle number numero num no n")
_NAME = _any_of("name nom libelle")
_USES = _any_of(
    """use used usage utilisation utilization utilise utilisee util emploi parution occurrence occurence
    frequency frequence freq popularity popularite usecount usagecount"""
)
# These count uses only when they count nothing else: "Nombre" does, "Nombre de photos" does not.
_AMOUNT = _any_of(
    "count cnt number num nombre nb nbr nbre n total time fois quantity quantite qty qte compte compteur"
)
_NOT_A_COUNT = _any_of(
    """last first date dernier derniere premier premiere percent percentage pct pourcentage share part
    rate taux average avg mean moyenne moyen rank rang type"""
)
_TOTAL = _any_of("total totaux subtotal sum somme")
_BESIDE_TOTAL = _any_of("grand general sous sub") | _FILLER | _USES | _TEMPLATE


class Columns(NamedTuple):
    id: int
    uses: int
    first_row: int
    header: TableRow | None = None


def says_total(cell: str) -> bool:
    found = set(words(cell))
    return bool(found & _TOTAL) and found <= _TOTAL | _BESIDE_TOTAL


def _id_rank(heading: str) -> int:
    """How surely a heading names the ids. "N°" beside "Gabarit" only numbers the rows."""
    found = set(words(heading.partition("(")[0])) - _FILLER
    if not found or not found <= _TEMPLATE | _ID | _CODE | _NAME:
        return 0
    if found & _TEMPLATE:
        return 6 if found & _ID else 3 if found & _NAME else 5 if found & _CODE else 3
    return 4 if found & _ID else 2 if found & _CODE - _AMOUNT else 1


def _names_counts(heading: str) -> bool:
    found = {word for word in words(heading.partition("(")[0]) if not word.isdigit()} - _FILLER
    if "%" in heading or heading.endswith("°") or found & _NOT_A_COUNT:
        return False
    of_a_pivot_table = found - _TEMPLATE - _ID in ({"count"}, {"nombre"})
    return bool(found & _USES or (found and found <= _AMOUNT) or of_a_pivot_table)


def by_header(rows: Sequence[TableRow]) -> Columns | None:
    """The columns named by the first row that reads as a header."""
    for index, row in enumerate(rows[:HEADER_WITHIN]):
        filled = row.filled
        counts = [column for column in filled if _names_counts(row.cells[column])]
        others = [column for column in filled if column not in counts]
        if not counts or not others or any(is_number(row.cells[column]) for column in counts):
            continue
        ranks = {column: _id_rank(row.cells[column]) for column in others}
        below = rows[index + 1 : index + 1 + HEADER_WITHIN]
        numeric = [column for column in counts if any(is_number(r.cell(column)) for r in below[:3])]
        if not (best := max(ranks.values())):
            # An unknown heading is taken for the ids only when nothing else could be.
            starts_here = below and is_number(below[0].cell(counts[0]))
            if len(filled) > 2 or not starts_here or is_number(row.cells[others[0]]):
                continue
        elif below and _is_header(below[0]) and below[0].cells != row.cells:
            continue  # a title that holds the delimiter
        ids = [column for column in others if ranks[column] == best]
        return Columns(_only(ids, row, "ids"), _only(numeric or counts, row, "counts"), index + 1, row)
    return None


def _is_header(row: TableRow) -> bool:
    named = any(map(_names_counts, row.cells)) and any(map(_id_rank, row.cells))
    return named and len(row.filled) > 1 and not any(map(is_number, row.cells))


def _only(columns: list[int], header: TableRow, holding: str) -> int:
    if len(columns) > 1:
        names = " and ".join(f"{header.cells[column]!r:.40}" for column in columns[:4])
        raise InvalidInput(f"{header.place}: {names} could each hold the {holding}; keep or name only one")
    return columns[0]


def by_content(rows: Sequence[TableRow]) -> Columns:
    """The columns of a table with no header, which must have just two."""
    advice = 'head the columns "id" and "count"'
    start = next((index for index, row in enumerate(rows) if len(row.filled) > 1), 0)
    top = rows[start]
    shown = ", ".join(f"{top.cells[column]!r:.40}" for column in top.filled[:8])
    numeric = [column for column in top.filled if is_number(top.cells[column])]
    if not numeric and any(map(_names_counts, top.cells)):
        raise InvalidInput(f"{top.place}: no id column among {shown}; {advice}")
    if not numeric or len(top.filled) < 2 or any(_id_rank(cell) > 2 for cell in top.cells):
        raise InvalidInput(f"{top.place}: no count column among {shown}; {advice}")
    if wide := next((row for row in rows[start:] if len(row.filled) > 2), None):
        raise InvalidInput(f"{wide.place}: no count column is named, and there are several; {advice}")
    left, right = top.filled
    pairs = [row for row in rows[start:] if row.filled == top.filled and not says_total(row.cells[left])]
    lefts, rights = ([row.shown(column) or row.cells[column] for row in pairs] for column in top.filled)
    if _cannot_be_counts(rights) and not _cannot_be_counts(lefts):
        return Columns(right, left, start)
    if _cannot_be_counts(lefts) or len(set(rights)) < len(rights) or not all(map(str.isdigit, rights)):
        return Columns(left, right, start)
    raise InvalidInput(f"{top.place}: either column of numbers could hold the ids; {advice}")


def _cannot_be_counts(cells: list[str]) -> bool:
    return any(not is_number(cell) or (cell.isdigit() and cell != "0" and cell[0] == "0") for cell in cells)
