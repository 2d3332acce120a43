"""Training a news model on a click log, and evaluating it on another."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from core.catalogue.settings import Addressed
from core.errors import Unavailable
from core.news.log import ClickLog
from core.news.values import ModelName, Personal
from core.progress import Progress
from core.values import NotAFlag
from infra.news.allow_list import allowed_text_model
from infra.news.archive import NewsArchive, open_news
from infra.news.click_logs import drop_abandoned_logs, drop_log, read_log, store_log, vouched_for
from infra.news.cores import in_spare_time
from infra.news.manifest import NewsManifest
from infra.news.serving import editions
from infra.queue.lease import Interrupted
from infra.queue.long_job import Run, long_job
from infra.queue.task import Reply, task
from tasks.news.snapshots import publish_model, trained_by

if TYPE_CHECKING:
    from core.news.config import NewsConfig

_MOST_RANKINGS = 200  # a job's record is written again every second

LogId = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]
Text = Annotated[str, Field(min_length=1)]


class StoreClickLog(Addressed):
    news: Text
    behaviors: Text


class NewsTraining(Addressed):
    model: ModelName | None = None
    text_model: Annotated[str, Field(min_length=1, max_length=1000)] | None = None
    paper: bool = Field(False, description="The paper's settings, except where another field is given")
    fine_tune: bool | None = None
    epochs: Annotated[int, Field(ge=1, le=100), NotAFlag] | None = None
    seed: Annotated[int, Field(ge=0, lt=2**31), NotAFlag] = 0

    def config(self) -> "NewsConfig":
        from core.news.config import PAPER, NewsConfig

        given = self.model_dump(include={"model", "fine_tune", "epochs", "seed"}, exclude_none=True)
        return NewsConfig.parse((PAPER if self.paper else {}) | given)


class NewsEvaluation(Addressed):
    personal: Personal | None = None


class TrainNews(NewsTraining):
    log: LogId


class EvaluateNews(NewsEvaluation):
    log: LogId


@task("makeready.store_click_log", "news", StoreClickLog)
def store_click_log(request: StoreClickLog) -> Reply:
    return {"log": store_log(open_news(request.catalogue), request.news.encode(), request.behaviors.encode())}


@long_job("train_news", "news", TrainNews)
def train_news(run: Run, request: TrainNews) -> Reply:
    """The new model replaces the served one in a single write, once it is whole."""
    with _using_log(run, request.log) as news:
        if not trained_by(run, manifest := news.read()):
            manifest = in_spare_time(lambda: _train(run, news, request))
        news.clean()
        editions().refresh(request.catalogue)
    assert manifest.model
    return {**manifest.model.report, "version": manifest.generation}


def _train(run: Run, news: NewsArchive, request: TrainNews) -> NewsManifest:
    from core.news import train
    from infra.news.pretrained import load_text_model

    text_model = allowed_text_model(request.text_model, vouched_for(news, request.log))
    editions().refresh(request.catalogue)  # if there is damage, say so before the work
    log = read_log(news, request.log)
    run.progress("Loading the text model", 0, 1)
    language = load_text_model(text_model)
    return publish_model(run, train.train_news(log, language, request.config(), run.progress), language)


@long_job("evaluate_news", "news", EvaluateNews)
def evaluate_news(run: Run, request: EvaluateNews) -> Reply:
    with _using_log(run, request.log) as news:
        reply = in_spare_time(
            lambda: evaluation(news, read_log(news, request.log), request.personal, run.progress)
        )
    if len(reply["rankings"]) > _MOST_RANKINGS:
        reply["notes"].append(
            f"only {_MOST_RANKINGS} rankings are given; `makeready news evaluate` gives all"
        )
    return reply | {"rankings": reply["rankings"][:_MOST_RANKINGS]}


def evaluation(
    news: NewsArchive, log: ClickLog, personal: float | None, progress: Progress
) -> dict[str, Any]:
    """Writes nothing. It loads a text model of its own, so that new stories do not wait for it."""
    from core.news import evaluate

    def measure(manifest: NewsManifest) -> dict[str, Any]:
        language, desk = news.own_language(manifest), news.desk(manifest)
        return evaluate.evaluate_news(desk, log, language, personal, progress).model_dump(mode="json")

    return news.view(measure)


@contextmanager
def _using_log(run: Run, id: str) -> Iterator[NewsArchive]:
    """Readers' clicks are deleted when the job ends, well or badly, but not if it will be taken up again."""
    news, ended = open_news(run.catalogue.name), True
    try:
        yield news
    except (Unavailable, Interrupted):
        ended = False
        raise
    finally:
        if ended:
            with suppress(Unavailable):
                drop_log(news, id, done_with=run.id)
                drop_abandoned_logs(news)  # a command line alone has no schedule
