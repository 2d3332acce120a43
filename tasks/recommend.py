"""Answering a request: the same function for the worker, the HTTP API and the command line."""

from core.recommend.answer import answer
from core.recommend.request import Request
from infra.catalogue.serving import shelves
from infra.queue.task import Reply, task


@task("makeready.recommend", "recommend", Request)
def recommend(request: Request) -> Reply:
    return answer(shelves().get(request.catalogue), request)
