"""Generated templates. The same count and seed always give the same ones."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from random import Random

from core.errors import InvalidInput
from core.samples.draft import Draft
from core.samples.freeform import draw_freeform
from core.samples.modular import Design, draw
from core.samples.running_text import draw_running_text
from core.samples.untidy import disturb
from core.templates.template import Template, TemplateRecord

_SECTIONS = ("news", "local", "sport", "culture", "business", "opinion")
_UNUSED_SHARE = 0.17
# Table 1 of the template paper: a mean near 780, with 92% under 1,600 and the top in the tens of thousands.
_USAGE_LOG_MEAN, _USAGE_LOG_DEVIATION, _MOST_USES = 4.1, 2.55, 40_000


def generate_templates(count: int, seed: int) -> list[Template]:
    """Distinct layouts of every kind, tidy or not, to train on."""
    random = Random(seed)
    templates: dict[str, Template] = {}
    while len(templates) < count:
        for draft in islice(_untidy_family(random), random.choice((1, 2, 3, 5, 8))):
            # Rounding can flatten a sliver or make an outline touch itself.
            with suppress(InvalidInput):
                template = Template.parse(draft.fields() | {"id": f"generated-{seed}-{len(templates)}"})
                templates.setdefault(template.layout, template)
    return list(templates.values())[:count]


def sample_catalogue(count: int, seed: int) -> list[TemplateRecord]:
    """A modern newspaper's catalogue, like table 1 of the template paper."""
    random = Random(seed)
    records: dict[str, TemplateRecord] = {}
    while len(records) < count:
        sections = random.sample(_SECTIONS, random.choices((0, 1, 2), (75, 17, 8))[0])
        for draft in islice(_family(random, Design.at_random), random.choice((1, 1, 2, 3, 4, 6, 9))):
            facts = {"id": 1001 + len(records), "sections": sections, "usage": _usage(random)}
            record = TemplateRecord.parse(draft.fields() | facts)
            records.setdefault(record.layout, record)
    return list(records.values())[:count]


def _untidy_family(random: Random) -> Iterator[Draft]:
    kind = random.choices(("modular", "running", "freeform"), (45, 25, 30))[0]
    if kind == "modular":
        for draft in _family(random, _any_design):
            yield disturb(draft, random, random.choice((0, 0, 1, 2, 3)))
    else:
        draft = draw_running_text(random) if kind == "running" else draw_freeform(random)
        while True:
            yield disturb(draft, random, random.choice((0, 1, 2, 2, 3, 4)))


def _any_design(random: Random) -> Design:
    """Any newspaper's grid, and more photos than most have."""
    design = Design.at_random(random)
    return replace(
        design,
        height=design.height * random.lognormvariate(0.1, 0.3),
        title_height=design.title_height * random.lognormvariate(0.15, 0.35),
        photos=random.choice((design.photos, design.photos, random.randint(2, 8))),
        subtitle=random.random() < 0.35,
        body_per_column=random.random() < 0.3,
        column_width=random.uniform(30, 62),
        gutter=random.choice((0.2, random.uniform(1, 7), random.uniform(1, 7))),
    )


def _family(random: Random, new_design: Callable[[Random], Design]) -> Iterator[Draft]:
    design = new_design(random)
    while not (draft := draw(design)):
        design = new_design(random)
    yield draft
    while True:
        if draft := draw(design.variant(random)):
            yield draft


def _usage(random: Random) -> int:
    if random.random() < _UNUSED_SHARE:
        return 0
    uses = random.lognormvariate(_USAGE_LOG_MEAN, _USAGE_LOG_DEVIATION)
    return 1 + round(uses / (1 + uses / _MOST_USES))
