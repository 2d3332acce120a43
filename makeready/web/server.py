"""Listening, and stopping in good order."""

import gc
import logging
import signal
import socket

import uvicorn

from core.errors import InvalidInput
from infra.logs import log_as
from infra.settings import settings
from infra.store.opening import store
from makeready.web.app import create_app
from makeready.web.guard import is_loopback

log = logging.getLogger(__name__)

_GRACE_SECONDS = 10
_KEEP_ALIVE_SECONDS = 75  # longer than a load balancer's minute, so that it is the one to hang up


class _Server(uvicorn.Server):
    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        gc.freeze()  # what is loaded by now stays, and the collector need not pause to walk it
        for listener in sockets or ():
            host, port = listener.getsockname()[:2]
            log.info("ready at http://%s:%d", f"[{host}]" if ":" in host else host, port)


def run_server(host: str, port: int) -> bool:
    """Serve until a signal comes, and say whether the server had started."""
    token = settings().api_token
    if token is None and not is_loopback(host):
        raise InvalidInput(f"--host {host!r} lets other machines in: set MAKEREADY_API_TOKEN first")
    if token is not None and not token.get_secret_value().strip():
        raise InvalidInput("MAKEREADY_API_TOKEN: is blank")
    store()  # a mistyped address is refused now, and not at each request
    with _listening(host, port) as listener:
        log_as("http")
        logging.getLogger("uvicorn.error").setLevel(logging.WARNING)
        server = _Server(
            uvicorn.Config(
                create_app(),
                lifespan="on",
                ws="none",
                log_config=None,
                access_log=False,
                server_header=False,
                proxy_headers=False,
                timeout_keep_alive=_KEEP_ALIVE_SECONDS,
                timeout_graceful_shutdown=_GRACE_SECONDS,
            )
        )
        # uvicorn ends by sending its signal again, to the handler that was there before.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, server.handle_exit)
        server.run([listener])
    return server.started


def _listening(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise InvalidInput(f"cannot listen on {host!r}, port {port}: {cause}") from None
