"""The parts of a story typed as plain text or Markdown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from core.formats.visible_text import count_markup, count_text

_LONGEST_HEADLINE = 200
_NARROWEST_WRAP = 55
_FRONT_MATTER = re.compile(r"---[ \t]*\n([\w-]+:.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_FRONT_FIELD = re.compile(r"^(title|subtitle|lead):(.*)$", re.MULTILINE | re.IGNORECASE)
_FULL_STOP = re.compile(r"(?<!\b[A-Z])(?<!\.)\.\s?[\"'”’»]?$")  # but not that of "U.S." or "..."
_BYLINE = re.compile(r"[*_]+(?:by|par) ", re.IGNORECASE)
# People indent paragraphs; they do not mean code by it.
_MARKDOWN = MarkdownIt("commonmark").enable("table").disable("code")


@dataclass
class Manuscript:
    lengths: dict[str, int] = field(default_factory=dict)  # by class, for those that it has
    images: list[tuple[str, int]] = field(default_factory=list)  # address and length of caption


class _Block(NamedTuple):
    kind: str  # heading, quote (the first block quotation), paragraph or other
    source: str
    length: int
    emphasised: bool = False


def read_manuscript(text: str) -> Manuscript:
    story = Manuscript()
    text = text.removeprefix("\ufeff").replace("\u00a0", " ")  # Markdown's marks need a plain space
    text = "\n".join(line.rstrip() for line in text.splitlines()).strip()
    if front := _FRONT_MATTER.match(text):
        for name, value in _FRONT_FIELD.findall(front[1]):
            if length := count_text(value.strip().strip("\"'>|")):
                story.lengths[name.lower()] = length
        text = text[front.end() :]
    elif _opens_with_headline(text):
        text = f"# {text}"
    blocks = [block for block in _blocks(_MARKDOWN.parse(text), story) if block.length]

    for name in ("title", "subtitle"):
        if blocks and blocks[0].kind == "heading" and name not in story.lengths:
            story.lengths[name] = blocks.pop(0).length
    quote = [block for block in blocks if block.kind == "quote"]
    body = [block for block in blocks if block.kind != "quote"]
    opening = [block for block in body[:2] if not _BYLINE.match(block.source)][:1]
    if opening and opening[0].emphasised and opening[0] is not body[-1] and "lead" not in story.lengths:
        story.lengths["lead"] = opening[0].length
        body.remove(opening[0])
    for name, parts in (("quote", quote), ("body", body)):
        if parts:
            story.lengths[name] = sum(block.length for block in parts) + len(parts) - 1
    return story


def _opens_with_headline(text: str) -> bool:
    """Whether the first line is a headline that is not marked as one."""
    first, _, rest = text.partition("\n")
    if not rest or len(first) > _LONGEST_HEADLINE or first.startswith(("# ", "##", ">", "![", "<", "```")):
        return False
    second = rest.partition("\n")[0].strip()
    if _FULL_STOP.search(first) or (second and not second.strip("=-")):  # underlined is marked
        return False
    # In hard-wrapped text the first line is as long as the next, and the sentence runs on.
    return not second or (not second[0].islower() and len(first) < max(_NARROWEST_WRAP, 0.8 * len(second)))


def _blocks(tokens: list[Token], story: Manuscript) -> Iterator[_Block]:
    depth = quotations = 0
    for place, token in enumerate(tokens):
        if token.tag == "blockquote":
            quotations += depth == 0
            depth += token.nesting
        elif token.type == "html_block":
            yield _Block("other", "", count_markup(token.content))
        elif token.type == "fence":
            yield _Block("other", "", count_text(token.content))
        elif token.type == "inline":
            words = []
            for child in token.children or []:
                if child.type == "image":
                    caption = str(child.attrGet("title") or child.content)
                    story.images.append((str(child.attrGet("src")), count_text(caption)))
                elif child.content or child.type != "text":
                    words.append(child)
            length = count_markup(_MARKDOWN.renderer.render(words, _MARKDOWN.options, {}))
            kind = "quote" if depth and quotations == 1 else tokens[place - 1].type.removesuffix("_open")
            is_one_span = len(words) > 2 and all(word.level for word in words[1:-1])
            emphasised = kind == "paragraph" and is_one_span and words[0].tag in ("strong", "em")
            yield _Block(kind, token.content, length, emphasised)
