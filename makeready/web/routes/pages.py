"""The pages' shells and what they load. These hold no data, so they need no token."""

from functools import cache
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

from core.errors import NotFound
from makeready.web.guard import PAGES
from makeready.web.router import Router

_FOLDER = Path(__file__).parents[1] / "static"
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

router = Router(include_in_schema=False)


async def page(request: Request) -> Response:
    name = request.path_params.get("name") or PAGES.get(request.scope["path"], "")
    if name not in _files():
        raise NotFound("no such file")
    return Response(_files()[name], media_type=_MEDIA_TYPES[Path(name).suffix])


for path in (*PAGES, "/static/{name}"):
    router.add_api_route(path, page, methods=["GET"])


@cache
def _files() -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in _FOLDER.iterdir() if file.suffix in _MEDIA_TYPES}
