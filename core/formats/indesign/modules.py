"""A page cut into modules: news pages are mostly rectangles, parted by white space from edge to edge."""

from collections.abc import Iterator
from typing import NamedTuple

import shapely

from core.formats.indesign.flow import Piece
from core.formats.indesign.frames import PageFrame
from core.templates.roles import Role

_ACROSS, _DOWN = 0, 1
_SLACK_MM = 1  # frames that are meant to touch may overlap by this much
_RULE_WORTH_MM = 10  # a rule parts stories as surely as this much more white space
_MAY_OPEN = {Role.TAG, Role.TITLE, Role.PHOTO}


class _Block(NamedTuple):
    bounds: list[float]
    pieces: list[Piece]


def modules(units: list[list[Piece]], rules: list[PageFrame]) -> Iterator[list[Piece]]:
    """Cuts wherever both sides keep a title and a body, surest cut first, and never through a unit."""
    lines = [rule.shape.bounds for rule in rules]
    regions = [[_Block(shapely.total_bounds([p.shape for p in unit]).tolist(), unit) for unit in units]]
    while regions:
        region = regions.pop()
        cuts = (cut for axis in (_DOWN, _ACROSS) for cut in _cuts(region, axis, lines))
        if best := max(cuts, key=lambda cut: cut[0], default=None):
            regions += best[1:]
        else:
            yield [piece for block in region for piece in block.pieces]


def _cuts(
    region: list[_Block], axis: int, lines: list[tuple[float, float, float, float]]
) -> Iterator[tuple[float, list[_Block], list[_Block]]]:
    blocks = sorted(region, key=lambda block: block.bounds[axis])
    holding = [
        [index for index, block in enumerate(blocks) if any(piece.role == role for piece in block.pieces)]
        for role in (Role.TITLE, Role.BODY)
    ]
    if not all(holding):
        return
    first, last = max(indices[0] for indices in holding) + 1, min(indices[-1] for indices in holding)
    along = 1 - axis
    low, high = min(b.bounds[along] for b in blocks), max(b.bounds[along + 2] for b in blocks)
    end = max(block.bounds[axis + 2] for block in blocks[:first])
    for index in range(first, last + 1):
        start = blocks[index].bounds[axis]
        if start > end - _SLACK_MM:
            is_ruled = any(
                end - _SLACK_MM <= line[axis] <= line[axis + 2] <= start + _SLACK_MM
                and min(line[along + 2], high) - max(line[along], low) > 0.8 * (high - low)
                for line in lines
            )
            opening = _opening_roles(blocks[index:], start) if axis == _DOWN else {Role.TITLE}
            if opening <= _MAY_OPEN:
                # Between equal gaps, a photo more often opens a story than closes one.
                sureness = start - end + _RULE_WORTH_MM * is_ruled + 0.5 * (Role.PHOTO in opening)
                yield sureness, blocks[:index], blocks[index:]
        end = max(end, blocks[index].bounds[axis + 2])


def _opening_roles(blocks: list[_Block], top: float) -> set[Role]:
    level = top + _SLACK_MM
    reaching = (piece for block in blocks if block.bounds[1] <= level for piece in block.pieces)
    roles = {piece.role for piece in reaching if piece.shape.bounds[1] <= level}
    return roles - {Role.BODY} if Role.TITLE in roles else roles  # a text may start level with its title
