"""Simulated editors, whose habits are in what a page shows and not in any model's encoding of it."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from core.arrays import Floats
from core.taste.uses import Uses
from core.templates.roles import Role
from core.templates.template import Template
from core.values import Value

_START = 1_740_960_000.0  # 3 March 2025


class EditorsConfig(Value):
    editors: Annotated[int, Field(ge=1, le=10_000)] = 30
    uses: Annotated[int, Field(ge=1, le=10**7)] = 6000
    days: Annotated[float, Field(gt=0)] = 60
    habit: Annotated[float, Field(ge=0, le=100)] = 2.0  # at 0, everyone follows the paper's usage
    seed: Annotated[int, Field(ge=0)] = 0


def simulate_uses(
    templates: Sequence[Template], baseline: NDArray[Any], config: EditorsConfig
) -> tuple[list[str], Uses]:
    """Each editor has an ideal page, and chooses by usage times nearness to it. Returns names and uses."""
    rng, traits = np.random.default_rng(config.seed), _traits(templates)
    activity = np.exp(rng.normal(0, 0.7, config.editors))
    editors = rng.choice(config.editors, config.uses, p=activity / activity.sum())
    used = np.empty(config.uses, np.intp)
    for editor, ideal in enumerate(traits[rng.integers(len(traits), size=config.editors)]):
        appeal = (baseline + 1) * np.exp(-config.habit * np.square(traits - ideal).mean(1))
        theirs = editors == editor
        used[theirs] = rng.choice(len(traits), np.count_nonzero(theirs), p=appeal / appeal.sum())
    times = _START + np.sort(rng.uniform(0, config.days * 86400, config.uses))
    return [f"e{number}" for number in range(1, config.editors + 1)], Uses(editors, used, times)


def _traits(templates: Sequence[Template]) -> Floats:
    """Size, photos, the title's share of the area, and a quote or none; each with a spread of one."""
    rows = []
    for template in templates:
        areas = {role: [each.shape.area for each in template.elements if each.role == role] for role in Role}
        shares = [sum(areas[role]) / (template.width * template.height) for role in (Role.PHOTO, Role.TITLE)]
        rows.append(
            [template.width, template.height, len(areas[Role.PHOTO]), len(areas[Role.QUOTE]), *shares]
        )
    traits = np.array(rows)
    standard: Floats = (traits - traits.mean(0)) / traits.std(0).clip(1e-9)
    return standard
