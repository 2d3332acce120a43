"""Routes written like tasks: a function from one validated value to one JSON object."""

import json
from collections.abc import Callable, Mapping
from typing import Any, Literal

from fastapi import APIRouter
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from infra.queue.task import MAX_REQUEST_BYTES, A, Reply
from makeready.web.arguments import read_argument, read_body
from makeready.web.description import operation

Work = Callable[[A], Reply | Response]


class Router(APIRouter):
    def serves(
        self,
        method: Literal["GET", "POST", "DELETE"],
        path: str,
        takes: type[A],
        gives: Mapping[int, Any],
        max_bytes: int = MAX_REQUEST_BYTES,
    ) -> Callable[[Work[A]], Work[A]]:
        """The function runs on a thread. `gives` has, by status, the reply's type or its media type."""

        def register(work: Work[A]) -> Work[A]:
            def respond(request: Request, body: bytes) -> Response:
                reply = work(read_argument(takes, request, body))
                return reply if isinstance(reply, Response) else json_response(reply)

            async def endpoint(request: Request) -> Response:
                return await run_in_threadpool(respond, request, await read_body(request, max_bytes))

            endpoint.__name__, endpoint.__doc__ = work.__name__, work.__doc__
            self.add_api_route(path, endpoint, methods=[method], **operation(method, path, takes, gives))
            return work

        return register


def json_response(reply: Reply, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(json.dumps(reply), status, headers, "application/json")
