"""A spread's editorial content, sorted from its rules, folios and boxes."""

from dataclasses import dataclass, field

import shapely

from core.errors import TooLarge
from core.formats.indesign.frames import PageFrame, Spread
from core.formats.indesign.guessing import body_size, guess
from core.formats.indesign.naming import Namer, NameReading
from core.formats.indesign.vocabulary import IGNORE
from core.templates.roles import Role

MAX_FRAMES = 500  # of text and pictures, on one spread
_RULE_MM = 2  # anything thinner is a line
_ICON_MM = 10
_LONGEST_FOLIO = 150  # characters


@dataclass
class Content:
    spread: Spread
    roles: dict[PageFrame, Role] = field(default_factory=dict)
    readings: dict[PageFrame, NameReading] = field(default_factory=dict)
    rules: list[PageFrame] = field(default_factory=list)
    boxes: list[list[PageFrame]] = field(default_factory=list)  # what each container holds

    def is_guessed(self, frame: PageFrame) -> bool:
        return self.readings[frame].meaning is None


def sort_content(spread: Spread, namer: Namer) -> Content:
    content = Content(spread)
    frames: list[PageFrame] = []
    shapes: list[PageFrame] = []  # neither text nor picture
    for frame in spread.frames:
        story = frame.story
        if not frame.shape.area or min(frame.width, frame.height) < _RULE_MM:
            content.rules.append(frame)
        elif not (story and story.has_page_number and story.chars < _LONGEST_FOLIO):
            reading = content.readings[frame] = namer.read(frame)
            if reading.meaning != IGNORE:
                (frames if story or reading.meaning else shapes).append(frame)
    if len(frames) > MAX_FRAMES:
        raise TooLarge(f"page {spread.name!r} has more than {MAX_FRAMES} text and picture frames")

    tree = shapely.STRtree([frame.shape for frame in frames])
    for frame in [*shapes, *frames] if frames else []:
        if frame.has_picture or (frame.story and (frame.story.chars or frame.story.has_table)):
            continue
        held = [frames[i] for i in sorted(tree.query(frame.shape.buffer(2), "covers"))]
        held = [other for other in held if other.shape.area < 0.99 * frame.shape.area]
        if _is_box(frame, held, content):
            content.boxes.append(held)
            content.readings[frame] = NameReading(IGNORE)
    frames = [frame for frame in frames if content.readings[frame].meaning != IGNORE]

    photos = [frame for frame in frames if content.readings[frame].meaning == Role.PHOTO]
    texts = [frame for frame in frames if frame.story]
    usual = body_size(texts)
    for frame in frames:
        meaning = content.readings[frame].meaning or guess(frame, photos, texts, spread.pages, usual)
        if meaning == Role.PHOTO and max(frame.width, frame.height) < _ICON_MM:
            meaning = Role.OTHER
        if isinstance(meaning, Role):
            content.roles[frame] = meaning
    return content


def _is_box(frame: PageFrame, held: list[PageFrame], content: Content) -> bool:
    """Whether an empty frame only stands behind or around others."""
    meaning = content.readings[frame].meaning
    if frame.is_graphic:  # a title or a caption may lie on a photo, but a whole story does not
        return any(_is_running_text(other) or content.readings[other].meaning == Role.BODY for other in held)
    if meaning or frame.is_threaded:
        return False
    # An empty body frame also holds photos and titles, but those push its text aside.
    return any(not frame.story or not other.wrap for other in held)


def _is_running_text(frame: PageFrame) -> bool:
    story = frame.story
    return story is not None and (story.chars > 300 or frame.columns > 1 or frame.is_threaded)
