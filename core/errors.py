"""Errors meant for people: each has a stable code and a message that names the cause."""

from typing import ClassVar


class MakereadyError(Exception):
    code: ClassVar[str] = "failed"

    def reply(self) -> dict[str, dict[str, str]]:
        return {"error": {"code": self.code, "message": str(self)}}


class InvalidInput(MakereadyError):
    """The caller's file or request is at fault, and nothing was changed."""

    code = "invalid_request"


class NotFound(InvalidInput):
    code = "not_found"


class TooLarge(InvalidInput):
    code = "too_large"


class Unavailable(MakereadyError):
    """The store or the broker cannot be used now; the same call may work later."""

    code = "unavailable"


class Corrupt(MakereadyError):
    """Stored bytes are missing, or are not the ones that were written."""

    code = "corrupt"


class Incompatible(MakereadyError):
    """The store is of a kind or a format that this version cannot use."""

    code = "incompatible"


def error_from(code: str, message: str) -> MakereadyError:
    """The exception behind an error reply."""
    kinds = (InvalidInput, NotFound, TooLarge, Unavailable, Corrupt, Incompatible)
    return next((kind for kind in kinds if kind.code == code), MakereadyError)(message)
