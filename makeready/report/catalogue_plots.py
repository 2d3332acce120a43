"""What the catalogue is like: figures 3 to 5 of the template paper, and the model's accuracy."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from core.evaluation.results import Accuracy, Census, Scenario, ScenarioName
from core.preview.svg import ACCENT
from makeready.report.style import BLUE, MUTED, SLATE, panels, plain_numbers, whole_numbers

_NEAR_THE_TOP = 20


def catalogue(census: Census, figure: Figure) -> None:
    used = any(census.usage)
    columns, photos, shapes, *usage = panels(figure, 1, 4 if used else 3)
    for axes, title, counts in (
        (columns, "Columns", census.by_columns),
        (photos, "Photos", census.by_photos),
    ):
        axes.bar(list(counts), list(counts.values()), color=SLATE)
        axes.set(title=title, xlim=(min(counts) - 0.7, max(*counts, min(counts) + 3) + 0.7))
        whole_numbers(axes.xaxis, axes.yaxis)
    columns.set_ylabel("Templates")

    doublings = np.log2(census.aspect_ratios)
    reach = int(max(1, np.ceil(np.abs(doublings).max())))
    shapes.hist(doublings, np.linspace(-reach, reach, 20).tolist(), color=SLATE, rwidth=0.85)
    ticks = [-((reach + 1) // 2), 0, (reach + 1) // 2]
    shapes.set_xticks(ticks, [f"{2 ** max(tick, 0)}:{2 ** max(-tick, 0)}" for tick in ticks])
    shapes.set(title="Shape", xlabel="Width to height")
    whole_numbers(shapes.yaxis)
    if used:
        _usage(census, usage[0])


def _usage(census: Census, axes: Axes) -> None:
    edges = np.arange(census.templates + 1) + 0.5
    axes.stairs(census.usage, edges, fill=True, color=SLATE)
    axes.stairs(
        census.usage[: census.head], edges[: census.head + 1], fill=True, color=ACCENT, label="Top 4%"
    )
    axes.set(title="Uses", xlabel="Templates, most used first", yscale="symlog")
    axes.legend(handlelength=0.8, borderpad=0)
    whole_numbers(axes.xaxis)
    axes.locator_params("x", nbins=3)
    plain_numbers(axes.yaxis)


def clusters(census: Census, figure: Figure) -> None:
    sizes, *uses = panels(figure, 1, 2 if any(census.usage) else 1)
    counts = [cluster.templates for cluster in census.clusters]
    width = max(counts) // 60 + 1
    sizes.hist(counts, np.arange(0.5, max(counts) + width, width).tolist(), color=SLATE, rwidth=0.85)
    sizes.set(title="Clusters by size", xlabel="Templates in the cluster", ylabel="Clusters")
    whole_numbers(sizes.xaxis, sizes.yaxis)
    for axes in uses:
        digits = np.bincount([len(str(cluster.usage)) if cluster.usage else 0 for cluster in census.clusters])
        starts = ["0", *(f"{10 ** (power % 3)}{' kMGT'[power // 3].strip()}+" for power in range(15))]
        axes.bar(starts[: len(digits)], digits[: len(starts)], color=SLATE)
        axes.set(title="Clusters by use", xlabel="Uses of all the cluster's templates")
        whole_numbers(axes.yaxis)


def scenarios(found: dict[ScenarioName, Scenario], figure: Figure) -> None:
    whole, top = panels(figure, 1, 2)
    for axes, title, most in ((whole, "The whole catalogue", None), (top, "The most used", _NEAR_THE_TOP)):
        for (name, scenario), colour in zip(found.items(), (BLUE, ACCENT), strict=False):
            counts = scenario.clusters_in_top[:most]
            axes.step(range(1, len(counts) + 1), counts, where="post", color=colour, label=name)
        axes.set(title=title, xlabel="Templates, most used first", ylim=(0, None))
        whole_numbers(axes.xaxis, axes.yaxis)
    counts = found["ODD"].clusters_in_top
    whole.plot([0, len(counts)], [0, counts[-1]], ":", color=MUTED, linewidth=1)
    whole.set_ylabel("Clusters among them")
    top.legend(loc="upper left")


def agreement(accuracy: Accuracy, figure: Figure) -> None:
    distances, pairs = panels(figure, 1, 2)
    steps = accuracy.agreement
    true = [step.tdiou_distance for step in steps]
    distances.plot([0, 1], [0, 1], ":", color=MUTED, linewidth=1, label="Perfect agreement")
    low, high = [step.percentile_5 for step in steps], [step.percentile_95 for step in steps]
    distances.fill_between(true, low, high, color=BLUE, alpha=0.18, linewidth=0, label="Nine pairs in ten")
    distances.plot(true, [step.median for step in steps], "o-", color=BLUE, markersize=3, label="Median")
    distances.set(title="The model's distance", xlabel="1 − tdIoU similarity")
    distances.legend(loc="upper left")
    pairs.bar(true, [step.pairs for step in steps], 0.035, color=SLATE)
    pairs.set(title="Pairs of templates", xlabel="1 − tdIoU similarity", xlim=distances.get_xlim())
    whole_numbers(pairs.yaxis)
