"""News for readers. With a broker the news worker does the work, and this process never imports torch."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from fastapi import FastAPI
from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import Response
from typing_extensions import TypedDict

from core.catalogue.settings import Addressed
from core.errors import InvalidInput
from infra.news.archive import open_news
from infra.news.click_logs import store_log
from infra.news.serving import editions
from infra.queue.long_job import LongJob
from infra.queue.sending import has_workers
from infra.queue.task import MAX_REQUEST_BYTES, MAX_UPLOAD_BYTES, Task
from makeready.web.arguments import read_argument, read_body, read_form
from makeready.web.description import operation
from makeready.web.router import Router, json_response
from makeready.web.routes.jobs import JobState, started
from tasks.news.events import add_stories, record_impressions
from tasks.news.jobs import NewsEvaluation, NewsTraining, evaluate_news, train_news
from tasks.news.recommend import recommend_news

_MAX_LOG_BYTES = 256 << 20
_FILES = ("news", "behaviors")
_FORM = {
    "type": "object",
    "required": list(_FILES),
    "additionalProperties": False,
    "properties": {
        name: {"type": "string", "format": "binary", "description": f"{name}.tsv"} for name in _FILES
    },
}
# Threads of their own: waiting for news must take none from templates, nor slow events any from readers.
_readers, _writers = ThreadPoolExecutor(16, "news-request"), ThreadPoolExecutor(32, "news-event")


class RankedStory(TypedDict):
    id: str
    title: str
    score: float


class RankedStories(TypedDict):
    """`unknown` has the ids of the request that were left out."""

    version: int
    model: str
    personal: float
    stories: list[RankedStory]
    unknown: list[str]


class StoriesStored(TypedDict):
    stories: int
    version: int


class ImpressionsStored(TypedDict):
    impressions: int
    too_old: int
    version: int


@asynccontextmanager
async def _following(_: FastAPI) -> AsyncIterator[None]:
    editions().follow(list)  # none is loaded until it is asked for
    try:
        yield
    finally:
        editions().stop()


router = Router(tags=["News"], lifespan=_following)


def _serve_task(path: str, task: Task[Any], gives: type, description: str, *, seconds: float) -> None:
    writes = task is not recommend_news

    def respond(request: Request, body: bytes, deadline: float) -> Response:
        argument = read_argument(task.argument, request, body)
        if not has_workers():
            return json_response(task(argument))
        from infra.queue.asking import ask  # Celery is slow to import

        return json_response(ask(task, argument, deadline))

    async def endpoint(request: Request) -> Response:
        body = await read_body(request, MAX_UPLOAD_BYTES if writes else MAX_REQUEST_BYTES)
        work = partial(respond, request, body, time.monotonic() + seconds)
        return await asyncio.wrap_future((_writers if writes else _readers).submit(work))

    _add(path, endpoint, task, description, operation("POST", path, task.argument, {200: gives}))


def _serve_job(path: str, job: LongJob[Any], takes: type[Addressed], description: str) -> None:
    def start(options: Addressed, form: FormData) -> Response:
        news = open_news(options.catalogue)
        files = [part for name in _FILES for part in form.getlist(name) if not isinstance(part, str)]
        if set(form) != set(_FILES) or len(files) != len(_FILES):
            raise InvalidInput("send multipart/form-data with two files, under 'news' and 'behaviors'")
        if job is evaluate_news and news.read().model is None:
            raise news.untrained()
        log = store_log(news, *(part.file.read() for part in files))
        return started(job, options.model_dump() | {"log": log})

    async def endpoint(request: Request) -> Response:
        options = read_argument(takes, request, b"")
        async with read_form(request, _MAX_LOG_BYTES, len(_FILES)) as form:
            return await asyncio.wrap_future(_writers.submit(start, options, form))

    described = operation("POST", path, takes, {202: JobState}, _FORM)
    _add(path, endpoint, job.task, f"{description} `Location` says where to follow the job.", described)


def _add(path: str, endpoint: Callable[..., Any], task: Task[Any], description: str, described: Any) -> None:
    endpoint.__name__, endpoint.__doc__ = task.name.removeprefix("makeready."), description
    router.add_api_route(path, endpoint, methods=["POST"], **described)


_serve_task("/v1/news/recommend", recommend_news, RankedStories, "Stories for one reader.", seconds=2)
_serve_task("/v1/news/stories", add_stories, StoriesStored, "Add stories, or replace titles.", seconds=60)
_serve_task(
    "/v1/news/impressions", record_impressions, ImpressionsStored, "Record showings and clicks.", seconds=15
)
_serve_job("/v1/news/train", train_news, NewsTraining, "Train on a click log, and serve the new model.")
_serve_job("/v1/news/evaluate", evaluate_news, NewsEvaluation, "Replay a click log through the model.")
