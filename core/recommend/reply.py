"""The reply to a request: plain JSON, so that a caller needs none of our classes."""

from typing import NotRequired

from typing_extensions import TypedDict

from core.fit.report import FitReport


class Shelved(TypedDict):
    id: str
    cluster: int
    usage: int
    width: float
    height: float
    columns: int


class Listed(Shelved):
    fit: FitReport
    why: str


class NearMiss(Listed):
    changes: list[str]


class Reply(TypedDict):
    version: int
    admissible: int
    templates: list[Listed]
    near_misses: list[NearMiss]
    emptied_by: NotRequired[str]  # with `message`, when nothing is admissible
    message: NotRequired[str]
