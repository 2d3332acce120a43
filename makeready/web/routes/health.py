"""For whoever runs the service."""

from starlette.concurrency import run_in_threadpool
from starlette.responses import Response
from typing_extensions import TypedDict

from core.errors import MakereadyError, Unavailable
from infra.catalogue.catalogue import all_catalogues
from infra.catalogue.serving import shelves
from infra.metrics import exposition
from makeready.web.description import operation
from makeready.web.router import Router, json_response

router = Router(tags=["Running the service"])


class Health(TypedDict):
    status: str


@router.get("/healthz", **operation("GET", "/healthz", None, {200: Health}))
async def live() -> Response:
    """The process answers."""
    return json_response(Health(status="ok"))


@router.get("/readyz", **operation("GET", "/readyz", None, {200: Health}))
async def ready() -> Response:
    """Requests can be answered: a version is in memory, or else the store can be read."""
    if not shelves().held:
        try:
            await run_in_threadpool(lambda: [shelves().get(known.name) for known in all_catalogues()])
        except MakereadyError:  # it names the store, and this route needs no token
            raise Unavailable("no version is loaded, and the store cannot be read") from None
    return json_response(Health(status="ready"))


@router.get("/metrics", **operation("GET", "/metrics", None, {200: "text/plain"}))
def metrics() -> Response:
    """Prometheus metrics."""
    body, media_type = exposition("http")
    return Response(body, media_type=media_type)
