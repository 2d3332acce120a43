"""The text in frames, as far as it tells what they are for."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from core.formats.indesign.document import ITEMS, Node, shown_name
from core.formats.indesign.styles import StyleSheet, measure, setting

_DEFAULT_SIZE = 12.0  # points
_PAGE_NUMBER = "18"  # the code of InDesign's <?ACE?> marker
_ASIDE = frozenset({*ITEMS, "Table", "Footnote", "Note", "HiddenText", "Properties"})
_BREAKS = ("NextFrame", "NextColumn", "NextPage")


@dataclass
class Passage:
    """Consecutive paragraphs in one style and under one tag."""

    style: str
    tag: str
    size: float = 0
    is_bold: bool = False
    spans_columns: bool = False
    ends_frame: bool = False
    lengths: list[int] = field(default_factory=lambda: [0])  # characters in each paragraph
    _longest_run: int = -1

    @property
    def chars(self) -> int:
        return sum(self.lengths)


@dataclass
class FrameStory:
    passages: list[Passage] = field(default_factory=list)
    has_page_number: bool = False
    has_table: bool = False
    anchored_items: int = 0

    @property
    def chars(self) -> int:
        return sum(passage.chars for passage in self.passages)

    @property
    def main(self) -> Passage:
        return max(self.passages, key=lambda passage: passage.chars, default=Passage("", "", _DEFAULT_SIZE))


def read_story(node: Node, styles: StyleSheet) -> FrameStory:
    story = FrameStory(has_table=node.find(".//Table") is not None)
    current = None
    for part, paragraph, run, tag in _contents(node, node, node, "", story):
        if current != (paragraph, tag):
            current = paragraph, tag
            start = setting(styles.lineage(paragraph, "AppliedParagraphStyle"), "StartParagraph")
            if start.startswith("Next") and story.passages:
                story.passages[-1].ends_frame = True
            story.passages.append(Passage(shown_name(paragraph.get("AppliedParagraphStyle")), tag))
        passage = story.passages[-1]
        if part.tag == "Br":
            passage.lengths.append(0)
            passage.ends_frame = run.get("ParagraphBreakType") in _BREAKS
            continue
        chars = 0
        if part.tag == "Content":
            text = "".join([part.text or "", *(marker.tail or "" for marker in part)])
            chars = len(text.replace("\ufeff", "").strip())
            story.has_page_number |= any((marker.text or "").strip() == _PAGE_NUMBER for marker in part)
        passage.lengths[-1] += chars
        if chars > passage._longest_run:  # so that a drop capital does not set the size
            sources = [
                *styles.lineage(run, "AppliedCharacterStyle"),
                *styles.lineage(paragraph, "AppliedParagraphStyle"),
            ]
            passage._longest_run, passage.size = chars, max(measure(sources, "PointSize", _DEFAULT_SIZE), 1)
            passage.is_bold = any(word in setting(sources, "FontStyle") for word in ("Bold", "Black"))
            passage.spans_columns = setting(sources, "SpanColumnType") == "SpanColumns"
    # An empty frame keeps the style it was given, which is all that a blank template has to go by.
    written = [passage for passage in story.passages if passage.chars]
    story.passages = written or [passage for passage in story.passages if passage.size]
    return story


def _contents(
    node: Node, paragraph: Node, run: Node, tag: str, story: FrameStory
) -> Iterator[tuple[Node, Node, Node, str]]:
    """Text, breaks and empty ranges in reading order, each with its two ranges and its inline tag."""
    for child in node.iterchildren("*"):
        if child.tag in _ASIDE or child.get("ChangeType") == "DeletedText":
            story.anchored_items += child.tag in ITEMS
        elif child.tag in ("Content", "Br"):
            yield child, paragraph, run, tag
        elif child.tag == "XMLElement":
            inline = "" if child.get("XMLContent") else shown_name(child.get("MarkupTag"))
            yield from _contents(child, paragraph, run, inline or tag, story)
        else:
            ranges = (
                child if child.tag == "ParagraphStyleRange" else paragraph,
                child if child.tag == "CharacterStyleRange" else run,
            )
            if child.tag in ("ParagraphStyleRange", "CharacterStyleRange"):
                yield child, *ranges, tag
            yield from _contents(child, *ranges, tag, story)
