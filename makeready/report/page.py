"""The evaluation as one HTML page that needs no other file, host or script."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from matplotlib.figure import Figure

from core.evaluation.metrics import ALIKE
from core.evaluation.results import BOLD_KEEP, Evaluation, Example
from core.fit.settings import Typography
from core.plurals import counted
from core.preview.sheet import Row, render_sheet
from core.templates.template import Template
from makeready.report import catalogue_plots, method_plots
from makeready.report.style import LOOKS, plot
from makeready.report.verdict import verdict


class Exhibit(NamedTuple):
    svg: Markup | None
    missing: str = ""  # the sentence in its place


def render_report(
    evaluation: Evaluation, templates: Sequence[Template], typography: Typography, catalogue: str
) -> str:
    pages = Environment(
        loader=PackageLoader("makeready.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"percent": "{:.0%}".format, "number": "{:,}".format, "decimal": "{:.2f}".format}
    by_id = {template.id: template for template in templates}
    return pages.get_template("report.html").render(
        name=catalogue,
        evaluation=evaluation,
        verdict=verdict(evaluation),
        exhibits=_exhibits(evaluation),
        sheets=[(example, _sheet(example, by_id, typography)) for example in evaluation.examples],
        looks=LOOKS,
        alike=ALIKE,
    )


def _exhibits(evaluation: Evaluation) -> dict[str, Exhibit]:
    census, scenarios, stories = evaluation.catalogue, evaluation.scenarios, evaluation.stories
    unused = "" if any(census.usage) else "no template has been used yet"
    one_cluster = "all the templates fall in one cluster" if len(census.clusters) == 1 else ""
    no_choice = "" if stories and stories.methods else "no story fitted more than five templates"
    rows = 0.8 + 2.1 * len(scenarios)

    def exhibit(
        title: str, height: float, draw: Callable[[Figure], None], least: int, *lacks: str
    ) -> Exhibit:
        too_few = f"it takes {least} or more templates" if census.templates < least else ""
        if lack := next(filter(None, (too_few, *lacks)), ""):
            return Exhibit(None, f"There is no figure of {title}: {lack}.")
        return Exhibit(plot(f"A figure of {title}", height, draw))

    def trade(figure: Figure) -> None:
        assert stories
        method_plots.trade(stories, figure)

    def agreement(figure: Figure) -> None:
        assert evaluation.model
        catalogue_plots.agreement(evaluation.model, figure)

    sweeps = partial(method_plots.measures, scenarios)
    spreading = partial(catalogue_plots.scenarios, scenarios)
    return {
        "trade": exhibit("familiar against varied", 3.5, trade, 6, unused, no_choice),
        "catalogue": exhibit("the catalogue", 2.6, partial(catalogue_plots.catalogue, census), 2),
        "clusters": exhibit("the clusters", 2.6, partial(catalogue_plots.clusters, census), 2, one_cluster),
        "scenarios": exhibit("the two scenarios", 2.9, spreading, 3, unused, one_cluster),
        "by_cap": exhibit("the measures against the cap", rows, partial(sweeps, "by_cap"), 6),
        "by_n": exhibit("the measures against the list's length", rows, partial(sweeps, "by_n"), 4),
        "time": exhibit("the time taken", 3.1, partial(method_plots.times, scenarios), 4),
        "model": exhibit("the model against tdIoU", 3.1, agreement, 3),
    }


def _sheet(example: Example, templates: dict[str, Template], typography: Typography) -> Markup:
    """Methods that give the same list share a row."""
    named = [(LOOKS[method].label, listed) for method, listed in example.lists.items()]
    named.append((f"spread at keep {BOLD_KEEP}", example.bold_spread))
    rows = []
    for listed in {tuple(listed.ids): listed for _, listed in named}.values():
        names = ", ".join(name for name, other in named if other == listed)
        kept = "" if listed.ndcg is None else f", nDCG {listed.ndcg:.0%}"
        items = [
            (templates[id], f"{id}\n{counted(usage, 'use')}, cluster {cluster}")
            for id, usage, cluster in zip(listed.ids, listed.usage, listed.clusters, strict=True)
        ]
        rows.append(Row(f"{names}: {1 - listed.tdiou_diversity:.0%} alike{kept}", items))
    return Markup(render_sheet(rows, typography))  # which escapes every id
