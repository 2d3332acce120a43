"""Settings that an item or a paragraph leaves to its style, and a style to the one it is based on."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from urllib.parse import unquote

from core.formats.indesign.document import Document, Node, number

_LONGEST_LINEAGE = 20  # also ends a style that is based on itself


class StyleSheet:
    def __init__(self, document: Document) -> None:
        styles = document.everywhere("ParagraphStyle", "CharacterStyle", "ObjectStyle")
        self._styles = {unquote(style.get("Self", "")): style for style in styles}

    def lineage(self, node: Node, applied: str) -> Iterator[Node]:
        """The node, then the style named by its attribute `applied`, then that style's ancestors."""
        return chain([node], islice(self._ancestry(node.get(applied, "")), _LONGEST_LINEAGE))

    def preferences(self, item: Node, tag: str) -> list[Node]:
        """A page item's settings of one kind, its own first."""
        found = (node.find(tag) for node in self.lineage(item, "AppliedObjectStyle"))
        return [node for node in found if node is not None]

    def _ancestry(self, reference: str) -> Iterator[Node]:
        style = self._styles.get(unquote(reference))
        while style is not None:
            yield style
            base = unquote(style.findtext("Properties/BasedOn", ""))
            style = self._styles.get(base, self._styles.get(f"{style.tag!s}/{base}"))


def _stating(nodes: Iterable[Node], attribute: str) -> Node | None:
    return next((node for node in nodes if attribute in node.attrib), None)


def setting(nodes: Iterable[Node], attribute: str) -> str:
    node = _stating(nodes, attribute)
    return "" if node is None else node.get(attribute, "")


def measure(nodes: Iterable[Node], attribute: str, default: float) -> float:
    node = _stating(nodes, attribute)
    return default if node is None else number(node, attribute, default)
