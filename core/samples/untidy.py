"""What hands, scanners and exports do to a tidy layout."""

import math
from collections.abc import Callable
from dataclasses import replace
from random import Random

import numpy as np
import shapely
from shapely import Polygon, affinity

from core.samples.draft import Draft, Piece, surfaces
from core.templates.roles import Role

_HEADS = (Role.TITLE, Role.SUBTITLE, Role.TAG, Role.LEAD, Role.CAPTION)
_LEAST_COVERED = 0.2


def disturb(draft: Draft, random: Random, changes: int) -> Draft:
    for change in random.choices(list(_CHANGES), list(_CHANGES.values()), k=changes):
        changed = change(draft, random)
        frame = shapely.box(0, 0, changed.width, changed.height)
        pieces = [
            (role, part)
            for role, shape in changed.pieces
            for part in ([shape] if frame.covers(shape) else surfaces(frame & shapely.make_valid(shape)))
        ]
        if sum(shape.area for _, shape in pieces) >= _LEAST_COVERED * frame.area:
            draft = replace(changed, pieces=tuple(pieces))
    return draft


def _each(draft: Draft, reshape: Callable[[Role, Polygon], Polygon]) -> Draft:
    return replace(draft, pieces=tuple((role, reshape(role, shape)) for role, shape in draft.pieces))


def _but_one(draft: Draft, random: Random) -> tuple[Piece, tuple[Piece, ...]]:
    index = random.randrange(len(draft.pieces))
    return draft.pieces[index], draft.pieces[:index] + draft.pieces[index + 1 :]


def _resize(draft: Draft, random: Random) -> Draft:
    spread = random.choice((0.08, 0.2, 0.5))
    scale = np.array([random.lognormvariate(0, spread), random.lognormvariate(0, spread)])
    scaled = _each(draft, lambda _, shape: shapely.transform(shape, lambda points: points * scale))
    return replace(scaled, width=draft.width * scale[0], height=draft.height * scale[1])


def _shift_rules(draft: Draft, random: Random) -> Draft:
    """Give one side of a line more room, and the other less."""
    axis, line = random.randrange(2), random.uniform(0.1, 0.9)
    side, moved = (draft.width, draft.height)[axis], min(max(random.gauss(line, 0.12), 0.05), 0.95)

    def shift(points: np.ndarray) -> np.ndarray:
        points[:, axis] = np.interp(points[:, axis], (0, line * side, side), (0, moved * side, side))
        return points

    shifted = _each(draft, lambda _, shape: shapely.transform(shape, shift))
    return shifted if all(shape.is_valid for _, shape in shifted.pieces) else draft


def _mirror(draft: Draft, random: Random) -> Draft:
    x, y = (-1, 1) if random.random() < 0.8 else (1, -1)
    return _each(
        draft, lambda _, shape: affinity.scale(shape, x, y, origin=(draft.width / 2, draft.height / 2))
    )


def _misalign(draft: Draft, random: Random) -> Draft:
    """Gaps and overlaps."""
    slip = random.choice((0.004, 0.015, 0.04)) * math.sqrt(draft.width * draft.height)

    def nudge(_: Role, shape: Polygon) -> Polygon:
        scaled = affinity.scale(shape, random.uniform(0.9, 1.05), random.uniform(0.88, 1.08))
        return affinity.translate(scaled, random.gauss(0, slip), random.gauss(0, slip))

    return _each(draft, nudge)


def _narrow_heads(draft: Draft, random: Random) -> Draft:
    centred = random.random() < 0.7

    def narrow(role: Role, shape: Polygon) -> Polygon:
        if role not in _HEADS or random.random() < 0.3:
            return shape
        return affinity.scale(shape, random.uniform(0.2, 1), origin="center" if centred else shape.bounds[:2])

    return _each(draft, narrow)


def _leave_margins(draft: Draft, random: Random) -> Draft:
    origin = (draft.width * random.random(), draft.height * random.random())
    x, y = random.uniform(0.7, 1), random.uniform(0.6, 1)
    return _each(draft, lambda _, shape: affinity.scale(shape, x, y, origin=origin))


def _drop(draft: Draft, random: Random) -> Draft:
    (role, _), rest = _but_one(draft, random)
    return replace(
        draft, pieces=rest if random.random() < 0.7 else tuple(p for p in rest if p[0] is not role)
    )


def _relabel(draft: Draft, random: Random) -> Draft:
    (_, shape), rest = _but_one(draft, random)
    return replace(draft, pieces=(*rest, (random.choice(list(Role)), shape)))


def _split(draft: Draft, random: Random) -> Draft:
    (role, shape), rest = _but_one(draft, random)
    left, top, right, foot = shape.bounds
    count, gap = random.randint(2, 4), random.uniform(0.3, 3)
    if random.random() < 0.5:
        cuts = [shapely.box(x, top, x + gap, foot) for x in np.linspace(left, right, count + 1)[1:-1]]
    else:
        cuts = [shapely.box(left, y, right, y + gap) for y in np.linspace(top, foot, count + 1)[1:-1]]
    return replace(
        draft, pieces=(*rest, *((role, part) for part in surfaces(shape - shapely.union_all(cuts))))
    )


def _inset(draft: Draft, random: Random) -> Draft:
    """A quote, a box or a cut-out in the midst of the text."""
    x, y = draft.width * random.uniform(0, 0.7), draft.height * random.uniform(0.1, 0.75)
    box = shapely.box(
        x, y, x + draft.width * random.uniform(0.15, 0.5), y + draft.height * random.uniform(0.06, 0.4)
    )
    role = random.choice((Role.PHOTO, Role.PHOTO, Role.QUOTE, Role.OTHER, Role.SUBTITLE))
    return _run_around(draft, (role, _odd_shape(box, random) if random.random() < 0.4 else box))


def _reshape(draft: Draft, random: Random) -> Draft:
    (role, shape), rest = _but_one(draft, random)
    return _run_around(replace(draft, pieces=rest), (role, _odd_shape(shape, random)))


def _odd_shape(shape: Polygon, random: Random) -> Polygon:
    """Round, many-sided or slanted, in about the same place."""
    if random.random() < 0.3:
        return affinity.skew(shape, random.uniform(-15, 15), random.uniform(-8, 8))
    left, top, right, foot = shape.bounds
    angles = (
        np.linspace(0, 2 * math.pi, random.choice((3, 4, 5, 6, 12, 20)), endpoint=False) + random.random()
    )
    unit = (np.column_stack([np.cos(angles), np.sin(angles)]) + 1) / 2
    return Polygon(unit * (right - left, foot - top) + (left, top))


def _run_around(draft: Draft, piece: Piece) -> Draft:
    room = piece[1].buffer(1.5, join_style="mitre")
    pieces = [
        (role, part)
        for role, shape in draft.pieces
        for part in (surfaces(shape - room, 20) if role is Role.BODY else [shape])
    ]
    return replace(draft, pieces=(*pieces, piece))


_CHANGES: dict[Callable[[Draft, Random], Draft], float] = {
    _resize: 6,
    _shift_rules: 4,
    _mirror: 1.5,
    _misalign: 2,
    _narrow_heads: 2,
    _leave_margins: 0.5,
    _drop: 2,
    _relabel: 1,
    _split: 1.2,
    _inset: 1.5,
    _reshape: 1,
}
