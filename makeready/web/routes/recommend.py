"""Asking for templates, and saying which one was used."""

from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request as HttpRequest
from starlette.responses import Response
from typing_extensions import TypedDict

import tasks.recommend
import tasks.usage
from core.catalogue.settings import Addressed
from core.fit.article import Article
from core.formats.story import article_from_text
from core.recommend.reply import Reply as Recommendation
from core.recommend.request import Request
from core.usage.use import Use
from infra.catalogue.serving import shelves
from infra.queue.task import MAX_REQUEST_BYTES, Reply
from makeready.web.arguments import read_argument, read_body
from makeready.web.description import operation
from makeready.web.router import Router

PATH = "/v1/recommend"
# Within these, answering takes less time than handing the request to a thread.
_QUICK_BYTES, _QUICK_N = 8_192, 20

router = Router(tags=["Recommending"])


class PastedStory(Addressed):
    text: str


class Recorded(TypedDict):
    recorded: str


@router.post(PATH, **operation("POST", PATH, Request, {200: Recommendation}))
async def recommend(http: HttpRequest) -> Response:
    """Templates that fit the story and look different from one another."""
    body = await read_body(http, MAX_REQUEST_BYTES)
    small = len(body) <= _QUICK_BYTES
    request = (
        read_argument(Request, http, body)
        if small
        else await run_in_threadpool(read_argument, Request, http, body)
    )
    if small and request.n <= _QUICK_N and request.ninjs is None and request.catalogue in shelves().held:
        reply = tasks.recommend.recommend(request)
    else:
        reply = await run_in_threadpool(tasks.recommend.recommend, request)
    return Response(to_json(reply), media_type="application/json")


@router.serves("POST", "/v1/article", PastedStory, {200: Article})
def measure_story(story: PastedStory) -> Reply:
    """Count a story in plain text or Markdown, for a request's `article`. Nothing of it is kept."""
    return article_from_text(story.text).model_dump(exclude_none=True)


@router.serves("POST", "/v1/uses", Use, {200: Recorded})
def record_use(use: Use) -> Reply:
    """Record that a template was used."""
    return tasks.usage.record_use(use)
