"""Where text really runs: frames less what wraps them, shared among the styles that they mix."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from core.formats.indesign.content import Content
from core.formats.indesign.frames import PageFrame
from core.formats.indesign.outlines import MM_PER_POINT, surface
from core.formats.indesign.stories import Passage
from core.formats.indesign.wrap import Wrap
from core.templates.roles import Role

_NARROWEST_MM = 6  # gutters and slivers left between wraps hold no text
_CHARACTER_WIDTH, _LINE_PITCH = 0.5, 1.2  # of the type size


class Piece(NamedTuple):
    role: Role
    shape: BaseGeometry
    frame: PageFrame


def pieces_of(content: Content) -> list[Piece]:
    threads = defaultdict(list)
    for frame in content.roles:
        threads[frame.story_id or frame.id].append(frame)
    return [
        piece
        for thread in threads.values()
        for piece in _flow(_in_order(thread), content)
        if piece.shape.area
    ]


def _in_order(thread: list[PageFrame]) -> list[PageFrame]:
    following = {frame.previous: frame for frame in thread}
    ids = {frame.id for frame in thread}
    ordered = [frame for frame in thread if frame.previous not in ids]
    for frame in ordered:
        if after := following.pop(frame.id, None):
            ordered.append(after)
    return list(dict.fromkeys(ordered + thread))


def _flow(thread: list[PageFrame], content: Content) -> Iterator[Piece]:
    starts_here = thread[0].previous == "n"
    openings = list(content.readings[thread[0]].openings) if starts_here else []
    for frame in thread:
        role = content.roles[frame]
        area = _around_wraps(frame, content) if role == Role.BODY and not frame.ignores_wrap else frame.shape
        bands: dict[Role, BaseGeometry] = {}
        while openings and area.area and frame.is_upright:
            opening, passage = openings.pop(0)
            band = _band(area, frame, passage)
            bands[opening] = shapely.union(bands.get(opening, band), band)
            area = surface(area.difference(band))
        yield from (Piece(opening, band, frame) for opening, band in bands.items())
        yield Piece(role, area, frame)


def _columns(frame: PageFrame) -> list[tuple[float, float]]:
    count = frame.columns if frame.is_upright else 1
    left, pitch = frame.shape.bounds[0], (frame.width + frame.gutter) / count
    return [(left + index * pitch, left + (index + 1) * pitch - frame.gutter) for index in range(count)]


def _around_wraps(frame: PageFrame, content: Content) -> BaseGeometry:
    columns = _columns(frame)
    wraps = [wrap for wrap in _wraps_on(frame, content) if wrap.zone.intersects(frame.shape)]
    cleared = shapely.union_all([wrap.kept_clear(columns) for wrap in wraps])
    if cleared.intersection(frame.shape).area < 1:
        return frame.shape
    area = frame.shape.difference(cleared)
    radius = min(_NARROWEST_MM, frame.width / 2, frame.height / 2) / 2
    usable = area.buffer(-radius, join_style="mitre").buffer(radius, join_style="mitre")
    return surface(usable.intersection(area))


def _wraps_on(frame: PageFrame, content: Content) -> Iterator[Wrap]:
    for other in content.spread.frames:
        if other.wrap and other is not frame:
            # A box's wrap is meant for the text around it, not for the text laid on it.
            is_under = other.depth < frame.depth and not other.wrap.is_inverse
            is_ground = content.roles.get(other) == Role.BODY or other.wrap.zone.covers(frame.shape)
            if not (is_under and is_ground):
                yield other.wrap
    yield from (wrap for group, wrap in content.spread.group_wraps if group not in frame.groups)


def _band(area: BaseGeometry, frame: PageFrame, passage: Passage) -> BaseGeometry:
    """The top of what is left of a frame, as deep as a heading's lines."""
    columns = _columns(frame)
    strips = [(columns[0][0], columns[-1][1])] if passage.spans_columns else columns
    _, top, _, bottom = frame.shape.bounds
    rooms = (surface(area.intersection(shapely.box(left, top, right, bottom))) for left, right in strips)
    room = next((room for room in rooms if room.area > 1), surface(area))
    left, top, right, bottom = room.bounds
    size = passage.size * MM_PER_POINT
    lines = sum(math.ceil(chars * size * _CHARACTER_WIDTH / (right - left)) for chars in passage.lengths)
    end = top + max(lines, 1) * size * _LINE_PITCH
    if passage.ends_frame or bottom - end < _NARROWEST_MM / 2:
        end = bottom
    return surface(room.intersection(shapely.box(left, top, right, end)))
