"""Replaying a click log through a model."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Indices, Matrix
from core.device import best_device
from core.news.desk import Desk
from core.news.log import ClickLog
from core.news.metrics import RankingAccuracy, accuracy, auc_or_chance, mean_jaccard
from core.news.model import NewsModel
from core.news.scoring import Blend, Slate, Terms, best
from core.news.titles import LanguageModel
from core.news.trends import Trends
from core.progress import Progress, unreported
from core.values import Value

TABLE_4 = {
    "general": Blend(trend=0, specialised=0),
    "specialised": Blend(trend=0, general=0),
    "both": Blend(trend=0),
}


class Measures(Value):
    """None where the log cannot tell: no impression with both classes, or only one history."""

    auc: float | None
    mrr: float | None
    ndcg5: float | None
    ndcg10: float | None
    jacsim20: float | None


class EvaluationReport(Measures):
    model: str
    personal: float
    impressions: int
    one_class: int  # labelled, but left out of the measures
    unlabelled: int
    histories: int
    table4: dict[str, Measures]  # the user vectors alone, with no trend; empty for NRMS, which has one
    rankings: list[tuple[str, list[str]]]  # each unlabelled impression's id, and its stories best first
    notes: tuple[str, ...]


@dataclass
class Replay:
    """A log's impressions with every term of their scores, ready for any blend."""

    model: NewsModel
    log: ClickLog
    vectors: Matrix
    slot_features: Matrix

    def __post_init__(self) -> None:
        model, log = self.model, self.log
        slots = log.slots_by_reader()
        self.histories = [log.histories[reader] for reader in slots]
        users = model.user_vectors(self.vectors, self.histories)
        self.readers = model.crowd.readers(users, centred=model.config.has_trend)
        self.distinctness = model.crowd.distinctness(self.vectors)
        trend, read, read_logit = model.trend_logits(self.slot_features), log.already_read(), model.read_logit
        terms = np.empty((len(Terms._fields), len(log.shown)), np.float32)
        for reader, at in zip(self.readers, slots.values(), strict=True):
            terms[:, at] = model.crowd.terms(
                reader, self._slate(log.shown[at], trend[at]), read[at], read_logit
            )
        self.terms = Terms(*terms)

    def _slate(self, stories: Indices, trend: Matrix) -> Slate:
        return Slate(self.vectors[stories], self.distinctness[stories], trend)

    def auc(self, blend: Blend) -> float:
        return auc_or_chance(self.log, blend.score(self.terms))

    def measure(
        self, blends: Sequence[Blend], pool: Indices, story_features: Matrix, most_readers: int | None = None
    ) -> list[Measures]:
        """JacSim@20 is over the stories of `pool`, with the trends that `story_features` describe."""
        slate, read_logit = (
            self._slate(pool, self.model.trend_logits(story_features[pool])),
            self.model.read_logit,
        )
        chosen = np.random.default_rng(0).permutation(len(self.readers))[:most_readers]
        lists = np.empty((len(blends), len(chosen), min(20, len(pool))), np.intp)
        for place, reader in enumerate(chosen):
            read = np.zeros(len(self.vectors), bool)
            read[self.histories[reader]] = True
            terms = self.model.crowd.terms(self.readers[reader], slate, read[pool], read_logit)
            lists[:, place] = [best(blend.score(terms), 20) for blend in blends]
        measures = []
        for blend, top in zip(blends, lists, strict=True):
            measured = accuracy(self.log, blend.score(self.terms))
            figures = measured._asdict() if measured else dict.fromkeys(RankingAccuracy._fields)
            measures.append(Measures(**figures, jacsim20=mean_jaccard(top)))
        return measures


def evaluate_news(
    desk: Desk,
    log: ClickLog,
    language: LanguageModel,
    personal: float | None = None,
    progress: Progress = unreported,
) -> EvaluationReport:
    """Score every impression as it would have been served at its time. Changes nothing."""
    model = copy.deepcopy(desk.model).to(best_device())
    blend = model.blend if personal is None else model.blend._replace(personal=personal)
    pool = np.unique(log.shown)
    needed = np.unique(
        np.concatenate([pool, *(each[-model.config.user.history :] for each in log.histories)])
    )
    vectors = np.zeros((len(log.titles), model.config.user.width), np.float32)
    vectors[needed] = desk.stories.vectors_of(
        [log.titles[story] for story in needed], lambda new: model.story_vectors(new, language, progress)
    )
    trends = Trends.from_bytes(model.log_trends)
    if trends.now >= log.times[0]:  # the training log would tell this one its future
        trends = Trends()
    progress("Replaying impressions", 0, len(log))
    slot_features, story_features = trends.replay(log)
    replay = Replay(model, log, vectors, slot_features)
    table4 = {} if model.config.model == "nrms" else TABLE_4
    served, *parts = replay.measure([blend, *table4.values()], pool, story_features)
    scores, rankings = blend.score(replay.terms), []
    for impression in np.flatnonzero(~log.labelled).tolist():
        slots = log.slots(impression)
        ranked = log.shown[slots][best(scores[slots], len(scores[slots]))]
        rankings.append((log.impression_ids[impression], [log.story_ids[story] for story in ranked]))
    progress("Replaying impressions", len(log), len(log))
    return EvaluationReport(
        **served.model_dump(),
        model=model.config.model,
        personal=blend.personal,
        impressions=len(log),
        one_class=int((log.labelled & ~log.contested).sum()),
        unlabelled=len(rankings),
        histories=len(replay.readers),
        table4=dict(zip(table4, parts, strict=True)),
        rankings=rankings,
        notes=log.notes,
    )
