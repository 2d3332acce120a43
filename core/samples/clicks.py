"""A simulated click log: readers with favourite topics, and stories that flare up and fade within hours."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from core.arrays import Indices
from core.formats.mind import BEHAVIORS, NEWS
from core.news.log import DAY, HOUR
from core.samples.headlines import TOPICS, headline
from core.values import Value

_START = datetime(2025, 3, 3, 7, tzinfo=UTC).timestamp()
_PARTS = ("train", "test")


class ClickLogConfig(Value):
    impressions: Annotated[int, Field(ge=10, le=10**6)] = 6000  # in each of the two parts
    readers: Annotated[int, Field(ge=1, le=10**5)] = 500
    days: Annotated[int, Field(ge=2, le=60)] = 5  # of each part
    stories_a_day: Annotated[int, Field(ge=20, le=2000)] = 150
    archive_days: Annotated[int, Field(ge=1, le=60)] = 5  # before the log, for the histories
    taste: Annotated[float, Field(ge=0, le=5)] = 0.5  # how much topics count, beside trends
    seed: Annotated[int, Field(ge=0)] = 0


def sample_click_logs(config: ClickLogConfig) -> dict[str, dict[str, bytes]]:
    """The MIND files of a training period and of the test period after it, by folder and file name."""
    site = _Site(config)
    return {name: site.period(number * config.days * DAY) for number, name in enumerate(_PARTS)}


def write_click_logs(folder: Path, config: ClickLogConfig) -> None:
    """Write `folder`/train and `folder`/test."""
    for part, files in sample_click_logs(config).items():
        (folder / part).mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            (folder / part / name).write_bytes(data)


class _Site:
    def __init__(self, config: ClickLogConfig) -> None:
        self.config, self.rng = config, np.random.default_rng(config.seed)
        rng, count = self.rng, config.stories_a_day * (config.archive_days + 2 * config.days)
        self.published = np.sort(rng.uniform(-config.archive_days * DAY, 2 * config.days * DAY, count))
        self.topic, hooked = rng.integers(len(TOPICS), size=count), rng.random(count) < 0.15
        self.titles = [headline(topic, hook, rng) for topic, hook in zip(self.topic, hooked, strict=True)]
        self.appeal = rng.normal(0, 0.7, count) + 0.4 * hooked + rng.normal(0, 0.2, len(TOPICS))[self.topic]
        self.prominence = np.exp(rng.normal(0, 1, count) + 0.5 * self.appeal)
        self.life = 3 * HOUR * np.exp(rng.normal(0, 0.7, count))
        self.liking = np.log(rng.dirichlet(np.full(len(TOPICS), 0.6), config.readers) + 0.03)
        self.activity = np.exp(rng.normal(0, 1, config.readers))

    def period(self, start: float) -> dict[str, bytes]:
        config, rng = self.config, self.rng
        histories = [self._history(reader, start) for reader in range(config.readers)]
        written = [" ".join(f"N{story}" for story in history) for history in histories]
        moments = rng.uniform(start, start + config.days * DAY, 4 * config.impressions).round()
        awake = 1.15 + np.sin(2 * np.pi * (moments / DAY - 0.05))
        times = np.sort(rng.choice(moments, config.impressions, replace=False, p=awake / awake.sum()))
        readers = rng.choice(config.readers, config.impressions, p=self.activity / self.activity.sum())
        lines, mentioned = [], set(np.concatenate(histories).tolist())
        for number, (time, reader) in enumerate(zip(times, readers, strict=True), 1):
            shown, click = self._impression(reader, time)
            mentioned.update(shown.tolist())
            slots = " ".join(f"N{story}-{int(story == click)}" for story in shown)
            when = datetime.fromtimestamp(_START + time, UTC)
            stamp = f"{when:%m/%d/%Y %I:%M:%S} {'AM' if when.hour < 12 else 'PM'}"
            lines.append(f"{number}\tU{reader}\t{stamp}\t{written[reader]}\t{slots}\n")
        news = (f"N{n}\t{TOPICS[self.topic[n]]}\t\t{self.titles[n]}\t\t\t[]\t[]\n" for n in sorted(mentioned))
        return {NEWS: "".join(news).encode(), BEHAVIORS: "".join(lines).encode()}

    def _draw(self, logits: np.ndarray, count: int) -> Indices:
        return np.argsort(-(logits + self.rng.gumbel(size=len(logits))))[:count]

    def _history(self, reader: int, before: float) -> Indices:
        stories = np.arange(
            *np.searchsorted(self.published, [before - self.config.archive_days * DAY, before])
        )
        logits = np.log(self.prominence[stories]) + self._pull(reader, stories)
        length = 0 if self.rng.random() < 0.02 else int(self.activity[reader] * 8 * self.config.archive_days)
        return np.sort(stories[self._draw(logits, min(length, len(stories) // 4))])

    def _pull(self, reader: int, stories: Indices) -> np.ndarray:
        pull: np.ndarray = self.appeal[stories] + self.config.taste * self.liking[reader, self.topic[stories]]
        return pull

    def _impression(self, reader: int, time: float) -> tuple[Indices, int]:
        stories = np.arange(*np.searchsorted(self.published, [time - 4 * DAY, time]))
        age = (time - self.published[stories]) / self.life[stories]
        length = min(4 + self.rng.geometric(1 / 7), 60)
        places = self.rng.permutation(
            self._draw(np.log(self.prominence[stories] * (np.exp(-age) + 0.004)), length)
        )
        [click] = self._draw(self._pull(reader, stories[places]) - 0.6 * np.log1p(age[places]), 1)
        return stories[places], int(stories[places[click]])
