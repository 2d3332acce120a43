"""A story's photos and their captions against every template's photo frames."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Indices, Mask
from core.fit.article import Photo
from core.fit.assignment import can_fill, cheapest
from core.fit.calibration import NO_ROOM
from core.fit.capacity import Capacity
from core.fit.report import PhotoFit
from core.fit.settings import FitSettings
from core.fit.texts import TextFrames

_ROUNDING = 1e-9  # a 4:3 photo in a square frame loses 25% exactly, and fits
# The work that a change takes, where cutting a tenth of the body is 0.1.
_ANY_CHANGE, _WHOLE_CROP, _WHOLE_CAPTION, _NEW_PHOTO = 0.05, 0.5, 0.1, 0.7
_WORK_FIRST = 1e6  # an assignment takes the least work, and then crops least


class Offer(NamedTuple):
    """A photo's aspect ratio, the frame ratios that it suits and the length of its caption."""

    aspect: float | None
    narrowest: float
    widest: float
    caption: int | None


class PhotoFrames:
    """The catalogue's frames, sorted by aspect ratio so that a photo suits one stretch of them."""

    def __init__(self, capacities: Sequence[Capacity], settings: FitSettings) -> None:
        self._max_crop = settings.max_crop + _ROUNDING
        every = [frame for capacity in capacities for frame in capacity.photos]
        aspects = np.array([frame.width / frame.height for frame in every])
        order = np.argsort(aspects, kind="stable")
        self._aspects = aspects[order]
        self._aspect_list: list[float] = self._aspects.tolist()
        self.frames = [every[index] for index in order.tolist()]
        self.captions = TextFrames([frame.caption or NO_ROOM for frame in self.frames], settings.caption)

        places = np.argsort(order)
        self._counts: Indices = np.array([len(capacity.photos) for capacity in capacities], dtype=np.intp)
        self._owners = np.repeat(np.arange(len(capacities)), self._counts)[order]
        ends = np.cumsum(self._counts)
        self._place_list: list[int] = places.tolist()
        self._starts: list[int] = [0, *ends.tolist()]
        self._frameless: Mask = self._counts == 0
        self._frameless.flags.writeable = False
        # Templates with as many frames as each other are judged together: one column of places each.
        self._groups = []
        for count in sorted(set(self._counts.tolist()) - {0}):
            members = np.flatnonzero(self._counts == count)
            self._groups.append((count, members, places[ends[members] + np.arange(-count, 0)[:, None]]))

    def places(self, template: int) -> list[int]:
        """Where a template's frames stand among all the frames."""
        return self._place_list[self._starts[template] : self._starts[template + 1]]

    def offers(self, photos: Sequence[Photo]) -> list[Offer]:
        kept = 1 - self._max_crop
        return [
            Offer(aspect := photo.width / photo.height, aspect * kept, aspect / kept, photo.caption_chars)
            if photo.width and photo.height
            else Offer(None, 0.0, inf, photo.caption_chars)
            for photo in photos
        ]

    def admits(self, offers: list[Offer]) -> Mask:
        """The templates whose every frame can have a photo that suits it, caption included."""
        if not offers:
            return self._frameless
        bits = np.uint8 if len(offers) <= 8 else np.uint64
        suited: NDArray[Any] = np.zeros(len(self.frames), bits)
        for photo, (_, narrowest, widest, caption) in enumerate(offers):
            among = slice(bisect_left(self._aspect_list, narrowest), bisect_right(self._aspect_list, widest))
            stretch, bit = suited[among], bits(1 << photo)
            stretch |= bit if caption is None else self.captions.admits(caption, among).view(np.uint8) * bit
        admitted = self._frameless.copy()
        for count, members, places in self._groups:
            if count > len(offers):
                break
            admitted[members] = can_fill(suited.take(places))
        return admitted

    def assign(self, offers: list[Offer], places: list[int]) -> tuple[list[int], list[list[float]]]:
        """The photo for each frame (one past the story's own is a new one), and what every pair costs."""
        costs = []
        new_photos = [_WORK_FIRST * _NEW_PHOTO] * (len(places) - len(offers))
        for place in places:
            shape, row = self._aspect_list[place], []
            for aspect, narrowest, widest, caption in offers:
                cost = 0.0 if aspect is None else 1 - (aspect / shape if aspect < shape else shape / aspect)
                if not narrowest <= shape <= widest:
                    cost += _WORK_FIRST * (_ANY_CHANGE + _WHOLE_CROP * (cost - self._max_crop))
                if caption is not None and (change := self.captions.shortfall(caption, place)):
                    share = abs(change) / max(caption, caption + change)
                    cost += _WORK_FIRST * (_ANY_CHANGE + _WHOLE_CAPTION * share)
                row.append(cost)
            costs.append(row + new_photos)
        return cheapest(costs), costs

    def report(self, offers: list[Offer], template: int) -> tuple[list[PhotoFit], list[int]]:
        """Each frame with its photo, and the photos left over."""
        places = self.places(template)
        if not places:
            return [], list(range(len(offers)))
        chosen, costs = self.assign(offers, places)
        fits: list[PhotoFit] = []
        for place, photo, row in zip(places, chosen, costs, strict=True):
            element, width, height, _ = self.frames[place]
            fit: PhotoFit = {
                "fits": row[photo] < 1,
                "frame": {"element": element, "width": width, "height": height},
                "photo": None,
                "crop_loss": None,
            }
            if photo < len(offers):
                fit["photo"] = photo
                aspect, _, _, caption = offers[photo]
                if aspect is not None:
                    ratio = aspect * height / width
                    fit["crop_loss"] = int(1000.5 - 1000 * (ratio if ratio < 1 else 1 / ratio)) / 1000
                if caption is not None and self.captions.capacity[place]:
                    fit["caption"] = self.captions.report(caption, place)
            fits.append(fit)
        return fits, [photo for photo in range(len(offers)) if photo not in chosen]

    def suits(self, offer: Offer, place: int) -> bool:
        return offer.narrowest <= self._aspect_list[place] <= offer.widest

    def work(self, offers: list[Offer], template: int) -> float:
        """How much has to change before the photos fit."""
        chosen, costs = self.assign(offers, self.places(template))
        return sum(int(row[photo]) for row, photo in zip(costs, chosen, strict=True)) / _WORK_FIRST

    def least_work(self, offers: list[Offer], templates: Indices) -> Floats:
        """A quick lower bound of `work`, for templates that are not admitted."""
        work: Floats = np.maximum((self._counts[templates] - len(offers)) * _NEW_PHOTO, _ANY_CHANGE)
        return work

    def work_if_shared(self, offers: list[Offer], templates: Indices) -> Floats:
        """A closer bound, and a slower one: each frame takes its best photo, even if another has it."""
        best = np.full(len(self.frames), _NEW_PHOTO)
        for aspect, narrowest, widest, caption in offers:
            work = np.zeros(len(best))
            if aspect is not None:
                start, end = (
                    bisect_left(self._aspect_list, narrowest),
                    bisect_right(self._aspect_list, widest),
                )
                whole = _ANY_CHANGE + _WHOLE_CROP * (1 - self._max_crop)
                work[:start] = whole - _WHOLE_CROP / aspect * self._aspects[:start]
                work[end:] = whole - _WHOLE_CROP * aspect / self._aspects[end:]
            if caption is not None:
                share = self.captions.excess(caption, slice(None))
                work += (share > 0) * _ANY_CHANGE + _WHOLE_CAPTION * share
            np.minimum(best, work, out=best)
        total = np.bincount(self._owners, best, len(self._counts))
        return np.maximum(total[templates], self.least_work(offers, templates))
