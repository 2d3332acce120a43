"""A polygon as a line of type meets it: the stretches of a horizontal band that it fills or touches."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

from core.templates.template import Element

Span = tuple[float, float]  # from left to right


class Outline:
    def __init__(self, element: Element) -> None:
        self.element = element
        xs, ys = zip(*element.polygon, strict=True)
        self.left: float = min(xs)
        self.right: float = max(xs)
        self.top: float = min(ys)
        self.bottom: float = max(ys)
        self.width, self.height = self.right - self.left, self.bottom - self.top
        self.is_rectangle = len(xs) == 4 and len(set(xs)) == len(set(ys)) == 2 and not element.holes

    def overlap(self, other: "Outline") -> tuple[float, float]:
        """The width and height that the two bounding boxes share; a gap between them is negative."""
        return (
            min(self.right, other.right) - max(self.left, other.left),
            min(self.bottom, other.bottom) - max(self.top, other.top),
        )

    def edges(self) -> Iterator[tuple[float, float, float, float]]:
        """Each as x and y of its upper end, then of its lower end."""
        for ring in self.element.rings:
            for (x0, y0), (x1, y1) in zip(ring, ring[1:] + ring[:1], strict=True):
                yield (x0, y0, x1, y1) if y0 <= y1 else (x1, y1, x0, y0)

    def scan(self, middles: list[float], reach: float) -> Iterator[tuple[list[Span], list[Span]]]:
        """For the band `reach` either side of each y: what is inside along its middle, and where edges run.

        The polygon fills the band over the first less the second, and touches it over both together.
        """
        crossings: list[list[float]] = [[] for _ in middles]
        borders: list[list[Span]] = [[] for _ in middles]
        for x0, y0, x1, y1 in self.edges():
            slope = (x1 - x0) / (y1 - y0) if y1 - y0 > 1e-9 else 0.0
            for band in range(bisect_right(middles, y0 - reach), bisect_left(middles, y1 + reach)):
                y = middles[band]
                if y0 <= y < y1:
                    crossings[band].append(x0 + slope * (y - y0))
                if x0 != x1:
                    start = x0 if y - reach <= y0 else x0 + slope * (y - reach - y0)
                    end = x1 if y + reach >= y1 else x0 + slope * (y + reach - y0)
                    borders[band].append((start, end) if start < end else (end, start))
        for xs, border in zip(crossings, borders, strict=True):
            xs.sort()
            yield list(zip(xs[::2], xs[1::2], strict=True)), border


def without(spans: Iterable[Span], cuts: list[Span]) -> list[Span]:
    cuts = sorted(cuts)
    kept = []
    for left, right in spans:
        for start, end in cuts:
            if start >= right:
                break
            if end > left:
                if start > left:
                    kept.append((left, start))
                left = end
        if left < right:
            kept.append((left, right))
    return kept
