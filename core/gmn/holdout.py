"""Which of a catalogue's templates train a model, and which judge it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.gmn.augmentation import without_photos
from core.templates.template import Template

_ONE_IN = 5
# Templates, and elements in all: a larger catalogue is sampled, so time and memory are bounded.
_MOST_TRAINING, _MOST_HELD_OUT = (5_000, 50_000), (1_000, 12_000)
_VARIANT_ELEMENTS = 60_000


@dataclass(frozen=True)
class Split:
    training: list[Template]
    held_out: list[Template]


def is_held_out(layout: str) -> bool:
    """By the layout's digest alone, so a template keeps its side whatever its id and its catalogue."""
    return int(layout, 16) % _ONE_IN == 0


def split(templates: Sequence[Template]) -> Split:
    """Each distinct layout once, in the order of the digests."""
    by_layout = {template.layout: template for template in templates}
    sides: tuple[list[Template], list[Template]] = [], []
    for layout in sorted(by_layout):
        sides[is_held_out(layout)].append(by_layout[layout])
    return Split(_first(sides[0], *_MOST_TRAINING), _first(sides[1], *_MOST_HELD_OUT))


def augmented(training: Sequence[Template]) -> list[Template]:
    """Each template and its variants, but for any layout that would be held out if it were in a catalogue."""
    limit = max(1, _VARIANT_ELEMENTS // sum(len(template.elements) for template in training))
    families = ([template, *without_photos(template, limit)] for template in training)
    return [template for family in families for template in family if not is_held_out(template.layout)]


def _first(templates: list[Template], count: int, elements: int) -> list[Template]:
    fitting = np.cumsum([len(template.elements) for template in templates]) <= elements
    return templates[: min(count, int(fitting.sum()))]
