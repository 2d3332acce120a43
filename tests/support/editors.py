"""A catalogue with a history of editors' uses."""

import time
from functools import partial

import numpy as np

from core.samples.editors import EditorsConfig, simulate_uses
from core.templates.template import TemplateRecord
from core.usage.use import Use
from infra.catalogue.catalogue import open_catalogue
from tasks.usage import with_uses
from tests.support.catalogues import add, sample


def simulate_editors(habit):
    """Eighty templates and the uses of six editors, whose names it returns."""
    records = [TemplateRecord.parse(template | {"usage": None}) for template in sample(80)]
    add([record.as_json() for record in records])
    config = EditorsConfig(editors=6, uses=1500, habit=habit)
    names, uses = simulate_uses(records, np.array([t["usage"] for t in sample(80)]), config)
    names = [f"editor-name-{number}" for number in range(len(names))]
    start = time.time() - uses.times.max()
    made = [
        Use(event_id=number, editor=names[editor], template=records[template].id, at=start + at)
        for number, (editor, template, at) in enumerate(
            zip(*(column.tolist() for column in uses), strict=True)
        )
    ]
    catalogue = open_catalogue("default")
    catalogue.update(partial(with_uses, catalogue, made))
    return names
