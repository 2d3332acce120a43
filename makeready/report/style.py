"""How the report's plots look, and how one becomes inline SVG."""

import io
import re
from collections.abc import Callable
from html import escape
from typing import Any, NamedTuple

import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter, PercentFormatter

from core.evaluation.results import MethodName
from core.preview.svg import ACCENT, INK

BLUE, SLATE, MUTED = "#1f5f99", "#5f7f99", "#77726a"
_WIDTH_INCHES = 10.5


class Look(NamedTuple):
    label: str
    colour: str
    marker: str
    dashes: str


# Markers differ too, so that lines stay apart in print and for the colour-blind.
LOOKS: dict[MethodName, Look] = {
    "MostPopular": Look("MostPopular", MUTED, "", "--"),
    "CClusDiv": Look("CClusDiv", "#d9962b", "v", "-"),
    "AClusDiv": Look("AClusDiv", "#4f9a7a", "^", "-"),
    "trs": Look("TRS", BLUE, "s", "-"),
    "spread": Look("spread", ACCENT, "o", "-"),
}

_STYLE = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 9.5,
    "text.color": INK,
    "axes.facecolor": "none",
    "axes.edgecolor": "#b9b4a8",
    "axes.labelcolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#ebe7dc",
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "ytick.left": False,
    "lines.linewidth": 1.6,
    "lines.markersize": 4.5,
    "legend.frameon": False,
}


def plot(title: str, height: float, draw: Callable[[Figure], None]) -> Markup:
    """An <svg> element that takes the page's width and typeface."""
    # The salt keeps this plot's ids apart from the others'; "default" shuts out the user's matplotlibrc.
    with matplotlib.style.context(["default", _STYLE | {"svg.hashsalt": title}]):
        figure = Figure((_WIDTH_INCHES, height), layout="constrained")
        draw(figure)
        figure.savefig(stream := io.StringIO(), format="svg", transparent=True)
    drawing = stream.getvalue().partition("</metadata>")[2]
    drawing = re.sub(r' id="[\w.]+_\d+"|font-family: [^;"]+;?|<style.*?</style>', "", drawing)
    box = f"0 0 {_WIDTH_INCHES * 72:g} {height * 72:g}"
    return Markup(f'<svg class="plot" viewBox="{box}" role="img" aria-label="{escape(title)}">{drawing}')


def panels(figure: Figure, rows: int, columns: int, **sharing: Any) -> list[Axes]:
    return list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)


def whole_numbers(*axes: Any) -> None:
    for axis in axes:
        axis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
        plain_numbers(axis)


def plain_numbers(axis: Any) -> None:
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    axis.set_minor_formatter(NullFormatter())


def percentages(axis: Any) -> None:
    axis.set_major_formatter(PercentFormatter(1, decimals=0))
