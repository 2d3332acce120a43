"""The class of a text frame that no name explains, from its type size, its text and its neighbours."""

from collections import Counter

from core.formats.indesign.frames import Page, PageFrame
from core.formats.indesign.outlines import MM_PER_POINT
from core.formats.indesign.stories import FrameStory
from core.formats.indesign.vocabulary import IGNORE, Meaning
from core.templates.roles import Role

RUNNING_TEXT = 100  # characters
_DISPLAY_SIZE, _LARGEST_BODY_SIZE = 14, 12  # points
_NEAR = 6  # mm
_EDGE_SHARE = 0.05  # of a page's height, where folios stand even when it has no margins


def body_size(frames: list[PageFrame]) -> float:
    """The type size that most of the running text is in."""
    chars: Counter[float] = Counter()
    for story in {frame.story_id: frame.story for frame in frames}.values():
        if story and story.chars >= RUNNING_TEXT:
            chars[story.main.size] += story.chars
    return min(max(chars, key=chars.__getitem__, default=_LARGEST_BODY_SIZE), _LARGEST_BODY_SIZE)


def guess(
    frame: PageFrame, photos: list[PageFrame], texts: list[PageFrame], pages: list[Page], usual: float
) -> Meaning:
    story = frame.story or FrameStory()
    size, chars = story.main.size, story.chars
    if story.has_table:
        return Role.OTHER
    if size >= max(_DISPLAY_SIZE, 1.4 * usual) and chars < 200:
        if 0 < chars < 3:  # a drop capital or a big figure
            return Role.OTHER
        if any(_is_set_into(frame, text) for text in texts):
            return Role.QUOTE
        return Role.LEAD if size < 2 * usual and frame.height > 5 * size * MM_PER_POINT else Role.TITLE
    if frame.is_threaded or frame.columns > 1 or chars > 600:
        return Role.BODY
    stands_out = bool(chars) and (story.main.is_bold or size > 1.15 * usual)
    heads_text = any(_stands_on(frame, text) and text.height > frame.height for text in texts)
    is_low = frame.height <= (35 if chars else 12) and chars < 350
    if is_low and any(_adjoins(frame, photo) for photo in photos) and not (stands_out and heads_text):
        return Role.CAPTION
    if frame.height <= 12 and any(_in_margin(frame, page) for page in pages):
        return IGNORE
    if stands_out and chars >= RUNNING_TEXT and heads_text:
        return Role.LEAD
    heads_photo = any(_stands_on(frame, photo) for photo in photos)
    is_strip = frame.height <= 40 and frame.width >= 2.5 * frame.height
    if (heads_text or heads_photo) and is_strip and chars < RUNNING_TEXT:
        return Role.TITLE
    return Role.BODY if chars >= RUNNING_TEXT or frame.height >= 15 else Role.OTHER


def _shared_width(a: PageFrame, b: PageFrame) -> float:
    return min(a.shape.bounds[2], b.shape.bounds[2]) - max(a.shape.bounds[0], b.shape.bounds[0])


def _stands_on(upper: PageFrame, lower: PageFrame) -> bool:
    """Just above it, or over its top, as when text flows round a headline."""
    top = lower.shape.bounds[1]
    reaches = upper.shape.bounds[1] <= top + 1 and top - upper.shape.bounds[3] <= 2 * _NEAR
    return (
        upper is not lower and reaches and _shared_width(upper, lower) > 0.5 * min(upper.width, lower.width)
    )


def _adjoins(text: PageFrame, photo: PageFrame) -> bool:
    if text.shape.distance(photo.shape) > _NEAR or text.width > photo.width + _NEAR:
        return False
    return text.shape.bounds[1] >= photo.shape.bounds[1] - 1 and (
        _shared_width(text, photo) > 0.8 * text.width or text.width < photo.width / 2
    )


def _is_set_into(display: PageFrame, text: PageFrame) -> bool:
    inside = text.shape.intersection(display.shape).area > 0.5 * display.shape.area
    is_running = text.story is not None and text.story.chars >= RUNNING_TEXT
    upper_part = display.shape.bounds[1] < text.shape.bounds[1] + 0.2 * text.height
    return (
        text is not display
        and is_running
        and inside
        and not upper_part
        and display.width < text.width - _NEAR
    )


def _in_margin(frame: PageFrame, page: Page) -> bool:
    _, top, _, bottom = page.shape.bounds
    edge = _EDGE_SHARE * (bottom - top)
    above = frame.shape.bounds[3] <= top + max(page.top_margin, edge) + 0.5
    return above or frame.shape.bounds[1] >= bottom - max(page.bottom_margin, edge) - 0.5
