"""Text in a preview: real letters for display type, grey lines for running text."""

from collections.abc import Iterator
from random import Random

from core.fit.outline import Outline
from core.fit.typesetting import Typeset
from core.preview.dummy_copy import TAGS, Phrases
from core.preview.svg import ACCENT, SANS, number, rule

_LARGEST_TYPE = 1.02  # of the line pitch
_LIGHT_WIDTH = 0.96  # of Times Italic against Times Bold
_MOST_DISPLAY_LINES = 40


def _lines(typeset: Typeset) -> Iterator[tuple[float, float, float]]:
    """The left end, middle height and length of each line, in reading order."""
    for _, top, left, right, count in typeset.blocks:
        for line in range(count):
            yield left, top + (line + 0.5) * typeset.pitch, right - left


def display_type(typeset: Typeset, phrases: Phrases, seed: int, colour: str, *, bold: bool) -> str:
    slots = list(_lines(typeset))[:_MOST_DISPLAY_LINES]
    if not slots:
        return ""
    size = typeset.pitch * (0.94 if bold else 0.86)
    narrowing = 1.0 if bold else _LIGHT_WIDTH
    lines, scale = phrases.fill([length / size / narrowing for _, _, length in slots], seed)
    size = min(size * scale, typeset.pitch * _LARGEST_TYPE)
    # `textLength` holds the line to its frame where a wider face stands in for Times.
    texts = "".join(
        f'<text x="{number(x)}" y="{number(y + 0.25 * size)}" lengthAdjust="spacingAndGlyphs" '
        f'textLength="{number(width * size * narrowing)}">{words}</text>'
        for (words, width), (x, y, _) in zip(lines, slots, strict=False)
    )
    face = 'font-weight="700"' if bold else 'font-style="italic"'
    return f'<g font-size="{size:.2f}" {face} fill="{colour}">{texts}</g>'


def running_text(typeset: Typeset, random: Random, colour: str, weight: float, *, paragraphs: bool) -> str:
    """One stroke a line, `weight` of the pitch thick. Tenths of a millimetre keep the path short."""
    lines = list(_lines(typeset))
    moves, pen_x, pen_y = [], 0, 0
    left_in_paragraph, indent = random.randint(4, 9), 0.0
    for place, (x, y, length) in enumerate(lines, 1):
        x, length, indent = x + indent, length - indent, 0.0
        left_in_paragraph -= 1
        if place == len(lines):
            length *= random.uniform(0.55, 0.85)
        elif paragraphs and left_in_paragraph <= 0 and place < len(lines) - 1:
            length *= random.uniform(0.3, 0.8)
            left_in_paragraph, indent = random.randint(4, 10), min(typeset.pitch, lines[place][2] / 4)
        start, level, run = int(10 * x + 0.5), int(10 * y + 0.5), int(10 * length + 0.5)
        moves.append(f"m{start - pen_x} {level - pen_y}h{run}")
        pen_x, pen_y = start + run, level
    if not moves:
        return ""
    return (
        f'<path d="{"".join(moves)}" transform="scale(.1)" fill="none" stroke="{colour}" '
        f'stroke-width="{number(10 * weight * typeset.pitch)}"/>'
    )


def tag(frame: Outline, seed: int) -> str:
    """A section's name in capitals, with a rule to the end of the frame."""
    name = TAGS[seed % len(TAGS)]
    size = min(0.8 * frame.height, 3.6, frame.width / (0.75 * len(name)))
    end, middle = frame.left + 0.75 * len(name) * size + 1, frame.top + frame.height / 2
    return (
        f'<text x="{number(frame.left)}" y="{number(middle + 0.36 * size)}" font-family="{SANS}" '
        f'font-size="{size:.2f}" font-weight="700" fill="{ACCENT}">{name}</text>'
    ) + (rule(end, middle, frame.right - end, ACCENT, 0.25) if frame.right - end > 3 else "")
