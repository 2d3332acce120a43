"""The pages' shells and what they load. These hold no data, so they need no token."""

from functools import cache
from pathlib import Path
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import Response

from core.errors import NotFound
from makeready.web.guard import PAGES
from makeready.web.router import Router

_FOLDER = Path(__file__).parents[1] / "static"
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_SHELLS = Environment(loader=FileSystemLoader(_FOLDER), autoescape=True, undefined=StrictUndefined)

router = Router(include_in_schema=False)


async def page(request: Request) -> Response:
    # The masthead's links keep to the catalogue in hand, also while the scripts are still loading.
    catalogue = request.query_params.get("catalogue")
    query = f"?{urlencode({'catalogue': catalogue})}" if catalogue else ""
    shell = _SHELLS.get_template(PAGES[request.scope["path"]])
    return Response(shell.render(query=query), media_type="text/html")


async def static_file(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _files():
        raise NotFound("no such file")
    return Response(_files()[name], media_type=_MEDIA_TYPES[Path(name).suffix])


for path in PAGES:
    router.add_api_route(path, page, methods=["GET"])
router.add_api_route("/static/{name}", static_file, methods=["GET"])


@cache
def _files() -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in _FOLDER.iterdir() if file.suffix in _MEDIA_TYPES}
