"""What a news worker holds in memory: a model, its stories, and their trends.

"Now" is the time of the latest impression that the desk knows, never the wall clock. A log that ended
long ago is served as it stood at its end, and every worker gives the same answer from the same state.
"""

import copy
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from core.arrays import Indices, Matrix
from core.device import one_thread
from core.errors import Incompatible
from core.news import updates
from core.news.config import NewsConfig
from core.news.log import DAY
from core.news.model import NewsModel
from core.news.scoring import Slate, best
from core.news.stories import Stories
from core.news.titles import LanguageModel
from core.news.trends import Trends
from core.news.values import NewsRequest
from core.packing import Arrays, pack, unpack
from core.progress import Progress, unreported

MAX_STORIES = 100_000
CURRENT_AFTER_SHOWING = 7 * DAY
CURRENT_AFTER_PUBLISHING = 2 * DAY
LATEST_ARRIVAL = 3 * DAY  # ids are remembered this long, so anything older could be counted twice
_TREND_MEMORY = 30 * DAY
_DEFAULT_N = 10


class _Ready(NamedTuple):
    """What requests share until the next update."""

    trend: Matrix  # of every story
    current: Indices
    slate: Slate  # of the current ones


@dataclass
class Desk:
    """Once prepared, any number of threads may read it, as long as updates go to a copy (`after`)."""

    model: NewsModel
    stories: Stories
    trends: Trends
    counted: dict[int, float] = field(default_factory=dict)  # recent impressions' hashed ids and times
    most_stories: int = MAX_STORIES

    def __post_init__(self) -> None:
        self._ready: _Ready | None = None
        self._index_stories()

    @classmethod
    def opening(cls, model: NewsModel, ids: list[str], titles: list[str], vectors: Matrix) -> Self:
        stories = Stories(list(ids), list(titles), vectors, np.full(len(ids), -np.inf))
        return cls(model, stories, Trends.from_bytes(model.log_trends))

    @classmethod
    def untrained(cls) -> Self:
        """It answers no request, but keeps events until a trained desk inherits them."""
        model = NewsModel(NewsConfig(), "", 1)
        return cls.opening(model, [], [], np.zeros((0, model.config.user.width), np.float32))

    def recommend(self, request: NewsRequest) -> dict[str, Any]:
        """Rank the candidates or, given none, the current stories that the reader has not read."""
        model, stories, ready = self.model, self.stories, self.prepare()
        history = stories.find(request.history)
        read = np.zeros(len(stories), bool)
        read[history] = True
        n = request.n or (_DEFAULT_N if request.candidates is None else len(request.candidates))
        if request.candidates is not None:
            pools = [stories.find(dict.fromkeys(request.candidates))]
        elif np.count_nonzero(~read[ready.current]) >= n:
            pools = [ready.current]
        else:  # older stories fill a list that the current ones cannot
            pools = [ready.current, np.setdiff1d(np.arange(len(stories)), ready.current)]
        blend = model.blend if request.personal is None else model.blend._replace(personal=request.personal)
        with one_thread():  # torch's idle threads would spin against numpy's in the next step
            users = model.user_vectors(stories.vectors, [history])
        [reader] = model.crowd.readers(users, centred=model.config.has_trend)
        chosen: list[dict[str, Any]] = []
        for rows in pools:
            slate = ready.slate if rows is ready.current else self._slate(rows, ready.trend)
            scores = blend.score(model.crowd.terms(reader, slate, read[rows], model.read_logit))
            if request.candidates is None:
                rows, scores = rows[~read[rows]], scores[~read[rows]]
            for place in best(scores, n - len(chosen)) if len(rows) else ():
                row = rows[place]
                chosen.append(
                    {"id": stories.ids[row], "title": stories.titles[row], "score": float(scores[place])}
                )
        named = dict.fromkeys(request.history + (request.candidates or ()))
        return {
            "model": model.config.model,
            "personal": blend.personal,
            "stories": chosen,
            "unknown": [id for id in named if id not in stories.rows],
        }

    def prepare(self) -> _Ready:
        """Bring the trends up to date. The first request after an update does so, unless you have."""
        if self._ready is None:
            trends, rows = self.trends, self._trend_rows
            tracked = np.arange(len(trends.rows) + 1)
            trend = self.model.trend_logits(trends.features(tracked, trends.now))[rows]
            current = np.flatnonzero(
                (trends.moments[rows, 1] >= trends.now - CURRENT_AFTER_SHOWING)
                | (self.stories.published >= trends.now - CURRENT_AFTER_PUBLISHING)
            )
            self._ready = _Ready(trend, current, self._slate(current, trend))
        return self._ready

    def _slate(self, rows: Indices, trend: Matrix) -> Slate:
        return Slate(self.stories.vectors[rows], self._distinctness[rows], trend[rows])

    def _index_stories(self) -> None:
        self._trend_rows = self.trends.find(self.stories.ids)
        self._distinctness = self.model.crowd.distinctness(self.stories.vectors)
        self._ready = None

    def after(self, changes: Iterable[bytes]) -> Self:
        """A copy that has taken in these updates. Stories never change in place, so they are shared."""
        desk = copy.copy(self)
        desk.trends, desk.counted = self.trends.copy(), dict(self.counted)
        desk._trend_rows = self._trend_rows.copy()
        desk.apply(*changes)
        return desk

    def apply(self, *changes: bytes) -> None:
        """Take in what `core.news.updates` made. Applying it twice equals applying it once."""
        sent, dated = [], []
        for change in changes:
            facts, arrays = unpack(updates.KIND, change)
            if "impressions" in facts:
                self._record(facts["impressions"])
            elif facts["model"] == self.model.fingerprint:
                sent.append(Stories(facts["ids"], facts["titles"], **arrays))
                dated += facts["dated"]
            else:
                raise Incompatible("these stories were encoded for another news model; send them again")
        if sent:  # together, as adding takes time in proportion to the stories held
            self._add(Stories.concatenate(sent), dated)

    def _add(self, new: Stories, dated: list[bool]) -> None:
        self.stories = self.stories.joined(new, dated)
        if len(self.stories) > self.most_stories:
            last_shown = self.trends.moments[self.trends.find(self.stories.ids), 1]
            by_activity = np.argsort(np.maximum(last_shown, self.stories.published), kind="stable")
            self.stories = self.stories.only(np.sort(by_activity[-self.most_stories :]))
        self._index_stories()

    def _record(self, impressions: list[tuple[int, float, list[str], list[str]]]) -> None:
        trends, reference = self.trends, self.trends.reference
        for key, at, shown, clicked in sorted(impressions, key=lambda impression: impression[1]):
            if key in self.counted or at < trends.now - LATEST_ARRIVAL:
                continue
            self.counted[key] = at
            rows = trends.admit(shown)  # also those of stories that have yet to arrive
            trends.record(rows, np.array([id in clicked for id in shown]), at)
            self._trend_rows[self.stories.find(shown)] = rows[[id in self.stories.rows for id in shown]]
        if trends.reference != reference or len(trends.rows) > 2 * self.most_stories:  # about once a day
            self._forget()
        self._ready = None

    def _forget(self) -> None:
        trends = self.trends
        self.counted = {key: at for key, at in self.counted.items() if at >= trends.now - LATEST_ARRIVAL}
        ids, last_shown = list(trends.rows), trends.moments[1 : len(trends.rows) + 1, 1]
        latest = np.argsort(last_shown, kind="stable")[-self.most_stories :]
        trends.keep([ids[row] for row in latest if last_shown[row] >= trends.now - _TREND_MEMORY])
        self._index_stories()

    def inherit(self, earlier: "Desk", language: LanguageModel, progress: Progress = unreported) -> None:
        """After a training, keep what events gave the earlier desk."""
        if earlier.counted:
            self.trends.merge(earlier.trends)
        self.counted = dict(earlier.counted)
        sent = earlier.stories.only(np.flatnonzero(np.isfinite(earlier.stories.published)))
        sent.vectors = self.stories.vectors_of(
            sent.titles, lambda new: self.model.story_vectors(new, language, progress)
        )
        self._add(sent, [True] * len(sent))

    def to_bytes(self) -> bytes:
        """Everything but the model, which has bytes of its own."""
        facts = {"model": self.model.fingerprint, "ids": self.stories.ids, "titles": self.stories.titles}
        arrays: Arrays = {
            "vectors": self.stories.vectors,
            "published": self.stories.published,
            "trends": np.frombuffer(self.trends.to_bytes(), np.uint8),
            "counted": np.fromiter(self.counted, np.int64),
            "counted_at": np.fromiter(self.counted.values(), np.float64),
        }
        return pack("news desk", facts, arrays)

    @classmethod
    def from_bytes(cls, model: NewsModel, data: bytes) -> Self:
        facts, arrays = unpack("news desk", data)
        if facts["model"] != model.fingerprint:
            raise Incompatible("the stored stories belong to another news model")
        stories = Stories(facts["ids"], facts["titles"], arrays["vectors"], arrays["published"])
        counted = dict(zip(arrays["counted"].tolist(), arrays["counted_at"].tolist(), strict=True))
        return cls(model, stories, Trends.from_bytes(arrays["trends"].tobytes()), counted)
