"""One story against the whole catalogue."""

from bisect import insort
from typing import Any, cast

import numpy as np

from core.arrays import Floats, Indices, Mask
from core.fit import wording
from core.fit.article import Article
from core.fit.photos import PhotoFrames
from core.fit.report import FitReport
from core.fit.texts import TextFrames

# The work of rewriting a whole text, the body's being 1. Losing all of one is a last resort.
_WORK = {"body": 1.0, "title": 0.2, "subtitle": 0.15, "lead": 0.25, "quote": 0.2}
_NO_FRAME = 10.0
_SAME_WORK = 1e-5  # closer than this is a tie, and the better-ranked template wins it


class Verdict:
    """`tests` holds a request field and a mask for each known part of the story; one that passes all fits."""

    def __init__(self, texts: dict[str, TextFrames], photos: PhotoFrames, article: Article) -> None:
        self.tests: list[tuple[str, Mask]] = []
        self._texts: list[tuple[str, TextFrames, int]] = []
        for name, frames in texts.items():
            if (chars := getattr(article, f"{name}_chars")) is not None:
                self._texts.append((name, frames, chars))
                self.tests.append((f"article.{name}_chars", frames.admits(chars)))
        self._photos = photos
        self._offers = None if article.photos is None else photos.offers(article.photos)
        if self._offers is not None:
            self.tests.append(("article.photos", photos.admits(self._offers)))
        self._reports: dict[int, FitReport] = {}

    def report(self, template: int) -> FitReport:
        if template in self._reports:
            return self._reports[template]
        fit: dict[str, Any] = {"fits": True}
        for name, frames, chars in self._texts:
            if frames.capacity[template] or (chars and frames.essential):
                fit[name] = text = frames.report(chars, template)
                if not text["fits"]:
                    fit["fits"] = False
            elif chars:
                fit.setdefault("unused_texts", []).append(name)
        if self._offers is not None:
            fit["photos"], fit["unused_photos"] = self._photos.report(self._offers, template)
            if not self.tests[-1][1][template]:
                fit["fits"] = False
        self._reports[template] = report = cast("FitReport", fit)
        return report

    def summary(self, template: int) -> str:
        return wording.summary(self.report(template))

    def changes(self, template: int) -> list[str]:
        """The least that makes the story fit."""
        changes = []
        for name, frames, chars in self._texts:
            if change := frames.shortfall(chars, template):
                changes.append(
                    wording.text_change(name, chars, change, frames.lines(abs(change), template))
                    if frames.capacity[template]
                    else f"leave out the {name}, which has no frame"
                )
        if self._offers is None or self.tests[-1][1][template]:
            return changes
        captions = self._photos.captions
        for place, fit in zip(self._photos.places(template), self.report(template)["photos"], strict=True):
            if fit["photo"] is None or not self._photos.suits(self._offers[fit["photo"]], place):
                changes.append(wording.photo_change(fit))
            if fit["photo"] is not None and "caption" in fit and not fit["caption"]["fits"]:
                name, chars = f"caption of photo {fit['photo'] + 1}", fit["caption"]["chars"]
                change = captions.shortfall(chars, place)
                changes.append(wording.text_change(name, chars, change, captions.lines(abs(change), place)))
        return changes

    def nearest_misses(self, candidates: Indices, n: int) -> list[int]:
        """The `n` candidates that do not fit and take the least work; ties keep their order."""
        if n <= 0 or not self.tests:
            return []
        fits = self.tests[0][1]
        for _, mask in self.tests[1:]:
            fits = fits & mask
        candidates = np.asarray(candidates, dtype=np.intp)
        misses = candidates[~fits[candidates]]
        work = np.zeros(len(misses))
        for name, frames, chars in self._texts:
            work += _WORK[name] * frames.excess(chars, misses)
            if chars and frames.essential:
                work[frames.absent[misses]] += _NO_FRAME
        if self._offers is None:
            return misses[_lowest(work, n)].tolist()  # type: ignore[no-any-return]

        # Assigning photos is the slow part, so it is done only where a lower bound leaves a chance.
        wrong = ~self.tests[-1][1][misses]
        first = _lowest(work + wrong * self._photos.least_work(self._offers, misses), n)
        if not wrong[first].any():
            return misses[first].tolist()  # type: ignore[no-any-return]
        bounds = work + wrong * self._photos.work_if_shared(self._offers, misses)
        best: list[tuple[int, int]] = []
        steps = _steps(bounds)
        for place in np.argsort(steps, kind="stable"):
            if len(best) >= n and (steps[place], place) > best[n - 1]:
                break
            photo_work = self._photos.work(self._offers, misses[place]) if wrong[place] else 0.0
            insort(best, (int((work[place] + photo_work) / _SAME_WORK + 0.5), int(place)))
        return [int(misses[place]) for _, place in best[:n]]


def _steps(work: Floats) -> Indices:
    return (work / _SAME_WORK + 0.5).astype(np.int64)


def _lowest(work: Floats, n: int) -> Indices:
    """The places of the `n` lowest values, lowest first and stable, without sorting them all."""
    keys = _steps(work) * len(work) + np.arange(len(work))
    return np.sort(np.partition(keys, n)[:n] if n < len(keys) else keys) % max(len(work), 1)
