"""The class of a frame, as far as its names tell it."""

from collections import Counter
from typing import NamedTuple

from core.formats.indesign.frames import PageFrame
from core.formats.indesign.roles import RoleMapping
from core.formats.indesign.stories import FrameStory, Passage
from core.formats.indesign.vocabulary import EMBLEMS, IGNORE, NEUTRAL, WORDS, Meaning
from core.formats.words import words
from core.templates.roles import Role

HEADINGS = (Role.TAG, Role.TITLE, Role.SUBTITLE, Role.LEAD)
_SHORT = 400  # characters; a longer text in a body style is the body, whatever its frame is called
_LONG = 900  # characters; more than any lead, quote or caption
_TITLE_RATIO = 1.4  # of a headline's type size to that of the text under it


class NameReading(NamedTuple):
    meaning: Meaning | None
    openings: tuple[tuple[Role, Passage], ...] = ()  # headings that run at the top of the same story


class Namer:
    def __init__(self, roles: RoleMapping) -> None:
        self._roles = roles
        self._stories: dict[str, NameReading] = {}
        self.unrecognised: dict[str, None] = {}  # in order of appearance

    def read(self, frame: PageFrame) -> NameReading:
        """The user's mapping speaks first; then paragraph style, object style, label and tag."""
        layer = self._roles.chosen(frame.layer) or WORDS.get("".join(words(frame.layer)), (0, None))[1]
        if layer == IGNORE:
            return NameReading(IGNORE)
        story = frame.story
        if story and frame.story_id not in self._stories:
            self._stories[frame.story_id] = self._read_story(story)
        text = self._stories[frame.story_id] if story else NameReading(None)
        if chosen := next(filter(None, map(self._roles.chosen, frame.names)), None):
            return text if chosen == text.meaning else NameReading(chosen)
        named = list(filter(None, map(self._roles.meaning, frame.names)))
        if story and (story.chars or frame.is_threaded):
            named = [meaning for meaning in named if meaning != Role.PHOTO]
        if frame.is_graphic:  # "Lead photo" is a photo, and so is a picture in the style "Caption box"
            return NameReading(IGNORE if IGNORE in named else Role.OTHER if _is_emblem(frame) else Role.PHOTO)
        own = next(iter(named), None)
        if story and text.meaning:
            # A body style is what text has until it is given another, so a frame's own name outranks it.
            is_default = text == NameReading(Role.BODY) and not self._roles.chosen(story.main.style)
            return NameReading(own) if own and is_default and story.chars < _SHORT else text
        if not own:
            self._report(
                *frame.names, *(n for p in (story.passages if story else []) for n in (p.style, p.tag))
            )
        return NameReading(own, text.openings if own in (None, Role.BODY) else ())

    def _read_story(self, story: FrameStory) -> NameReading:
        passages = [(self._of_passage(passage), passage) for passage in story.passages]
        main = story.main
        if passages and passages[0][0] is None and passages[0][1].size >= _TITLE_RATIO * main.size:
            passages[0] = Role.TITLE if 3 < passages[0][1].chars < 200 else None, passages[0][1]
        chars: Counter[Meaning | None] = Counter()
        for meaning, passage in passages:
            chars[meaning] += passage.chars
        commonest = max(chars, key=chars.__getitem__, default=None)
        if commonest == Role.OTHER:  # a credit can be longer than the caption that it follows
            commonest = next((role for role in (Role.CAPTION, Role.QUOTE) if role in chars), commonest)
        if commonest in (Role.CAPTION, Role.QUOTE, IGNORE):
            return NameReading(commonest)
        rest: Meaning | None = Role.BODY if Role.BODY in chars else commonest
        if rest in HEADINGS:  # a stack of headings: the last one fills the frame
            rest = next(meaning for meaning, _ in reversed(passages) if meaning in HEADINGS)
        openings: list[tuple[Role, Passage]] = []
        for meaning, passage in passages:
            if meaning == rest or len(openings) > len(HEADINGS) * 2:
                break
            if meaning is None:
                self._report(passage.style)
            elif isinstance(meaning, Role) and meaning in (*HEADINGS, Role.OTHER):
                openings.append((meaning, passage))
        return NameReading(Role.BODY if rest is None and openings else rest, tuple(openings))

    def _of_passage(self, passage: Passage) -> Meaning | None:
        names = (passage.style, passage.tag)
        # "Texte rubrique sport" is no tag when it runs to columns.
        long_text = passage.chars > _LONG and Role.BODY in map(self._roles.meaning, words(passage.style))
        meanings = [*map(self._roles.chosen, names), Role.BODY if long_text else None]
        meanings += map(self._roles.meaning, names)
        return next((meaning for meaning in meanings if meaning and meaning != Role.PHOTO), None)

    def _report(self, *names: str) -> None:
        for name in names:
            if not set(words(name)) <= NEUTRAL and not self._roles.meaning(name):
                self.unrecognised[name] = None


def _is_emblem(frame: PageFrame) -> bool:
    return any(not EMBLEMS.isdisjoint(words(name)) for name in frame.names)
