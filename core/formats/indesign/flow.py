"""Where text really runs: frames less what wraps them, shared among the styles that they mix."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from core.errors import TooLarge
from core.formats.indesign.content import Content
from core.formats.indesign.frames import PageFrame
from core.formats.indesign.outlines import MM_PER_POINT, surface
from core.formats.indesign.stories import Passage
from core.formats.indesign.wrap import Wrap
from core.templates.roles import Role

MAX_WRAPS = 2_000  # on one spread, each counted for every body frame that it meets
_NARROWEST_MM = 6  # gutters and slivers left between wraps hold no text
_CHARACTER_WIDTH, _LINE_PITCH = 0.5, 1.2  # of the type size


class Piece(NamedTuple):
    role: Role
    shape: BaseGeometry
    frame: PageFrame


def pieces_of(content: Content) -> list[Piece]:
    threads, wraps = defaultdict(list), _wraps_by_body(content)
    for frame in content.roles:
        threads[frame.story_id or frame.id].append(frame)
    return [
        piece
        for thread in threads.values()
        for piece in _flow(_in_order(thread), content, wraps)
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


def _flow(thread: list[PageFrame], content: Content, wraps: dict[PageFrame, list[Wrap]]) -> Iterator[Piece]:
    starts_here = thread[0].previous == "n"
    openings = list(content.readings[thread[0]].openings) if starts_here else []
    for frame in thread:
        role = content.roles[frame]
        area = _around_wraps(frame, wraps[frame]) if frame in wraps else frame.shape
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


def _wraps_by_body(content: Content) -> dict[PageFrame, list[Wrap]]:
    bodies = [frame for frame, role in content.roles.items() if role == Role.BODY and not frame.ignores_wrap]
    owned = [(frame, frame.wrap) for frame in content.spread.frames if frame.wrap]
    owners: list[tuple[PageFrame | str, Wrap]] = [*owned, *content.spread.group_wraps]
    tree = shapely.STRtree([wrap.zone for _, wrap in owners])
    found, meetings = defaultdict(list), 0
    for body in bodies:
        meeting = [owners[index] for index in sorted(tree.query(body.shape, "intersects"))]
        if (meetings := meetings + len(meeting)) > MAX_WRAPS:
            raise TooLarge(f"text wraps round other items more than {MAX_WRAPS:,} times on one spread")
        for owner, wrap in meeting:
            if owner not in (body, *body.groups) and not _is_ground(owner, wrap, body, content):
                found[body].append(wrap)
    return found


def _is_ground(owner: PageFrame | str, wrap: Wrap, body: PageFrame, content: Content) -> bool:
    """A box's wrap is meant for the text around it, not for the text laid on it."""
    if isinstance(owner, str) or owner.depth > body.depth or wrap.is_inverse:
        return False
    return content.roles.get(owner) == Role.BODY or wrap.zone.covers(body.shape)


def _around_wraps(frame: PageFrame, wraps: list[Wrap]) -> BaseGeometry:
    columns = _columns(frame)
    cleared = shapely.union_all([wrap.kept_clear(columns) for wrap in wraps])
    if cleared.intersection(frame.shape).area < 1:
        return frame.shape
    area = frame.shape.difference(cleared)
    radius = min(_NARROWEST_MM, frame.width / 2, frame.height / 2) / 2
    usable = area.buffer(-radius, join_style="mitre").buffer(radius, join_style="mitre")
    return surface(usable.intersection(area))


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
