"""Who may ask: this machine or the token's holders, and never another site in the editor's browser."""

import hashlib
import hmac
import re
from functools import lru_cache
from ipaddress import ip_address

from starlette.types import Scope

from makeready.web.failures import Forbidden, Unauthorized

PAGES = {"/": "editor.html", "/catalogue": "catalogue.html"}
HEALTH_CHECKS = ("/healthz", "/readyz")

_HOST = re.compile(r"(?:\[(?P<v6>[^\]]+)\]|(?P<name>[^:]+))(?::\d*)?")
_PROXY_HEADERS = frozenset((b"forwarded", b"x-forwarded-for", b"x-forwarded-host", b"x-real-ip"))


class Guard:
    def __init__(self, token: str | None) -> None:
        self._digest = None if token is None else _digest(token.encode(errors="surrogateescape"))

    def check(self, scope: Scope) -> None:
        path, headers = scope["path"], dict(scope["headers"])
        if self._digest is None:
            _refuse_other_machines(scope, headers)
        if path in PAGES:  # they are empty, and other sites may link to them
            return
        _refuse_other_sites(headers)
        if self._digest and path not in HEALTH_CHECKS and not path.startswith("/static/"):
            scheme, _, offered = headers.get(b"authorization", b"").partition(b" ")
            if scheme.lower() != b"bearer" or not hmac.compare_digest(_digest(offered), self._digest):
                raise Unauthorized("send this server's token as the header 'Authorization: Bearer TOKEN'")


@lru_cache(maxsize=64)
def is_loopback(host: str) -> bool:
    """By its spelling alone: what a name resolves to is up to whoever owns the name."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower().removesuffix(".") == "localhost"


def _refuse_other_machines(scope: Scope, headers: dict[bytes, bytes]) -> None:
    # A site that points its own name at 127.0.0.1 comes from this machine, but under that name.
    host = _HOST.fullmatch(headers.get(b"host", b"localhost").decode("latin-1"))
    if not (
        host
        and is_loopback(host["v6"] or host["name"])
        and scope["client"]
        and is_loopback(scope["client"][0])
        and _PROXY_HEADERS.isdisjoint(headers)
    ):
        raise Forbidden("without MAKEREADY_API_TOKEN, only this machine is served, as localhost or 127.0.0.1")


def _refuse_other_sites(headers: dict[bytes, bytes]) -> None:
    """Browsers say where a request comes from, and a page cannot stop them. Other clients say nothing."""
    if (site := headers.get(b"sec-fetch-site")) is not None:
        ours = site in (b"same-origin", b"none")
    elif (origin := headers.get(b"origin")) is not None:
        ours = origin.partition(b"://")[2].lower() == headers.get(b"host", b"?").lower()
    else:
        return
    if not ours:
        raise Forbidden("requests from other web sites are refused")


def _digest(token: bytes) -> bytes:
    """Digests are of one length, so comparing them does not tell the token's."""
    return hashlib.sha256(token.strip()).digest()
