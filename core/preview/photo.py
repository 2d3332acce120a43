"""Duotone stand-ins for photos. They are cut to shape by geometry, as a clip path would need an id."""

import math
from collections.abc import Iterator
from random import Random

import shapely

from core.fit.outline import Outline
from core.preview.svg import area, number

Points = list[tuple[float, float]]  # in the frame's box, from 0 to 1

# Light, sky, distance and foreground.
_DUOTONES = (
    ("#f4f1e8", "#c9d7df", "#8ba5b6", "#48657b"),
    ("#fbf3e2", "#e6d5bb", "#bfa07c", "#7f6348"),
    ("#f3f3e6", "#cfdbd2", "#93ada0", "#526f65"),
)


def photo(frame: Outline, random: Random, tone: int) -> str:
    light, sky, far, near = _DUOTONES[tone % len(_DUOTONES)]
    shape = None if frame.is_rectangle else frame.element.shape
    side = min(frame.width, frame.height)

    def layer(points: Points, colour: str) -> str:
        placed = [(frame.left + x * frame.width, frame.top + y * frame.height) for x, y in points]
        return _cut(shapely.Polygon(placed), shape, colour) if shape else area([placed], f'fill="{colour}"')

    def disc(x: float, y: float, radius: float, colour: str) -> str:
        x, y = frame.left + x * frame.width, frame.top + y * frame.height
        if shape and not shape.contains(circle := shapely.Point(x, y).buffer(radius, quad_segs=8)):
            return _cut(circle, shape, colour)
        return f'<circle cx="{number(x)}" cy="{number(y)}" r="{number(radius)}" fill="{colour}"/>'

    parts = [area(frame.element.rings, f'fill="{sky}"')]
    if 0.55 < frame.width / frame.height < 1.05:
        head = 0.2 * side
        neck = 0.4 + 1.12 * head / frame.height
        parts += [layer(_shoulders(neck), near), disc(0.5, 0.4, head, far)]
    else:
        skyline = _roofs if random.random() < 0.35 else _hills
        steps = min(max(round(3 * frame.width / frame.height), 3), 12)
        parts += [
            disc(random.choice((0.24, 0.7, 0.78)), 0.27, 0.1 * side, light),
            layer([*skyline(random, steps, 0.42, 0.66), (1, 1), (0, 1)], far),
            layer([*skyline(random, steps - 1, 0.64, 0.86), (1, 1), (0, 1)], near),
        ]
    return "".join(parts)


def _hills(random: Random, steps: int, high: float, low: float) -> Iterator[tuple[float, float]]:
    third, up = (low - high) / 3, random.randint(0, 1)
    for step in range(steps + 1):
        x = (step + random.uniform(-0.3, 0.3) * (0 < step < steps)) / steps
        yield x, random.uniform(high, high + third) if step % 2 == up else random.uniform(low - third, low)


def _roofs(random: Random, steps: int, high: float, low: float) -> Iterator[tuple[float, float]]:
    count = 2 * steps + 1
    for step in range(count):
        y = random.uniform(high, low)
        yield step / count, y
        yield (step + 1) / count, y


def _shoulders(top: float) -> Points:
    angles = [math.pi * step / 16 for step in range(17)]
    return [(0.5 - 0.4 * math.cos(a), 1 - (1 - top) * abs(math.sin(a)) ** 0.6) for a in angles]


def _cut(piece: shapely.Polygon, shape: shapely.Polygon, colour: str) -> str:
    parts = shapely.get_parts(shapely.intersection(shapely.make_valid(piece), shape))
    rings = [shapely.get_coordinates(ring)[:-1].tolist() for ring in shapely.get_rings(parts)]
    return area(rings, f'fill="{colour}"')
