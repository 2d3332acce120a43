"""Articles as older and denser papers set them: text running from column to column under small heads."""

from random import Random

import shapely

from core.samples.draft import Draft, Piece
from core.templates.roles import Role


def draw_running_text(random: Random) -> Draft:
    """One box per column or per paragraph, perhaps starting and ending in mid-column."""
    columns = random.choices(range(1, 8), (40, 25, 13, 8, 6, 5, 3))[0]
    width, gutter = random.uniform(35, 85), random.uniform(0, 6)
    height = min(max(random.lognormvariate(4.6 if columns == 1 else 5.3, 0.8), 14), 620)
    line = min(random.uniform(2.5, 9), height / 5)
    crossheads = random.choice((0, 0, 0.3, 1))
    paragraph = random.choice((1e4, 1e4, height / 2, height / 4 + 20))
    pieces: list[Piece] = []

    def put_heads(roles: list[Role], left: float, right: float, top: float) -> float:
        for role in roles:
            inset = (right - left) * random.choice((0, random.uniform(0, 0.42), random.uniform(0, 0.42)))
            depth = line * random.uniform(0.5, 1.3)
            pieces.append((role, shapely.box(left + inset, top, right - inset, top + depth)))
            top += depth + random.uniform(0, 0.7) * line
        return top

    heads = random.choices(
        [Role.TITLE, Role.SUBTITLE, Role.TAG, Role.LEAD], (5, 5, 1, 1), k=random.choice((0, 0, 1, 2))
    )
    heads = [Role.TITLE] * (random.random() < 0.92) + heads
    banner = random.randint(2, columns) if columns > 1 and random.random() < 0.3 else 1
    start = height * random.uniform(0, 0.9) if columns > banner and random.random() < 0.65 else 0
    under_head = put_heads(heads, 0, banner * (width + gutter) - gutter, start)
    for column in range(columns):
        left, top = column * (width + gutter), under_head if column < banner else 0
        foot = height * (
            random.uniform(0.05, 1) if column == columns - 1 > 0 and random.random() < 0.7 else 1
        )
        while True:
            end = top + paragraph * random.uniform(0.2, 1.8)
            end = end if end < foot - 4 * line else max(foot, top + line)
            role = random.choices((Role.BODY, Role.OTHER, Role.PHOTO), (94, 3, 3))[0]
            pieces.append((role, shapely.box(left, top, left + width, end)))
            if end >= foot:
                break
            crosshead = [random.choice((Role.TITLE, Role.SUBTITLE))] * (random.random() < crossheads)
            top = put_heads(crosshead, left, left + width, end + random.uniform(0, line))
    return Draft.around(pieces, columns)
