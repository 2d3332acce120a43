"""Each article of an InDesign file as a template."""

import hashlib
from pathlib import PureWindowsPath
from typing import NamedTuple

from shapely.errors import GEOSException

from core.errors import InvalidInput
from core.formats.indesign.articles import group_articles
from core.formats.indesign.content import Content, sort_content
from core.formats.indesign.document import Document, open_document
from core.formats.indesign.drafting import draft
from core.formats.indesign.flow import Piece, pieces_of
from core.formats.indesign.guessing import RUNNING_TEXT
from core.formats.indesign.naming import Namer
from core.formats.indesign.roles import RoleMapping
from core.formats.indesign.spreads import SpreadReader
from core.templates.batch import Batch
from core.templates.roles import Role
from core.values import printable

_LONGEST_STEM = 150
_NAMES_SHOWN = 30


class _Article(NamedTuple):
    pieces: list[Piece]
    content: Content

    @property
    def anchor(self) -> str:
        """The id of its oldest text frame, which moving frames and changing photos leave alone."""
        frames = [piece.frame for piece in self.pieces]
        return min([frame.id for frame in frames if frame.story] or [frame.id for frame in frames], key=_age)


def read_indesign_templates(name: str, data: bytes, batch: Batch, roles: RoleMapping) -> None:
    """Raises `InvalidInput` if the file cannot be read or holds no article."""
    path = PureWindowsPath(name)  # takes either kind of slash
    document = open_document(data, is_snippet=path.suffix.lower() == ".idms")
    namer = Namer(roles)
    try:
        articles, notes = _articles(document, namer)
        articles.sort(key=lambda article: _age(article.anchor))
        stem = _shortened(path.stem)
        # Never by its place among the others, or deleting one would hand its history to the next.
        ids = [stem if document.is_snippet else f"{stem}-{article.anchor}" for article in articles]
        drafts = [draft(id, *article) for id, article in zip(ids, articles, strict=True)]
    except GEOSException as error:
        raise InvalidInput(f"a frame's path is too tangled to measure ({error})") from None
    if namer.unrecognised:
        names = [f'"{printable(name)}"' for name in namer.unrecognised]
        more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
        notes.append(
            f"names not recognised, which a role mapping can explain: {', '.join(names[:_NAMES_SHOWN])}{more}"
        )
    batch.notes += [f"{name}: {note}" for note in notes]
    if not articles:
        raise InvalidInput(
            "no article found: no frames that make a story, such as a title with text or a photo"
        )
    for article, template in zip(articles, drafts, strict=True):
        page = article.content.spread.name
        batch.add(template, f"{name}, page {printable(page)}" if page else name)


def _articles(document: Document, namer: Namer) -> tuple[list[_Article], list[str]]:
    reader = SpreadReader(document)
    if document.is_snippet:
        contents = (sort_content(spread, namer) for spread in reader.spreads("Spread"))
        found = [_Article(pieces, content) for content in contents if (pieces := pieces_of(content))]
        return found, _anchored(found)
    # What parent pages hold is furniture, unless the designs are kept there and the pages are blank.
    for kind in ("Spread", "MasterSpread"):
        found, strays = [], 0
        for spread in reader.spreads(kind):
            content = sort_content(spread, namer)
            for pieces in group_articles(pieces_of(content), content):
                if _is_article(pieces, content):
                    found.append(_Article(pieces, content))
                else:
                    strays += len(pieces)
        if found:
            notes = ["the pages hold no article, so their parent pages were read"] * (kind != "Spread")
            notes += [f"frames left out, as they belong to no article: {strays}"] * bool(strays)
            return found, notes + _anchored(found)
    return [], []


def _anchored(articles: list[_Article]) -> list[str]:
    stories = {piece.frame.story_id: piece.frame.story for article in articles for piece in article.pieces}
    count = sum(story.anchored_items for story in stories.values() if story)
    return [f"objects left out, as they are anchored in text and move with it: {count}"] * bool(count)


def _is_article(pieces: list[Piece], content: Content) -> bool:
    roles = {piece.role for piece in pieces}
    if Role.BODY not in roles:
        heads_something = Role.TITLE in roles and not roles.isdisjoint({Role.PHOTO, Role.LEAD})
        return heads_something or roles >= {Role.PHOTO, Role.CAPTION}
    return bool(roles & {Role.TITLE, Role.PHOTO, Role.LEAD}) or any(
        not content.is_guessed(frame)
        or frame.columns > 1
        or frame.is_threaded
        or (frame.story and frame.story.chars >= RUNNING_TEXT)
        for role, _, frame in pieces
        if role == Role.BODY
    )


def _age(id: str) -> tuple[int, str]:
    """InDesign numbers its objects as they are made, in hexadecimal."""
    return len(id), id


def _shortened(stem: str) -> str:
    if len(stem) <= _LONGEST_STEM:
        return stem
    return f"{stem[:_LONGEST_STEM]}-{hashlib.blake2b(stem.encode(), digest_size=4).hexdigest()}"
