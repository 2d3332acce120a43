"""The default news model against NRMS, and its speed, on a simulated click log."""

import resource
import sys
import time
import timeit
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import islice

import numpy as np
import torch
from torch import Tensor

from benchmarks.figures import Figure
from core.formats.mind import BEHAVIORS, NEWS, read_mind
from core.news.config import NewsConfig
from core.news.desk import Desk
from core.news.epochs import Encode, Encoded, Examples, encode_once, text_steps
from core.news.evaluate import evaluate_news
from core.news.log import ClickLog
from core.news.metrics import mean_jaccard
from core.news.model import NewsModel
from core.news.titles import LanguageModel, Titles
from core.news.train import train_news
from core.news.updates import impressions_update
from core.news.values import Impression, NewsRequest
from core.samples.clicks import ClickLogConfig, sample_click_logs
from infra.news.allow_list import DEFAULT_TEXT_MODEL
from infra.news.pretrained import load_text_model

FULL_SIZE = ClickLogConfig(impressions=25_000, readers=1600, days=7, stories_a_day=400, archive_days=21)


def run() -> Iterator[Figure]:
    files = sample_click_logs(FULL_SIZE)["train"]
    start = time.perf_counter()
    log, language = read_mind(files[NEWS], files[BEHAVIORS]), load_text_model(DEFAULT_TEXT_MODEL)
    desk = train_news(log, language, NewsConfig()).desk
    name = f"Training on 25,000 impressions, encoding {len(log.titles):,} titles"
    yield Figure(name, time.perf_counter() - start, "s", at_most=300)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    yield Figure("  peak memory", peak / 1e9, "GB", at_most=3)
    yield from _serving(desk, log)
    yield from _epochs(log, language)
    yield from _accuracy(language)
    rng = np.random.default_rng(0)
    lists = np.array([rng.choice(3000, 20, replace=False) for _ in range(30_000)])
    yield Figure("Exact JacSim@20 of 30,000 lists", timeit.timeit(lambda: mean_jaccard(lists), number=1), "s")


def _accuracy(language: LanguageModel) -> Iterator[Figure]:
    train, test = (
        read_mind(each[NEWS], each[BEHAVIORS]) for each in sample_click_logs(ClickLogConfig()).values()
    )
    nrms, paper, ours = (
        train_news(train, language, NewsConfig.parse({"model": name})).desk
        for name in ("nrms", "nrms-reg", "nrms-trend")
    )
    runs = {
        "NRMS": (nrms, None),
        "NRMS-Reg": (paper, None),
        "default": (ours, None),
        "personal 0": (ours, 0.0),
    }
    figures = {}
    for name, (desk, personal) in runs.items():
        result = evaluate_news(desk, test, language, personal)
        figures[name] = auc, overlap = result.auc or np.nan, result.jacsim20 or np.nan
        yield Figure(f"Simulated log, {name}: AUC", auc)
        yield Figure("  JacSim@20", overlap)
    yield Figure("The default's AUC above NRMS's", figures["default"][0] - figures["NRMS"][0], at_least=0.05)
    yield Figure(
        "The default's JacSim@20 over NRMS's", figures["default"][1] / figures["NRMS"][1], "x", at_most=0.5
    )


def encode_every_slot(
    model: NewsModel, titles: Titles, histories: Tensor, readers: Tensor, candidates: Tensor
) -> Encoded:
    """The usual way: every place in a batch is encoded, however often its title recurs."""
    read = histories[readers]
    slots = torch.cat([read.clamp_min(0), candidates], 1)
    vectors = titles.vectors(model.title, slots.flatten()).unflatten(0, slots.shape)
    history, shown = vectors.split([read.shape[1], candidates.shape[1]], 1)
    return Encoded(read, history, torch.arange(len(read), device=read.device), shown)


class _RandomStates(LanguageModel):
    def __init__(self, language: LanguageModel) -> None:
        super().__init__()
        self.name, self.width, self._tokenize = language.name, language.width, language.tokenize
        self.states = torch.nn.Embedding(4096, language.width)

    def tokenize(self, titles: Sequence[str], length: int) -> tuple[Tensor, Tensor]:
        return self._tokenize(titles, length)

    def forward(self, ids: Tensor, present: Tensor) -> Tensor:
        return self.states.weight[ids % 4096]


def _epochs(log: ClickLog, language: LanguageModel) -> Iterator[Figure]:
    config = NewsConfig(model="nrms-reg", dropout=0)
    device = next(language.parameters()).device
    # One word has the same cost as another here, so random states spare a second reading of the titles.
    titles = Titles(log.titles, _RandomStates(language).to(device), config)
    examples = Examples(log, config.user.history, device)

    def timed(encode: Encode) -> tuple[float, Tensor]:
        torch.manual_seed(0)
        model = NewsModel(config, language.name, language.width).to(device)
        steps = text_steps(model, titles, examples, torch.optim.Adam(model.parameters()), encode=encode)
        start = time.perf_counter()
        losses = torch.stack(list(islice(steps, 20))).cpu()
        return time.perf_counter() - start, losses

    (ours, our_losses), (usual, usual_losses) = timed(encode_once), timed(encode_every_slot)
    yield Figure("An epoch's first 20 batches, against encoding every slot", usual / ours, "x", at_least=2.5)
    yield Figure("  largest difference in loss", (our_losses - usual_losses).abs().max().item(), at_most=1e-3)


def _serving(desk: Desk, log: ClickLog) -> Iterator[Figure]:
    desk.stories.published[:10_000] = desk.trends.now  # make 10,000 of them current
    desk = Desk.from_bytes(desk.model, desk.to_bytes())
    request = {"history": log.story_ids[-200:], "n": 10}
    seconds = timeit.repeat(lambda: desk.recommend(NewsRequest.parse(request)), number=1, repeat=300)
    name = f"One request over {len(desk.prepare().current):,} stories, median"
    yield Figure(name, 1000 * float(np.median(seconds)), "ms", at_most=2)
    at = datetime.fromtimestamp(desk.trends.now, UTC)
    updates = [
        impressions_update([Impression(id=str(n), shown=tuple(log.story_ids[-11:]))], at) for n in range(50)
    ]

    def take_in() -> None:
        desk.apply(updates.pop())
        desk.prepare()

    seconds = timeit.repeat(take_in, number=1, repeat=len(updates))
    yield Figure("Taking in an impression and refreshing every trend", 1000 * float(np.median(seconds)), "ms")
