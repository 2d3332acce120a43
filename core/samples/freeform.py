"""Layouts off the column grid: a frame cut again and again, or elements scattered over it."""

import math
from itertools import pairwise
from random import Random

import shapely

from core.samples.draft import Draft, Piece, surfaces
from core.templates.roles import Role

# In the order of `Role`.
_USUAL_MIX = (2, 1, 5, 2, 1, 0.7, 0.5, 4, 0.7)


def draw_freeform(random: Random) -> Draft:
    """From a tiny brief to a double spread, in any proportions."""
    side, stretch = math.exp(random.uniform(3.5, 6.1)), random.lognormvariate(0, 0.42)
    width, height = max(side * stretch, 12), max(side / stretch, 12)
    mix = [share * random.expovariate(1) ** 1.5 for share in _USUAL_MIX]
    count = round(math.exp(random.uniform(0.3, 2.9 if random.random() < 0.97 else 3.8)))
    gap = random.uniform(0, 0.03) * min(width, height)
    pieces: list[Piece] = []
    if headed := random.random() < 0.7:
        depth = height * random.uniform(0.04, 0.3)
        pieces.append((Role.TITLE, shapely.box(0, 0, width, depth)))
    field = shapely.box(0, depth + gap if headed else 0, width, height)
    scattered = random.random() < 0.35
    boxes = [_anywhere(field, random) for _ in range(count)] if scattered else _cut(field, count, gap, random)
    captioned = random.choice((0, 0.5, 1))
    for role, box in zip(random.choices(list(Role), mix, k=count), boxes, strict=False):
        left, top, right, foot = box.bounds
        if role is Role.PHOTO and random.random() < captioned:
            rule = foot - (foot - top) * random.uniform(0.06, 0.2)
            pieces += [
                (role, shapely.box(left, top, right, rule)),
                (Role.CAPTION, shapely.box(left, rule, right, foot)),
            ]
        else:
            pieces.append((role, box))
    if scattered or random.random() < 0.4:
        # The text takes whatever room the others leave.
        pieces = [
            (role, shape)
            for role, shape in pieces
            if role is not Role.BODY and (scattered or role is Role.TITLE or random.random() < 0.6)
        ]
        taken = shapely.union_all([shape.buffer(gap + 0.2, join_style="mitre") for _, shape in pieces])
        pieces += [(Role.BODY, part) for part in surfaces(field.difference(taken), field.area / 50)]
    return Draft(width, height, tuple(pieces))


def _cut(field: shapely.Polygon, count: int, gap: float, random: Random) -> list[shapely.Polygon]:
    boxes = [field]
    while len(boxes) < count:
        box = boxes.pop(random.choices(range(len(boxes)), [box.area for box in boxes])[0])
        left, top, right, foot = box.bounds
        parts = random.choice((2, 2, 2, 3, 4))
        cuts = (
            [k / parts for k in range(parts + 1)]
            if random.random() < 0.5
            else [0, random.uniform(0.15, 0.85), 1]
        )
        across = random.random() < (right - left) / (right - left + foot - top)
        start, length = (left, right - left + gap) if across else (top, foot - top + gap)
        for begin, end in pairwise(cuts):
            low, high = start + begin * length, start + end * length - gap
            boxes.append(shapely.box(low, top, high, foot) if across else shapely.box(left, low, right, high))
    return boxes


def _anywhere(field: shapely.Polygon, random: Random) -> shapely.Polygon:
    left, top, right, foot = field.bounds
    width, height = (right - left) * random.uniform(0.1, 0.7), (foot - top) * random.uniform(0.05, 0.6)
    x, y = (
        random.choice((low, high, random.uniform(low, high)))
        for low, high in ((left, right - width), (top, foot - height))
    )
    return shapely.box(x, y, x + width, y + height)
