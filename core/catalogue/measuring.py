"""Taking a template's profile, once, when it is published."""

from collections import Counter

from core.catalogue.profiles import Profile
from core.fit.measuring import columns_of, measure
from core.fit.settings import Typography
from core.templates.roles import Role
from core.templates.template import Template


def profile(template: Template, typography: Typography, revision: str = "") -> Profile:
    counts = Counter(element.role for element in template.elements)
    return Profile(
        id=template.id,
        revision=revision,
        layout=template.layout,
        width=template.width,
        height=template.height,
        columns=columns_of(template, typography),
        sections=template.sections,
        counts=tuple(counts[role] for role in Role),
        capacity=measure(template, typography),
    )
