"""One template as a small piece of newspaper, to scale."""

from random import Random
from zlib import crc32

from core.fit.outline import Outline
from core.fit.settings import Typography
from core.fit.typesetting import is_background, set_lines
from core.preview import dummy_copy, text
from core.preview.photo import photo
from core.preview.svg import ACCENT, FAINT, GREY, INK, PAPER, SANS, area, document, number
from core.templates.roles import Role
from core.templates.template import Template

DEFAULT_TYPOGRAPHY = Typography()

_PICTURES = (Role.OTHER, Role.PHOTO)
_LABEL_COLOURS = {
    Role.TITLE: "#c62828",
    Role.SUBTITLE: "#c75b00",
    Role.PHOTO: "#1565c0",
    Role.CAPTION: "#00796b",
    Role.LEAD: "#6a1b9a",
    Role.QUOTE: "#ad1457",
    Role.TAG: "#7a6a00",
    Role.BODY: "#2e7d32",
    Role.OTHER: "#546e7a",
}


def render_template(
    template: Template, typography: Typography = DEFAULT_TYPOGRAPHY, *, labels: bool = False
) -> str:
    """A standalone SVG in millimetres. With no ids, styles or scripts, any number can share a page."""
    size = f'width="{template.width:g}mm" height="{template.height:g}mm"'
    content = draw(template, typography, labels=labels)
    return document(template.width, template.height, size, f"Template {template.id}", content)


def draw(template: Template, typography: Typography, *, labels: bool) -> str:
    seed = crc32(template.id.encode())
    random = Random(seed)
    outlines = [Outline(element) for element in template.elements]
    parts = [f'<rect width="{template.width:g}" height="{template.height:g}" fill="{PAPER}"/>']
    # Elements come in no particular order, so the large go under the small and text goes on top.
    pictures = sorted((o for o in outlines if o.element.role in _PICTURES), key=lambda o: -o.width * o.height)
    for place, frame in enumerate(pictures):
        is_photo = frame.element.role is Role.PHOTO
        parts.append(photo(frame, random, seed + place) if is_photo else _shape(frame, f'fill="{FAINT}"'))
    photos = [frame for frame in pictures if frame.element.role is Role.PHOTO]
    for index, frame in enumerate(outlines):
        if frame.element.role not in _PICTURES:
            if any(_lies_on(frame, under) for under in photos):
                parts.append(_shape(frame, f'fill="{PAPER}" fill-opacity=".88"'))
            parts.append(_text(template, outlines, index, typography, random))
    if labels:
        parts += [_label(frame) for frame in outlines]
    return "".join(parts)


def _text(
    template: Template, outlines: list[Outline], index: int, typography: Typography, random: Random
) -> str:
    role, seed = outlines[index].element.role, random.getrandbits(32)
    if role is Role.TAG:
        return text.tag(outlines[index], seed)
    typeset = set_lines(template, outlines, index, typography)
    match role:
        case Role.TITLE:
            return text.display_type(typeset, dummy_copy.HEADLINES, seed, INK, bold=True)
        case Role.SUBTITLE:
            return text.display_type(typeset, dummy_copy.SUBTITLES, seed, "#4d4a46", bold=False)
        case Role.QUOTE:
            return text.display_type(typeset, dummy_copy.QUOTES, seed, ACCENT, bold=False)
        case Role.LEAD:
            return text.running_text(typeset, random, "#57534e", 0.42, paragraphs=False)
        case Role.CAPTION:
            return text.running_text(typeset, random, "#6f8797", 0.3, paragraphs=False)
        case _:
            return text.running_text(typeset, random, GREY, 0.36, paragraphs=True)


def _lies_on(frame: Outline, under: Outline) -> bool:
    return is_background(under, frame) if frame.element.role is Role.BODY else min(frame.overlap(under)) > 1


def _shape(frame: Outline, paint: str) -> str:
    return area(frame.element.rings, paint)


def _label(frame: Outline) -> str:
    role = frame.element.role
    colour, size = _LABEL_COLOURS[role], 3.2
    width = (0.56 * len(role) + 0.8) * size
    # In the lowest right corner: frames that overlap mostly share their top left one.
    x, y = max(frame.element.polygon, key=lambda point: point[0] + point[1])
    x, y = max(x - width, 0), max(y - 1.3 * size, 0)
    return (
        _shape(frame, f'fill="{colour}" fill-opacity=".06" stroke="{colour}" stroke-width=".4"')
        + f'<rect x="{number(x)}" y="{number(y)}" width="{number(width)}" height="{number(1.3 * size)}" '
        f'fill="{colour}"/><text x="{number(x + width / 2)}" y="{number(y + 0.95 * size)}" '
        f'font-family="{SANS}" font-size="{size}" text-anchor="middle" fill="#fff">{role}</text>'
    )
