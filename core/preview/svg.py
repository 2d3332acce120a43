"""The few pieces of SVG that previews are made of, and their inks."""

from collections.abc import Iterable, Sequence
from html import escape

from core.values import printable

PAPER, INK, GREY, FAINT, ACCENT = "#fffdf8", "#1c1b1a", "#a9a59d", "#e9e4d8", "#b3282d"
SERIF = "'Times New Roman',Tinos,'Liberation Serif',Times,serif"
SANS = "Helvetica,Arial,'Liberation Sans',sans-serif"


def number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def escaped(text: str) -> str:
    """Anyone's text, safe as content or as an attribute."""
    return escape(printable(text))


def area(rings: Iterable[Sequence[Sequence[float]]], paint: str) -> str:
    """A polygon and its holes. `paint` is its attributes."""
    path = "".join("M" + " ".join(f"{number(x)},{number(y)}" for x, y in ring) + "z" for ring in rings)
    return f'<path d="{path}" {paint}/>' if path else ""


def rule(x: float, y: float, length: float, colour: str, thickness: float) -> str:
    path = f"M{number(x)} {number(y)}h{number(length)}"
    return f'<path d="{path}" stroke="{colour}" stroke-width="{thickness:.2f}"/>'


def document(width: float, height: float, size: str, title: str, content: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}" {size} role="img" '
        f'font-family="{SERIF}" fill-rule="evenodd"><title>{escaped(title)}</title>{content}</svg>'
    )
