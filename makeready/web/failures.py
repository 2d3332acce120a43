"""The errors that only HTTP has, and the status of each error."""

import json

from starlette.responses import Response

from core.errors import Corrupt, Incompatible, InvalidInput, MakereadyError, NotFound, TooLarge, Unavailable


class Unauthorized(InvalidInput):
    code = "unauthorized"


class Forbidden(InvalidInput):
    code = "forbidden"


class WrongMethod(InvalidInput):
    code = "method_not_allowed"

    def __init__(self, allowed: str) -> None:
        super().__init__(f"this path takes only {allowed}")
        self.allowed = allowed


class Busy(Unavailable):
    """Other work is in the way, and nothing is wrong with the server."""


_STATUS: dict[type, int] = {
    InvalidInput: 400,
    Unauthorized: 401,
    Forbidden: 403,
    NotFound: 404,
    WrongMethod: 405,
    Busy: 409,
    TooLarge: 413,
    MakereadyError: 500,
    Unavailable: 503,
    Corrupt: 503,
    Incompatible: 503,
}


def error_response(error: MakereadyError) -> Response:
    status = next(_STATUS[kind] for kind in type(error).__mro__ if kind in _STATUS)
    response = Response(json.dumps(error.reply()), status, media_type="application/json")
    if isinstance(error, Unauthorized):
        response.headers["www-authenticate"] = "Bearer"
    if isinstance(error, WrongMethod):
        response.headers["allow"] = error.allowed
    return response
