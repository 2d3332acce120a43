"""Looking at catalogues. All but the status is answered from memory."""

from contextlib import suppress
from typing import Any

from pydantic import Field
from typing_extensions import TypedDict

import tasks.status
from core.catalogue import care
from core.catalogue.settings import Addressed
from core.errors import MakereadyError, Unavailable
from core.recommend.reply import Shelved
from core.values import Id
from infra.catalogue.catalogue import all_catalogues, open_catalogue
from infra.catalogue.serving import shelves
from infra.queue.task import Reply
from makeready.web.drawings import drawings
from makeready.web.router import Router
from makeready.web.routes.jobs import JobState

router = Router(tags=["Looking at a catalogue"])


class Resembling(Addressed):
    id: Id
    n: int = Field(10, ge=1, le=1_000)


class Identical(Addressed):
    within: float = Field(
        care.NEAR_IDENTICAL, ge=0, description="The greatest distance that counts as the same"
    )


class Summary(TypedDict):
    name: str
    version: int
    templates: int
    sections: list[str]


class Catalogues(TypedDict):
    catalogues: list[Summary]


class Listing(TypedDict):
    version: int
    templates: list[Shelved]


class Similar(TypedDict):
    version: int
    templates: list[care.Near]


class Duplicates(TypedDict):
    version: int
    groups: list[list[care.Near]]


class Status(TypedDict):
    """What `makeready status --json` prints; these are its main fields."""

    catalogue: str
    version: int
    up_to_date: bool
    templates: int
    retired: int
    waiting: int
    clusters: int
    model: dict[str, Any] | None
    last_night: dict[str, Any] | None
    jobs: dict[str, JobState]


@router.serves("GET", "/v1/catalogues", Addressed, {200: Catalogues})
def list_catalogues(_: Addressed) -> Reply:
    """Every catalogue that serves a version, with the sections that its templates name."""
    names, summaries = set(shelves().held), []
    with suppress(Unavailable):
        names |= {catalogue.name for catalogue in all_catalogues()}
    for name in sorted(names):
        with suppress(MakereadyError):  # one catalogue's trouble is not another's
            if (shelf := shelves().get(name)).version:
                sections = drawings().get(name).sections
                summaries.append(
                    Summary(name=name, version=shelf.version, templates=len(shelf.table), sections=sections)
                )
    return {"catalogues": summaries}


@router.serves("GET", "/v1/templates", Addressed, {200: Listing})
def list_templates(request: Addressed) -> Reply:
    """The templates that can be recommended, most used first."""
    shelf = shelves().get(request.catalogue)
    return {"version": shelf.version, "templates": [shelf.describe(i) for i in shelf.ranked.tolist()]}


@router.serves("GET", "/v1/similar", Resembling, {200: Similar})
def similar(request: Resembling) -> Reply:
    """The layouts nearest to a template's."""
    shelf = shelves().get(request.catalogue)
    return {"version": shelf.version, "templates": care.similar(shelf, request.id, request.n)}


@router.serves("GET", "/v1/duplicates", Identical, {200: Duplicates})
def duplicates(request: Identical) -> Reply:
    """Groups of near-identical templates, the most used of each first."""
    shelf = shelves().get(request.catalogue)
    return {"version": shelf.version, "groups": care.duplicates(shelf, request.within)}


@router.serves("GET", "/v1/status", Addressed, {200: Status})
def status(request: Addressed) -> Reply:
    """What is served, by which model, and how the last jobs went."""
    return tasks.status.status(open_catalogue(request.catalogue))
