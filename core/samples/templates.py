"""Generated templates. The same count and seed always give the same ones."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from core.samples.draft import Draft
from core.samples.modular import Design, draw
from core.templates.template import Template, TemplateRecord

_SECTIONS = ("news", "local", "sport", "culture", "business", "opinion")
_UNUSED_SHARE = 0.17
# Table 1 of the template paper: a mean near 780, with 92% under 1,600 and the top in the tens of thousands.
_USAGE_LOG_MEAN, _USAGE_LOG_DEVIATION, _MOST_USES = 4.6, 2.2, 40_000


def generate_templates(count: int, seed: int) -> list[Template]:
    """Distinct layouts of every kind, tidy or not, to train on."""
    return [record.template for record in sample_catalogue(count, seed)]


def sample_catalogue(count: int, seed: int) -> list[TemplateRecord]:
    """A modern newspaper's catalogue, like table 1 of the template paper."""
    random = Random(seed)
    records: dict[str, TemplateRecord] = {}
    while len(records) < count:
        sections = random.sample(_SECTIONS, random.choices((0, 1, 2), (75, 17, 8))[0])
        for draft in islice(_family(random), random.choice((1, 1, 2, 3, 4, 6, 9))):
            facts = {"id": 1001 + len(records), "sections": sections, "usage": _usage(random)}
            record = TemplateRecord.parse(draft.fields() | facts)
            records.setdefault(record.layout, record)
    return list(records.values())[:count]


def _family(random: Random) -> Iterator[Draft]:
    design = Design.at_random(random)
    while not (draft := draw(design)):
        design = Design.at_random(random)
    yield draft
    while True:
        if draft := draw(design.variant(random)):
            yield draft


def _usage(random: Random) -> int:
    if random.random() < _UNUSED_SHARE:
        return 0
    uses = random.lognormvariate(_USAGE_LOG_MEAN, _USAGE_LOG_DEVIATION)
    return 1 + round(uses / (1 + uses / _MOST_USES))
