"""A story as a text, Markdown or ninjs file, with its photo files."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from core.errors import InvalidInput, TooLarge
from core.fit.article import MAX_PHOTOS, Article
from core.formats.files import read_file
from core.formats.manuscript import Manuscript, read_manuscript
from core.formats.ninjs import article_from_ninjs
from core.formats.photo_file import photo_size
from core.formats.text import decode, parse_json

MAX_STORY_CHARS = 100_000  # three broadsheet pages of solid text
_MAX_FILE_BYTES = 4 << 20
_REMOTE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+:|//")


def article_from_text(text: str) -> Article:
    """A pasted story. Its photos are unknown."""
    return Article.parse(_lengths(_manuscript(text)))


def article_from_files(story: Path | None, photos: Sequence[Path]) -> Article:
    """Without `photos`, a story has those that it names itself. Without `story`, its texts are unknown."""
    article: dict[str, Any] = {}
    captions: dict[Path, int] = {}
    if story is not None:
        data = read_file(story, _MAX_FILE_BYTES)
        try:
            article, captions = _read_story(story, data)
        except InvalidInput as error:
            raise type(error)(f"{story}: {error}") from None
    if files := list(photos or captions):
        if len(files) > MAX_PHOTOS:
            raise TooLarge(f"{len(files)} photos: a story may offer at most {MAX_PHOTOS}")
        article["photos"] = []
        for file in files:
            width, height = photo_size(file)
            caption = captions.get(file.resolve()) or None
            article["photos"].append({"width": width, "height": height, "caption_chars": caption})
    return Article.parse(article)


def _read_story(path: Path, data: bytes) -> tuple[dict[str, Any], dict[Path, int]]:
    """The fields of the article, and the local images that it names with the lengths of their captions."""
    text = decode(data)
    if "\0" in text or text.startswith(("{\\rtf", "%PDF")):
        raise InvalidInput("not a text file; save the story as plain text or Markdown")
    if path.suffix.lower() in (".json", ".ninjs") and text.strip():
        return article_from_ninjs(parse_json(text)).model_dump(), {}
    manuscript = _manuscript(text)
    if not manuscript.lengths and not manuscript.images:
        raise InvalidInput("the story is empty")
    captions = {
        (path.parent / unquote(address).replace("\0", "")).resolve(): caption
        for address, caption in manuscript.images
        if address and not _REMOTE.match(address)
    }
    return _lengths(manuscript) | {"photos": []}, captions


def _manuscript(text: str) -> Manuscript:
    if len(text) > MAX_STORY_CHARS:
        raise TooLarge(f"a story may have at most {MAX_STORY_CHARS:,} characters, not {len(text):,}")
    return read_manuscript(text)


def _lengths(manuscript: Manuscript) -> dict[str, Any]:
    # A written story that shows no lead or quote has none. Headlines are the desk's, and may be yet to come.
    lacking = {"lead": 0, "quote": 0} if "body" in manuscript.lengths else {}
    return {f"{name}_chars": length for name, length in (lacking | manuscript.lengths).items()}
