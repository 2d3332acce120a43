"""A template's capacity, from its polygons and the newspaper's type."""

import math

from core.fit.capacity import Capacity, PhotoFrame, Room
from core.fit.captions import captions_by_photo
from core.fit.outline import Outline
from core.fit.settings import Typography
from core.fit.typesetting import set_lines
from core.templates.roles import Role
from core.templates.template import Template

_TEXTS = {Role.TITLE, Role.SUBTITLE, Role.LEAD, Role.QUOTE, Role.BODY}


def columns_of(template: Template, typography: Typography) -> int:
    return template.columns or typography.columns_in(template.width)


def measure(template: Template, typography: Typography) -> Capacity:
    outlines = [Outline(element) for element in template.elements]
    frames: dict[Role, list[int]] = {}
    for index, element in enumerate(template.elements):
        frames.setdefault(element.role, []).append(index)

    def room(indices: list[int]) -> Room:
        lines = estimated = stated = estimate_of_stated = 0
        for index in indices:
            _, char_width, blocks = set_lines(template, outlines, index, typography)
            length = sum((block.right - block.left) * block.lines for block in blocks)
            estimate = math.ceil(length * typography.line_fill / char_width)
            lines += sum({(block.column, block.top): block.lines for block in blocks}.values())
            if (chars := template.elements[index].chars) is None:
                estimated += estimate
            elif chars:
                stated += chars
                estimate_of_stated += estimate
        return Room(max(lines, 1), estimated, stated, estimate_of_stated)

    photos = []
    for index, captions in captions_by_photo(outlines).items():
        width, height = (
            max(round(side, 2), 0.01) for side in (outlines[index].width, outlines[index].height)
        )
        photos.append(PhotoFrame(index, width, height, room(captions) if captions else None))
    texts = {role.value: room(indices) for role, indices in frames.items() if role in _TEXTS}
    return Capacity(texts=texts, photos=tuple(photos))
