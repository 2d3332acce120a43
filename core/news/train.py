"""Training a news model, and validating it on the log's last 24 hours."""

import copy
import math
from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np
import torch

from core.device import backing_off, best_device, one_thread
from core.errors import InvalidInput
from core.news.config import NewsConfig
from core.news.desk import Desk
from core.news.epochs import Examples, fit_trend, text_steps
from core.news.evaluate import Measures, Replay
from core.news.log import DAY, ClickLog
from core.news.metrics import auc_or_chance
from core.news.model import NewsModel
from core.news.personal import SETTINGS, choose_setting
from core.news.scoring import Blend, Crowd
from core.news.titles import LanguageModel, Titles
from core.news.trends import Trends
from core.progress import Progress, unreported
from core.values import Value

_PATIENCE = 2
_SAMPLED_READERS = 2000
_TEXT_BLENDS = [Blend(general=g, specialised=s) for g in (0, 0.3, 0.6, 1) for s in (0, 0.3, 0.6, 1)]


class TrainingReport(Value):
    model: str
    text_model: str
    stories: int
    training_impressions: int
    validation_impressions: int
    personal: float
    validation: Measures
    nrms_validation: Measures | None  # the yardstick by which `personal` was chosen
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Trained:
    desk: Desk  # with the model, and the log's stories and trends
    tuned_weights: bytes | None  # the language model's, if it was fine-tuned
    report: TrainingReport


def train_news(
    log: ClickLog, language: LanguageModel, config: NewsConfig, progress: Progress = unreported
) -> Trained:
    """Fine-tuning changes `language` in place."""
    with torch.random.fork_rng():
        training = _Training(log, language, config, progress)
        yardstick = None
        if config.has_trend:
            nrms = training.fit(config.model_copy(update={"model": "nrms", "fine_tune": False}))
            [yardstick] = training.measure(nrms, [Blend()])
        replay = training.fit(config)
    model = replay.model
    blends = [model.blend._replace(personal=setting) for setting in (SETTINGS if yardstick else [0.0])]
    measures = training.measure(replay, blends)
    chosen = choose_setting(measures, yardstick) if yardstick else 0
    model.blend, model.log_trends = blends[chosen], training.trends.to_bytes()
    model.remember(language)
    report = TrainingReport(
        model=config.model,
        text_model=language.name,
        stories=len(log.story_ids),
        training_impressions=len(training.earlier),
        validation_impressions=len(training.last_day),
        personal=model.blend.personal,
        validation=measures[chosen],
        nrms_validation=yardstick,
        notes=log.notes,
    )
    desk = Desk.opening(model.cpu(), log.story_ids, log.titles, replay.vectors)
    return Trained(desk, language.weights_to_bytes() if config.fine_tune else None, report)


class _Training:
    def __init__(
        self, log: ClickLog, language: LanguageModel, config: NewsConfig, progress: Progress
    ) -> None:
        cut = int(np.searchsorted(log.times, log.times[-1] - DAY, side="right"))
        self.earlier, self.last_day = log.part(0, cut), log.part(cut, len(log))
        for part, when in ((self.last_day, "in"), (self.earlier, "before")):
            if not part.contested.any():
                raise InvalidInput(
                    f"behaviors.tsv: no impression {when} the last 24 hours has both a clicked story (-1)"
                    " and a passed one (-0); the last 24 hours validate the model, and earlier ones train it"
                )
        self.device, self.progress = torch.device(best_device()), progress
        self.titles = Titles(log.titles, language.to(self.device), config, progress=progress)
        self.examples = Examples(self.earlier, config.user.history, self.device)
        self.trends, self.pool = Trends(), np.unique(log.shown)
        slot_features, self.story_features = self.trends.replay(log)
        self.earlier_features, self.last_day_features = np.split(slot_features, [log.bounds[cut]])
        sampled = np.random.default_rng(0).permutation(np.unique(log.readers))[:_SAMPLED_READERS]
        self.crowd_histories = [log.histories[reader] for reader in sampled]

    def measure(self, replay: Replay, blends: list[Blend]) -> list[Measures]:
        return replay.measure(blends, self.pool, self.story_features, _SAMPLED_READERS)

    def fit(self, config: NewsConfig) -> Replay:
        language, config = self.titles.language, self.examples.suited(config)
        pretrained = language.weights_to_bytes() if config.fine_tune else None

        def attempt(size: int) -> Replay:
            if pretrained:  # an attempt that ran out of memory leaves it partly tuned
                language.load_weights(pretrained)
            try:
                return self._fit(config.model_copy(update={"batch_size": size}))
            finally:
                language.eval().zero_grad()

        with nullcontext() if config.fine_tune else one_thread():
            return backing_off(attempt, config.batch_size, 2)

    def _fit(self, config: NewsConfig) -> Replay:
        """Train until the validation day stops improving, and return it as the best epoch scored it."""
        torch.manual_seed(config.seed)
        titles, language = self.titles, self.titles.language
        model = NewsModel(config, language.name, language.width).to(self.device)
        model.reduction = titles.reduction
        trend = self._fit_trend(model)
        groups = [
            {"params": [*model.title.parameters(), *model.user.parameters()], "lr": config.learning_rate}
        ]
        if config.fine_tune:
            groups.append({"params": list(language.parameters()), "lr": config.language_learning_rate})
        optimiser = torch.optim.Adam(groups)
        steps = math.ceil(len(self.examples) / config.batch_size)
        highest, best_epoch, tuned = -1.0, 0, None
        for epoch in range(config.epochs):
            language.train(config.fine_tune)
            for step, _ in enumerate(text_steps(model.train(), titles, self.examples, optimiser, trend), 1):
                self.progress(f"Training {config.model}", epoch * steps + step, config.epochs * steps)
            language.eval()
            if config.fine_tune:
                titles.read(self.progress)
            replay = self._validate(copy.deepcopy(model).eval())
            if (auc := replay.auc(replay.model.blend)) > highest:
                highest, kept, best_epoch = auc, replay, epoch
                tuned = language.weights_to_bytes() if config.fine_tune else None
            elif epoch - best_epoch >= _PATIENCE:
                break
        if tuned:
            language.load_weights(tuned)
        self.progress(f"Training {config.model}", config.epochs * steps, config.epochs * steps)
        return kept

    def _fit_trend(self, model: NewsModel) -> torch.Tensor | None:
        """Returns its logit for each slot that trains."""
        if model.trend is None:
            return None
        read = self.last_day.already_read().astype(np.float32)

        def validate() -> float:
            scores = model.trend_logits(self.last_day_features) + model.read_logit * read
            return auc_or_chance(self.last_day, scores)

        fit_trend(model.trend, self.examples, self.earlier_features, validate)
        logits = torch.from_numpy(model.trend_logits(self.earlier_features)).to(self.device)
        return logits + model.read_logit * self.examples.read

    def _validate(self, model: NewsModel) -> Replay:
        vectors = self.titles.all_vectors(model.title).cpu().numpy()
        if not np.isfinite(vectors).all():
            raise InvalidInput("training diverged; lower learning_rate, or use another text model")
        model.crowd = Crowd.of(model.user_vectors(vectors, self.crowd_histories), vectors[self.pool])
        replay = Replay(model, self.last_day, vectors, self.last_day_features)
        if model.config.has_trend:  # text counts only as far as it helps on a day it has not seen
            model.blend = max(_TEXT_BLENDS, key=replay.auc)
        return replay
