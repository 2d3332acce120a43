"""The application: its routes, and what runs for as long as it does."""

from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from importlib.metadata import version
from typing import Any, NoReturn

from fastapi import FastAPI
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.routing import Route

import tasks.all  # noqa: F401 (registers the long jobs)
from core.errors import InvalidInput, NotFound
from infra.catalogue.serving import follow_shelves, shelves
from infra.queue.sending import has_workers
from infra.settings import settings
from makeready.web.description import completed
from makeready.web.drawings import drawings
from makeready.web.failures import WrongMethod
from makeready.web.gate import Gate
from makeready.web.guard import Guard
from makeready.web.routes import changes, files, health, jobs, looking, news, pages, previews, recommend
from workers.beat import doing_the_chores

SUBJECTS = (recommend, previews, changes, files, looking, jobs, news, health, pages)


class _Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        return completed(super().openapi())


def create_app() -> FastAPI:
    app = _Api(
        title="Makeready",
        summary="Five page templates that fit the story and look different from one another.",
        version=version("makeready"),
        docs_url=None,  # both viewers load from other hosts
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={HTTPException: _as_our_error},
        lifespan=_serving,
    )
    for subject in SUBJECTS:
        app.include_router(subject.router)
    token = settings().api_token
    app.add_middleware(
        Gate,
        guard=Guard(token.get_secret_value() if token else None),
        shortcuts={("POST", recommend.PATH): recommend.recommend},
    )
    return app


@asynccontextmanager
async def _serving(_: FastAPI) -> AsyncIterator[None]:
    with ExitStack() as running:
        follow_shelves()
        running.callback(shelves().stop)
        drawings().follow(lambda: list(shelves().held))
        running.callback(drawings().stop)
        if not has_workers():
            running.enter_context(doing_the_chores())
        yield


async def _as_our_error(request: Request, error: HTTPException) -> NoReturn:
    if error.status_code == 404:
        raise NotFound("no such path; /openapi.json lists them")
    if error.status_code == 405:
        routes = (
            route for subject in SUBJECTS for route in subject.router.routes if isinstance(route, Route)
        )
        matching = [route.methods or () for route in routes if route.path_regex.match(request.scope["path"])]
        # The router's own Allow has only the first route that matched.
        raise WrongMethod(", ".join(sorted(set().union(*matching))) or "GET")
    raise InvalidInput(error.detail)
