"""Rows of templates on one sheet, all at one scale."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.fit.settings import Typography
from core.preview.svg import INK, PAPER, SANS, document, escaped, number, rule
from core.preview.template import DEFAULT_TYPOGRAPHY, draw
from core.templates.template import Template

Item = tuple[Template, str]

_ACROSS = 5  # a row wraps only when it has more
_LEAST_WIDTH_MM = 500
_PIXELS = 1400
# In ems of the captions, whose size follows the sheet's width.
_EMS_ACROSS, _MARGIN, _GAP, _MAT, _LEAST_CELL, _LEADING, _LETTER = 90, 3.0, 2.0, 0.6, 13.0, 1.35, 0.53
_CAPTION_LINES = 5


class Row(NamedTuple):
    heading: str
    items: Sequence[Item]  # each template with its caption


def render_sheet(
    rows: Sequence[Row], typography: Typography = DEFAULT_TYPOGRAPHY, *, labels: bool = False
) -> str:
    widths = [[template.width for template, _ in row.items] for row in rows]
    needed = [sum(row[:_ACROSS]) for row in widths] + [width for row in widths for width in row]
    em = 1.2 * max([_LEAST_WIDTH_MM, *needed]) / _EMS_ACROSS
    room = max([_EMS_ACROSS * em, *(sum(_cell(w, em) + _GAP * em for w in row[:_ACROSS]) for row in widths)])
    margin = y = _MARGIN * em
    parts = []
    for heading, items in rows:
        heading = heading if len(heading) <= 100 else f"{heading[:99]}…"
        parts.append(rule(margin, y, room, INK, em / 8))
        parts.append(
            f'<text x="{number(margin)}" y="{number(y + 2.2 * em)}" font-size="{number(1.8 * em)}" '
            f'font-weight="700" fill="{INK}">{escaped(heading)}</text>'
        )
        y += 3.6 * em
        for line in _wrapped(items, room, em):
            x, bottom = margin, y
            for template, caption in line:
                card, height = _card(template, draw(template, typography, labels=labels), caption, em)
                parts.append(f'<g transform="translate({number(x)} {number(y)})">{card}</g>')
                x += _cell(template.width, em) + _GAP * em
                bottom = max(bottom, y + height)
            y = bottom + _GAP * em
        y += em
    width, height = round(room + 2 * margin), round(y + em)
    size = f'width="{_PIXELS}" height="{round(_PIXELS * height / width)}"'
    ground = f'<rect width="{width}" height="{height}" fill="#efece4"/>'
    return document(width, height, size, "; ".join(row.heading for row in rows), ground + "".join(parts))


def _cell(width: float, em: float) -> float:
    return max(width + 2 * _MAT * em, _LEAST_CELL * em)


def _wrapped(items: Sequence[Item], room: float, em: float) -> Iterator[list[Item]]:
    line: list[Item] = []
    used = 0.0
    for item in items:
        cell = _cell(item[0].width, em)
        if line and used + cell > room:
            yield line
            line, used = [], 0.0
        line.append(item)
        used += cell + _GAP * em
    if line:
        yield line


def _card(template: Template, drawing: str, caption: str, em: float) -> tuple[str, float]:
    """A template on a margin of paper, its caption under it; and the height of both."""
    mat = _MAT * em
    y = template.height + 2 * mat
    card = (
        f'<rect width="{number(template.width + 2 * mat)}" height="{number(y)}" fill="{PAPER}" '
        f'stroke="#d5d0c4" stroke-width="{em / 14:.2f}"/>'
        f'<g transform="translate({number(mat)} {number(mat)})">{drawing}</g>'
        f'<g font-family="{SANS}" font-size="{number(em)}" fill="#4d4a46">'
    )
    letters = int(_cell(template.width, em) / em / _LETTER)
    lines = [line for part in caption.splitlines() for line in textwrap.wrap(part, letters)]
    if len(lines) > _CAPTION_LINES:
        lines[_CAPTION_LINES - 1 :] = [f"{lines[_CAPTION_LINES - 1]}…"]
    for line in lines:
        y += _LEADING * em
        card += f'<text y="{number(y)}">{escaped(line)}</text>'
    return f"{card}</g>", y
