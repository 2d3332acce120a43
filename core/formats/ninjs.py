"""Stories in ninjs, IPTC's JSON for news: versions 1.x, 2.x and 3.x. No URL in them is ever fetched."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from core.errors import InvalidInput
from core.fit.article import MAX_PHOTOS, Article
from core.formats.visible_text import count_markup, count_text
from core.values import printable

Item = dict[str, Any]

_FIELDS = ("uri", "type", "headline", "body", "bodies", "description", "associations", "renditions")
_MAIN = {"", "main", "text", "html", "xhtml", "richtext"}
_SUBTITLES = {"sub", "subhead", "subheading", "subheadline", "subtitle", "deck", "dek"}
_LEADS = {"lead", "lede", "standfirst", "intro", "summary", "abstract", "teaser"}
_PICTURES = {"picture", "graphic", "image", "photo"}
_NEVER_PICTURES = {"video", "audio", "event", "planning"}
_IMAGE_FILE = re.compile(r"\.(?:jpe?g|png|gif|tiff?|webp|avif|heic)(?:$|[?#])", re.IGNORECASE)
_SURELY_MARKUP = re.compile(r"</[a-zA-Z]+>|<(?:p|br ?/?)>")


class _Text(NamedTuple):
    role: str
    plain: bool
    value: str

    def length(self) -> int:
        is_plain = self.plain and not ("<" in self.value and _SURELY_MARKUP.search(self.value))
        return count_text(self.value) if is_plain else count_markup(self.value)


def article_from_ninjs(item: Item) -> Article:
    """Texts that the item leaves out are unknown, but an item with no pictures has none."""
    if not isinstance(item, dict):
        raise InvalidInput("ninjs: should be a JSON object")
    if not any(key.lower().startswith(_FIELDS) for key in item):  # or it would pass for a story with no photo
        raise InvalidInput("ninjs: has no uri, headline or body; if it wraps a story, send only the story")
    headlines = _texts(item, "headline", "headlines", "ninjs")
    titles = [text for text in headlines if text.role not in _SUBTITLES]
    bodies = [text for text in _texts(item, "body", "bodies", "ninjs") if text.role not in _LEADS]
    own = _photo(item, "ninjs")
    # A picture's description is its caption.
    descriptions = [] if own else _texts(item, "description", "descriptions", "ninjs")
    story = {
        "title_chars": _length(titles, _MAIN) or _length(titles),
        "subtitle_chars": _length(headlines, _SUBTITLES),
        "lead_chars": _length(descriptions, _LEADS) or _length(descriptions, _MAIN),
        "body_chars": _length(bodies, _MAIN) or _length(bodies),
        "photos": (([own] if own else []) + _associated_photos(item))[:MAX_PHOTOS],
    }
    try:
        return Article.parse(story)
    except InvalidInput as error:
        raise InvalidInput(f"ninjs: {error}") from None


def _length(texts: list[_Text], roles: set[str] | None = None) -> int | None:
    """Several texts of one kind are renderings of each other: one is counted, a plain one if possible."""
    for plain in (True, False):
        for text in texts:
            if text.plain is plain and (roles is None or text.role in roles) and (length := text.length()):
                return length
    return None


def _texts(item: Item, singular: str, plural: str, place: str) -> list[_Text]:
    """From `bodies` in 2.x and 3.x, and from `body_text`, `body_html` and so on in 1.x."""
    texts = []
    for where, entry in _entries(item, plural, place):
        role = _string(entry, "role", where).rpartition(":")[2].rpartition("/")[2].lower()
        plain = _media_type(entry, where).startswith("text/plain")
        texts.append(_Text(role, plain, _string(entry, "value", where)))
    for key in item:
        if key.startswith(singular):
            name, _, role = key.lower().partition("_")
            if name == singular and not role.endswith("count"):
                texts.append(_Text(role, role == "text", _string(item, key, place)))
    return texts


def _associated_photos(item: Item) -> list[Item]:
    photos: dict[str | int, Item] = {}  # by URI: a picture may be listed twice
    for place, associated in _entries(item, "associations", "ninjs"):
        members = [(place, associated)]
        if associated.get("associations") and not _has_body(associated, place):  # a gallery
            members += _entries(associated, "associations", place)
        for where, member in members:
            if photo := _photo(member, where):
                photos.setdefault(_string(member, "uri", where) or len(photos), photo)
    return list(photos.values())


def _photo(item: Item, place: str) -> Item | None:
    """The item as a photo, if it is one. Agencies omit or mistype `type`, so renditions count too."""
    kind = _string(item, "type", place).strip().lower()
    if kind in _NEVER_PICTURES:
        return None
    is_picture, width, height = kind in _PICTURES, 0.0, 0.0
    for where, rendition in _entries(item, "renditions", place):
        media = _media_type(rendition, where)
        if media.startswith(("video", "audio")) and kind not in _PICTURES:
            return None  # its images are thumbnails
        if media and not media.startswith("image"):
            continue
        sides = _side(rendition, "width", where), _side(rendition, "height", where)
        is_picture = is_picture or bool(
            media or all(sides) or _IMAGE_FILE.search(_string(rendition, "href", where))
        )
        # The smaller renditions may be crops.
        if sides[0] * sides[1] > width * height:
            width, height = sides
    if not is_picture:
        return None
    if kind not in _PICTURES and place != "ninjs" and _has_body(item, place):
        return None  # a related story, with its thumbnail
    captions = _texts(item, "description", "descriptions", place)
    caption = _length(captions, {"caption"}) or _length(captions, _MAIN)
    return {"width": width or None, "height": height or None, "caption_chars": caption}


def _has_body(item: Item, place: str) -> bool:
    return any(text.value for text in _texts(item, "body", "bodies", place))


def _entries(item: Item, key: str, place: str) -> Iterator[tuple[str, Item]]:
    """The objects of a list, or of an object keyed by name as in 1.x, each with its place."""
    value = item.get(key)
    if value is None:
        return
    is_named = isinstance(value, dict) and key in ("associations", "renditions")
    if not is_named and not isinstance(value, list):
        raise _wrong(place, key, "a list of objects")
    for name, entry in value.items() if is_named else enumerate(value):
        if isinstance(entry, dict):
            yield f"{place[-200:]}.{key}.{name}", entry  # cut, or a long name is copied for each child
        elif entry is not None:
            raise _wrong(f"{place}.{key}", name, "a JSON object")


def _string(item: Item, key: str, place: str) -> str:
    value = item.get(key)
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    raise _wrong(place, key, "text")


def _media_type(item: Item, place: str) -> str:
    key = "contentType" if "contentType" in item else "contenttype" if "contenttype" in item else "mimetype"
    return _string(item, key, place).lower()


def _side(rendition: Item, key: str, place: str) -> float:
    value = rendition.get(key) or 0
    if isinstance(value, str) and value.isdecimal() and len(value) < 10:
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1_000_000:
        raise _wrong(place, key, "a number of pixels")
    return value


def _wrong(place: str, key: object, wanted: str) -> InvalidInput:
    return InvalidInput(f"{printable(f'{place}.{key}'[:200])}: should be {wanted}")
