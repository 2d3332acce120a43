"""An IDML package or an IDMS snippet, opened safely and seen as one document."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias
from urllib.parse import unquote

from lxml import etree

from core.errors import InvalidInput, TooLarge
from core.formats.archive import Archive
from core.values import printable

MAX_UNPACKED_BYTES = 256 << 20
MAX_TAGS = 3_000_000
MAX_DEPTH = 100
MAX_ITEMS, MAX_ITEMS_ON_A_SPREAD = 50_000, 10_000
ITEMS = ("Group", "TextFrame", "Rectangle", "Polygon", "Oval", "GraphicLine")
_LARGEST_NUMBER = 1e7

Node: TypeAlias = etree._Element

_PACKAGING = "{http://ns.adobe.com/AdobeInDesign/idml/1.0/packaging}"
_PARTS = ("Styles", "MasterSpread", "Spread", "Story", "BackingStory")
_DOCTYPE = re.compile(rb"(?:\xef\xbb\xbf|\s|<\?.*?\?>|<!--.*?-->)*+<!DOCTYPE", re.DOTALL)
_TOO_DEEP = etree.XPath(f"boolean({'/*' * (MAX_DEPTH + 1)})")


@dataclass(frozen=True)
class Document:
    roots: list[Node]
    is_snippet: bool

    def children(self, *tags: str) -> Iterator[Node]:
        """The document's spreads, stories, layers or articles, in whichever part they stand."""
        for root in self.roots:
            yield from root.iterchildren(*tags)

    def everywhere(self, *tags: str) -> Iterator[Node]:
        for root in self.roots:
            yield from root.iter(*tags)


def open_document(data: bytes, *, is_snippet: bool) -> Document:
    if not data:
        raise InvalidInput("the file is empty")
    if is_snippet:
        _count_tags(data, 0)
        roots = [_parse(data, "")]
    else:
        roots = _unpack(Archive(data, MAX_UNPACKED_BYTES))
    if roots[0].tag != "Document":
        raise InvalidInput("not an InDesign document or snippet")
    document = Document(roots, is_snippet)
    items = [sum(1 for _ in spread.iter(*ITEMS)) for spread in document.children("Spread", "MasterSpread")]
    if max(items, default=0) > MAX_ITEMS_ON_A_SPREAD:
        raise TooLarge(f"a spread has more than {MAX_ITEMS_ON_A_SPREAD:,} page items; remove its drawings")
    if sum(items) > MAX_ITEMS:
        raise TooLarge(f"the document has more than {MAX_ITEMS:,} page items; export fewer pages")
    return document


def _unpack(archive: Archive) -> list[Node]:
    # A package that was unzipped and zipped again has its folder's name before each part.
    maps = sorted((name for name in archive.names if name.rpartition("/")[2] == "designmap.xml"), key=len)
    if not maps:
        raise InvalidInput("not an IDML package: it has no designmap.xml")
    folder = maps[0].removesuffix("designmap.xml")
    tags = _count_tags(data := archive.read(maps[0]), 0)
    roots = [_parse(data, "designmap.xml: ")]
    listed = roots[0].iterchildren(*(_PACKAGING + part for part in _PARTS))
    for part in dict.fromkeys(entry.get("src", "") for entry in listed):
        tags = _count_tags(data := archive.read(folder + part), tags)
        roots.append(_parse(data, f"{printable(part):.80}: "))
    return roots


def _count_tags(data: bytes, before: int) -> int:
    if (tags := before + data.count(b"<")) > MAX_TAGS:
        raise TooLarge(f"the document has more than {MAX_TAGS:,} XML tags; export fewer pages")
    return tags


def _parse(data: bytes, place: str) -> Node:
    refusal = InvalidInput(f"{place}XML entities and DTDs are refused; InDesign writes none")
    if _DOCTYPE.match(data):
        raise refusal
    # An embedded picture is one very long text node, hence huge_tree.
    parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise InvalidInput(f"{place}damaged XML: {printable(error.msg):.200}") from None
    if root.getroottree().docinfo.doctype:  # in an encoding that hid it from the pattern
        raise refusal
    if _TOO_DEEP(root):
        raise TooLarge(f"{place}the XML is nested more than {MAX_DEPTH} deep")
    return root


def numbers(node: Node, attribute: str, default: tuple[float, ...]) -> tuple[float, ...]:
    """An attribute that holds as many numbers as its default."""
    if (text := node.get(attribute)) is None:
        return default
    try:
        values = tuple(map(float, text.split()))
    except ValueError:
        values = ()
    if len(values) != len(default) or not all(math.fabs(value) < _LARGEST_NUMBER for value in values):
        owner = next((each for each in (node, *node.iterancestors()) if each.get("Self")), node)
        raise InvalidInput(
            f"{owner.tag!s} {owner.get('Self', '')!r:.40}: "
            f"{attribute} should be {len(default)} finite numbers, not {text!r:.80}"
        )
    return values


def number(node: Node, attribute: str, default: float) -> float:
    return numbers(node, attribute, (default,))[0]


def shown_name(reference: str | None) -> str:
    """The name in "ParagraphStyle/Sport%3aTitre", as the designer sees it. InDesign's own have none."""
    name = unquote((reference or "").partition("/")[2])
    return "" if name.startswith("$ID/") else name[:200]
