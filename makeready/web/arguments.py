"""A request's body, query and path, read as the one JSON object that a task takes, or as a form of files."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.types import Message

from core.errors import InvalidInput, TooLarge
from core.formats.text import parse_json
from core.values import printable
from infra.queue.task import A

_PART_BYTES = 1 << 18


async def read_body(request: Request, max_bytes: int) -> bytes:
    declared = request.headers.get("content-length", "")
    if not declared.isdecimal() or int(declared) <= max_bytes:
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > max_bytes:
                break
        else:
            return bytes(body)
    raise TooLarge(f"the body is larger than {max_bytes >> 20} MB")


@asynccontextmanager
async def read_form(request: Request, max_bytes: int, max_files: int) -> AsyncIterator[FormData]:
    """Starlette limits the size of no file, so the body is read first and then played to its parser."""
    body = memoryview(await read_body(request, max_bytes))
    parts = (body[at : at + _PART_BYTES] for at in range(0, len(body), _PART_BYTES))

    async def replay() -> Message:
        await asyncio.sleep(0)  # other requests get their turn between parts
        part = bytes(next(parts, b""))
        return {"type": "http.request", "body": part, "more_body": bool(part)}

    async with Request(request.scope, replay).form(max_files=max_files) as form:
        yield form


def read_argument(kind: type[A], request: Request, body: bytes) -> A:
    """The Content-Type is not consulted, as plain clients seldom set it; the guard keeps forms out."""
    try:
        fields = parse_json(body.decode("utf-8-sig")) if body.strip() else {}
    except UnicodeDecodeError as error:
        raise InvalidInput(f"byte {error.start + 1}: not JSON: the body is not UTF-8") from None
    if isinstance(fields, dict) and (request.scope["query_string"] or request.path_params):
        for name, value in (*request.query_params.multi_items(), *request.path_params.items()):
            if fields.setdefault(name, value) != value:
                raise InvalidInput(f"{printable(name):.60}: is given twice, with different values")
    return kind.parse(fields)
