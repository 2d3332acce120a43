"""Reading the visible items of a spread, in millimetres and upright on their page."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from core.errors import InvalidInput
from core.formats.indesign.document import ITEMS, Document, Node, number, numbers, shown_name
from core.formats.indesign.frames import Page, PageFrame, Spread
from core.formats.indesign.outlines import MM_PER_POINT, TO_MM, Transform, moved, outline, placed, surface
from core.formats.indesign.stories import FrameStory, read_story
from core.formats.indesign.structure import Structure, labels
from core.formats.indesign.styles import StyleSheet, measure, setting
from core.formats.indesign.wrap import read_wrap

_PICTURES = ("Image", "EPS", "PDF", "SVG", "WMF", "PICT", "ImportedPage", "Graphic")
_LEAST_SHARE_ON_PAGE = 1 / 3


class SpreadReader:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._styles, self._structure = StyleSheet(document), Structure(document)
        self._layers = {layer.get("Self"): (z, layer) for z, layer in enumerate(document.children("Layer"))}
        stories = {story.get("Self"): story for story in document.children("Story")}
        self._story = cache(
            lambda id: read_story(stories[id], self._styles) if id in stories else FrameStory()
        )
        self._items = 0

    def spreads(self, tag: str) -> Iterator[Spread]:
        for node in self._document.children(tag):
            pages = node.findall("Page")
            # The spread's own transform only places it on the pasteboard, or turns the view of it.
            matrix = _upright(pages[0]) @ TO_MM if pages else TO_MM
            name = "-".join(page.get("Name", "?")[:20] for page in pages[:2])
            spread = Spread(name, [_page(page, matrix) for page in pages])
            self._walk(node, matrix, [], "", None, spread)
            if pages:
                on_page = _on_pages(spread)
                spread.frames = on_page if on_page or not self._document.is_snippet else spread.frames
            yield spread

    def _walk(
        self,
        parent: Node,
        matrix: Transform,
        groups: list[str],
        article: str,
        layer: str | None,
        spread: Spread,
    ) -> None:
        for item in parent.iterchildren(*ITEMS):
            self._items += 1
            its_layer, id = item.get("ItemLayer", layer), item.get("Self", f"item{self._items}")
            if not _prints(item) or (its_layer in self._layers and not _prints(self._layers[its_layer][1])):
                continue
            inner, its_article = placed(item, matrix), self._structure.articles.get(id, article)
            first = len(spread.frames)
            self._walk(item, inner, [*groups, id], its_article, its_layer, spread)
            members = spread.frames[first:]
            if item.tag == "Group":
                shape: BaseGeometry = shapely.GeometryCollection([member.shape for member in members])
                if members and (wrap := read_wrap(item, shape, self._styles)):
                    spread.group_wraps.append((id, wrap))
            elif not (shape := outline(item, inner)).is_empty:
                frame = self._frame(item, id, shape, inner, groups, its_article, its_layer)
                if members and shape.area:  # items pasted into a frame show only inside it
                    for member in members:
                        member.shape = surface(member.shape.intersection(shape))
                    spread.frames[first:] = [member for member in members if member.shape.area]
                    if frame.wrap:
                        spread.group_wraps.append((id, frame.wrap))
                else:
                    spread.frames.append(frame)

    def _frame(
        self,
        item: Node,
        id: str,
        shape: BaseGeometry,
        matrix: Transform,
        groups: list[str],
        article: str,
        layer: str | None,
    ) -> PageFrame:
        names, story_label = labels(item)
        tag, elements = self._structure.tagging(item)
        z, layer_node = self._layers.get(layer, (0, None))
        has_picture = next(item.iterchildren(*_PICTURES), None) is not None
        frame = PageFrame(
            id=id,
            shape=shape,
            depth=(z, self._items),
            names=list(filter(None, [shown_name(item.get("AppliedObjectStyle")), *names, tag])),
            layer="" if layer_node is None else layer_node.get("Name", "")[:200],
            groups=groups + elements,
            article=article or story_label,
            wrap=read_wrap(item, shape, self._styles),
            is_graphic=has_picture or item.get("ContentType") == "GraphicType",
            has_picture=has_picture,
        )
        if item.tag == "TextFrame":
            preferences = self._styles.preferences(item, "TextFramePreference")
            frame.story_id = item.get("ParentStory", id)
            frame.story = self._story(frame.story_id)
            frame.previous = item.get("PreviousTextFrame", "n")
            frame.is_threaded = {frame.previous, item.get("NextTextFrame", "n")} != {"n"}
            frame.is_upright = bool(min(matrix[0, 0], matrix[1, 1]) > 20 * abs(matrix[0, 1]))
            frame.ignores_wrap = setting(preferences, "IgnoreWrap") == "true"
            frame.columns = int(min(max(measure(preferences, "TextColumnCount", 1), 1), 40))
            frame.gutter = max(measure(preferences, "TextColumnGutter", 12), 0) * MM_PER_POINT
        return frame


def _prints(node: Node) -> bool:
    return "false" not in (node.get("Visible"), node.get("Printable")) and node.get("Nonprinting") != "true"


def _upright(page: Node) -> Transform:
    """Undoes a page's turn within its spread."""
    (a, b, _), *_ = placed(page, np.eye(3))
    if not (scale := np.hypot(a, b)):
        raise InvalidInput(f"Page {page.get('Self', '')!r:.40}: ItemTransform leaves it no size")
    return np.array([[a / scale, -b / scale, 0], [b / scale, a / scale, 0], [0, 0, 1]])


def _page(page: Node, matrix: Transform) -> Page:
    top, left, bottom, right = numbers(page, "GeometricBounds", (0, 0, 0, 0))
    shape = moved(shapely.box(left, top, right, bottom), placed(page, matrix)).envelope
    if (margins := page.find("MarginPreference")) is None:
        return Page(shape, 0, 0)
    return Page(shape, number(margins, "Top", 0) * MM_PER_POINT, number(margins, "Bottom", 0) * MM_PER_POINT)


def _on_pages(spread: Spread) -> list[PageFrame]:
    """Frames without their bleed, and none from the pasteboard."""
    # Grown by a hair, so that facing pages join despite rounding.
    paper = shapely.union_all([page.shape.buffer(0.001, join_style="mitre") for page in spread.pages])
    kept = []
    for frame in spread.frames:
        if not frame.shape.area or paper.covers(frame.shape):
            kept.append(frame)
        elif (
            shown := surface(frame.shape.intersection(paper))
        ).area > _LEAST_SHARE_ON_PAGE * frame.shape.area:
            frame.shape = shown
            kept.append(frame)
    return kept
