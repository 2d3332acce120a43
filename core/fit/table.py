"""A catalogue's capacities, calibrated and laid out so that one story is judged against all at once."""

from collections.abc import Sequence
from typing import Any

from core.fit.article import Article
from core.fit.calibration import NO_ROOM
from core.fit.capacity import Capacity
from core.fit.photos import PhotoFrames
from core.fit.settings import FitSettings
from core.fit.texts import TextFrames
from core.fit.verdict import Verdict


class FitTable:
    """Templates are known by their index in `capacities`."""

    def __init__(self, capacities: Sequence[Capacity], settings: FitSettings) -> None:
        self._texts = {
            name: TextFrames(
                [capacity.texts.get(name, NO_ROOM) for capacity in capacities],
                getattr(settings, name),
                essential=name in ("body", "title"),
                flex=settings.headline_flex if name == "title" else 0.0,
            )
            for name in ("body", "title", "subtitle", "lead", "quote")
        }
        self._photos = PhotoFrames(capacities, settings)

    def judge(self, article: Article) -> Verdict:
        return Verdict(self._texts, self._photos, article)

    def capacity(self, template: int) -> dict[str, Any]:
        """What a template holds, under the names of `article`; a class with no frame has 0."""
        held: dict[str, Any] = {
            f"{name}_chars": text.capacity[template] for name, text in self._texts.items()
        }
        held["photos"] = []
        for place in self._photos.places(template):
            element, width, height, _ = self._photos.frames[place]
            caption = self._photos.captions.capacity[place]
            held["photos"].append(
                {"element": element, "width": width, "height": height, "caption_chars": caption}
            )
        return held
