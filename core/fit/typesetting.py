"""Where the lines of type fall in a frame. Capacities count these lines and previews draw them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from core.fit.outline import Outline, Span, without
from core.fit.settings import Face, Typography
from core.templates.roles import Role
from core.templates.template import Template

_INK = 0.3  # letters reach this share of the pitch above and below the middle of their line
_SHORTEST_LINE = 6  # characters; no type is set in a narrower gap
_TOUCHING_MM = 0.5  # frames that overlap by less only touch
_BACKGROUND = 0.9  # an element that covers this much of the body lies under it, not over it
# Bigger frames take both bigger type and more words, so the pitch grows slower than the frame's side.
_HEADLINE_AREA_MM2, _HEADLINE_GROWTH = 137 * 20, 0.35
_SMALLEST_HEADLINE_MM = 3.5
_MOST_CROSSINGS = 20_000  # of lines with edges in one frame: several times a crowded broadsheet page


class LineBlock(NamedTuple):
    """Consecutive lines of one length, in one column."""

    column: int
    top: float
    left: float
    right: float
    lines: int


class Typeset(NamedTuple):
    pitch: float
    char_width: float
    blocks: list[LineBlock]  # in reading order


def set_lines(template: Template, outlines: Sequence[Outline], index: int, typography: Typography) -> Typeset:
    """The lines of one text element; `outlines` are those of all the template's elements."""
    frame = outlines[index]
    role = frame.element.role
    if role is Role.TITLE:
        pitch, char_width = _headline_type(frame, typography.title)
    else:
        face: Face = getattr(typography, role)
        pitch, char_width = min(face.line_pitch, frame.height), face.char_width
    if role is Role.BODY:
        columns, obstacles = _columns(template, frame, typography), _obstacles(outlines, index)
    else:
        columns, obstacles = [(frame.left, frame.right)], []
    shortest = min(_SHORTEST_LINE * char_width, (columns[0][1] - columns[0][0]) / 2)
    blocks = []
    for top, lines, spans in _free_spans(frame, obstacles, pitch, typography.standoff):
        for column, (start, end) in enumerate(columns):
            for left, right in spans:
                left, right = max(left, start), min(right, end)
                if right - left >= shortest:
                    blocks.append(LineBlock(column, top, left, right, lines))
    return Typeset(pitch, char_width, sorted(blocks))


def _headline_type(frame: Outline, face: Face) -> tuple[float, float]:
    """A pitch at which whole lines fill the frame, and the width of line that a character then takes.

    One line more or less would multiply the count by up to four, while a desk has every size between.
    So a character takes the area that it has in the size suited to the frame, whatever the lines.
    """
    suited = face.line_pitch * (frame.width * frame.height / _HEADLINE_AREA_MM2) ** _HEADLINE_GROWTH
    suited = min(max(suited, _SMALLEST_HEADLINE_MM), frame.height)
    pitch = frame.height / int(frame.height / suited + 0.35)
    return pitch, suited * (suited * face.char_width / face.line_pitch) / pitch


def _columns(template: Template, frame: Outline, typography: Typography) -> list[Span]:
    gutter, usual = typography.gutter, None
    if template.columns:
        gutter = min(gutter, template.width / template.columns / 2)
        usual = (template.width + gutter) / template.columns - gutter
    count = typography.columns_in(frame.width, usual)
    step = (frame.width + gutter) / count
    return [(frame.left + n * step, frame.left + (n + 1) * step - gutter) for n in range(count)]


def _obstacles(outlines: Sequence[Outline], index: int) -> list[Outline]:
    """What the body flows round. Where two body frames overlap, the first has the space."""
    body = outlines[index]
    return [
        other
        for place, other in enumerate(outlines)
        if min(body.overlap(other)) > _TOUCHING_MM
        and (place < index if other.element.role is Role.BODY else not is_background(other, body))
    ]


def is_background(other: Outline, body: Outline) -> bool:
    width, height = body.overlap(other)
    if width * height < _BACKGROUND * body.width * body.height:
        return False
    shape = body.element.shape
    return shape.intersection(other.element.shape).area >= _BACKGROUND * shape.area


def _free_spans(
    frame: Outline, obstacles: list[Outline], pitch: float, standoff: float
) -> list[tuple[float, int, list[Span]]]:
    """Runs of like lines: the top of each, its number of lines and the stretches free for type."""
    count = int(frame.height / pitch + 0.5 - _INK)
    if frame.is_rectangle and not obstacles:
        return [(frame.top, count, [(frame.left, frame.right)])]
    ink = _INK * pitch
    runs = _runs([(frame, ink)] + [(other, ink + standoff) for other in obstacles], frame.top, pitch, count)
    middles = [frame.top + (start + 0.5) * pitch for start, _ in runs]
    insides, cuts = zip(*frame.scan(middles, ink), strict=True)
    for other in obstacles:
        for cut, (inside, border) in zip(cuts, other.scan(middles, ink + standoff), strict=True):
            cut += [(left - standoff, right + standoff) for left, right in inside + border]
    return [
        (frame.top + start * pitch, end - start, without(inside, cut))
        for (start, end), inside, cut in zip(runs, insides, cuts, strict=True)
    ]


def _runs(
    outlines: list[tuple[Outline, float]], top: float, pitch: float, count: int
) -> list[tuple[int, int]]:
    """The ranges of lines that are alike: a line differs from the last only at a corner or along a slant."""
    slants, crossings = [], 0
    for outline, reach in outlines:
        for x0, y0, x1, y1 in outline.edges():
            first = max(int((y0 - reach - top) / pitch + 0.5), 0)
            end = min(int((y1 + reach - top) / pitch + 1.5), count)
            crossings += max(end - first, 0)
            if x0 != x1:
                slants.append((first, end))
    step = 1 + crossings // _MOST_CROSSINGS  # a tangle is followed less closely, to bound the time
    changes = {0, count}
    for first, end in slants:
        changes.update(range(first - first % step, end, step))
    return list(pairwise(sorted(changes)))
