"""The methods side by side: figures 6 to 8 of the template paper, and what `keep` trades."""

from typing import Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from core.evaluation.results import Scenario, ScenarioName, Scores, Setting, Stories
from makeready.report.style import LOOKS, panels, percentages, plain_numbers, whole_numbers

Sweep = Literal["by_cap", "by_n"]

_TITLES = {
    "diversity": "Diversity, by the model",
    "tdiou_diversity": "Diversity, by tdIoU",
    "least_distance": "Least distance",
    "ndcg": "nDCG",
    "long_tail_share": "Long-tail share",
}
_ALONG = {"by_cap": ("max_per_cluster", "Most from one cluster"), "by_n": ("n", "Templates in the list")}
_SCENARIOS = {"ODD": "ODD: usage as it is", "ISD": "ISD: usage concentrated"}


def measures(scenarios: dict[ScenarioName, Scenario], sweep: Sweep, figure: Figure) -> None:
    """A row for each scenario, and a column for each measure that the catalogue allows."""
    scores = getattr(scenarios["ODD"], sweep)[0].methods["trs"]
    shown = [measure for measure in _TITLES if getattr(scores, measure)]
    grid = iter(panels(figure, len(scenarios), len(shown), sharex=True, sharey="col"))
    for name, scenario in scenarios.items():
        for measure in shown:
            axes = next(grid)
            _lines(axes, scenario, sweep, measure)
            place = axes.get_subplotspec()
            if place and place.is_first_row():
                axes.set_title(_TITLES[measure], fontsize=9.5)
            if measure == shown[0]:
                axes.set_ylabel(_SCENARIOS[name], fontweight="bold")
            if measure == "long_tail_share":
                axes.set_ylim(-0.04, 1.04)
                percentages(axes.yaxis)
    figure.supxlabel(_ALONG[sweep][1], fontsize=9.5, color=axes.xaxis.label.get_color())
    _legend(figure, axes)


def times(scenarios: dict[ScenarioName, Scenario], figure: Figure) -> None:
    grid = panels(figure, 1, len(scenarios), sharey=True)
    for axes, (name, scenario) in zip(grid, scenarios.items(), strict=True):
        _lines(axes, scenario, "by_n", "milliseconds")
        axes.set(title=_SCENARIOS[name], xlabel=_ALONG["by_n"][1], yscale="log")
        plain_numbers(axes.yaxis)
    grid[0].set_ylabel("Milliseconds")
    _legend(figure, grid[0])


def _lines(axes: Axes, scenario: Scenario, sweep: Sweep, measure: str) -> None:
    settings: list[Setting] = getattr(scenario, sweep)
    along = [getattr(setting, _ALONG[sweep][0]) for setting in settings]
    for method, (label, colour, marker, dashes) in LOOKS.items():
        bands = [getattr(setting.methods[method], measure) for setting in settings]
        low, high = [band.min for band in bands], [band.max for band in bands]
        axes.fill_between(along, low, high, color=colour, alpha=0.15, linewidth=0)
        # Methods often agree. Each is drawn smaller than the one before, so that none hides another.
        size = {"spread": 3.2, "trs": 4.6}.get(method, 6)
        means = [band.mean for band in bands]
        axes.plot(along, means, marker + dashes, color=colour, label=label, ms=size, lw=min(size / 3, 1.5))
    whole_numbers(axes.xaxis)


def _legend(figure: Figure, axes: Axes) -> None:
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=len(LOOKS))


def trade(stories: Stories, figure: Figure) -> None:
    """Likeness against popularity kept, and the share of the catalogue that editors see."""
    curve, seen = panels(figure, 1, 2, width_ratios=(3, 2))
    points = [_point(scores) for scores in stories.spread_by_keep]
    curve.plot(*zip(*points, strict=True), ".-", color=LOOKS["spread"].colour, lw=1, label="spread, by keep")
    for scores, point in zip(stories.spread_by_keep, points, strict=True):
        if scores.keep in (0, 0.5, 0.8, 0.9):
            curve.annotate(f"keep {scores.keep:g}", point, (3, -12), textcoords="offset points", fontsize=8)
    for method, look in LOOKS.items():
        point = _point(stories.methods[method])
        curve.plot(*point, look.marker or "D", color=look.colour, label=look.label, ms=7, mec="white")
    curve.set(title="Familiar against varied", xlabel="Popularity kept (nDCG)", ylabel="Likeness in the list")
    curve.margins(0.07, 0.15)
    curve.legend(loc="upper left", ncols=2)
    curve.locator_params(nbins=6, steps=[1, 2, 5, 10])
    percentages(curve.xaxis)
    percentages(curve.yaxis)

    shares = [stories.catalogue_share_recommended[method].mean for method in LOOKS]
    looks = LOOKS.values()
    bars = seen.barh([look.label for look in looks], shares, 0.6, color=[look.colour for look in looks])
    seen.bar_label(bars, [f"{share:.0%}" for share in shares], padding=4)
    seen.set(title="Share of the catalogue recommended", xlim=(0, 1.2 * max(shares)), xticks=[])
    seen.invert_yaxis()
    seen.grid(False)
    seen.spines["bottom"].set_visible(False)


def _point(scores: Scores) -> tuple[float, float]:
    return scores.ndcg.mean if scores.ndcg else 1.0, 1 - scores.tdiou_diversity.mean
