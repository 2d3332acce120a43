"""What every request passes through: the guard, one shape for errors, protective headers and metrics."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from core.errors import InvalidInput, MakereadyError
from infra.metrics import observe_task
from makeready.web.failures import error_response
from makeready.web.guard import Guard

log = logging.getLogger(__name__)
Endpoint = Callable[[Request], Awaitable[Response]]

_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
    b"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
# No other site can embed or cache the reply to a POST, and each header costs the client time.
_ON_POST = [(b"x-content-type-options", b"nosniff")]
_ON_THE_REST = [
    *_ON_POST,
    (b"cache-control", b"no-store"),
    (b"content-security-policy", _POLICY),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"x-frame-options", b"DENY"),
]
_LINGER_SECONDS = 5


class Gate:
    """`shortcuts` are endpoints, by method and path, that are called without the cost of routing."""

    def __init__(self, app: ASGIApp, guard: Guard, shortcuts: Mapping[tuple[str, str], Endpoint]) -> None:
        self._app, self._guard, self._shortcuts = app, guard, shortcuts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, code, exchange = time.perf_counter(), None, _Exchange(scope, receive, send)
        try:
            self._guard.check(scope)
            if endpoint := self._shortcuts.get((scope["method"], scope["path"])):
                scope["endpoint"] = endpoint
                response = await endpoint(Request(scope, exchange.receive))
                await response(scope, exchange.receive, exchange.send)
            else:
                await self._app(scope, exchange.receive, exchange.send)
        except ClientDisconnect:
            return None
        except Exception as cause:
            error = _for_the_caller(cause, _route(scope))
            code = error.code
            await exchange.refuse(error_response(error))
        return observe_task(_route(scope), time.perf_counter() - started, code)


class _Exchange:
    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._receive, self._send, self._unread = receive, send, True
        self._headers = _ON_POST if scope["method"] == "POST" else _ON_THE_REST

    async def receive(self) -> Message:
        message = await self._receive()
        self._unread = message.get("more_body", False)
        return message

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [*message["headers"], *self._headers]
        await self._send(message)

    async def refuse(self, response: Response) -> None:
        """Reply at once, but let the client finish sending: if we hang up first, it never reads why."""
        status, headers = response.status_code, response.raw_headers
        await self.send({"type": "http.response.start", "status": status, "headers": headers})
        await self.send({"type": "http.response.body", "body": response.body, "more_body": True})
        with suppress(TimeoutError):
            async with asyncio.timeout(_LINGER_SECONDS):
                while self._unread:
                    await self.receive()
        await self.send({"type": "http.response.body"})


def _route(scope: Scope) -> str:
    return f"http.{getattr(scope.get('endpoint'), '__name__', 'unrouted')}"


def _for_the_caller(cause: Exception, route: str) -> MakereadyError:
    if not isinstance(cause, MakereadyError):
        log.error("%s failed", route, exc_info=cause)
        return MakereadyError(f"{route} failed; the server's log has the cause")
    if not isinstance(cause, InvalidInput):
        log.warning("%s: %s", route, cause)
    return cause
