"""Adding and retiring templates. A change is stored by this process, so it needs no broker."""

import logging
import time
from typing import Annotated

from pydantic import SkipValidation
from starlette.responses import Response
from typing_extensions import TypedDict

from core.catalogue.settings import Addressed
from core.errors import Unavailable
from core.progress import unreported
from core.templates.template import TemplateRecord
from core.values import Id
from infra.catalogue.catalogue import open_catalogue
from infra.catalogue.manifest import CatalogueManifest
from infra.catalogue.serving import shelves
from infra.queue.sending import send
from infra.queue.task import MAX_UPLOAD_BYTES
from makeready.web.drawings import drawings
from makeready.web.router import Router, json_response
from tasks.derive.publishing import Publication
from tasks.edits import Edit, store_edit
from tasks.settle import publish
from tasks.templates import AddTemplates, RetireTemplates, adding, retiring

log = logging.getLogger(__name__)

_PATIENCE_SECONDS, _POLL_SECONDS = 8, 0.03

router = Router(tags=["Changing a catalogue"])


class NewTemplates(AddTemplates):
    templates: list[Annotated[TemplateRecord, SkipValidation]]  # described here, validated by `records`


class OneTemplate(Addressed):
    id: Id


class Stored(TypedDict):
    """`served` says whether `version` has the whole change; `waiting` templates still lack distances."""

    version: int
    waiting: int
    served: bool


class Added(Stored):
    added: int
    replaced: int
    unchanged: int
    replaced_ids: list[str]


class Retired(Stored):
    retired: int


@router.serves("POST", "/v1/templates", NewTemplates, {200: Added, 202: Added}, MAX_UPLOAD_BYTES)
def add_templates(request: NewTemplates) -> Response:
    """Add or replace templates. One bad template stores nothing."""
    records = request.records()
    return _change(request, adding(lambda: records), whole=True)


@router.serves("DELETE", "/v1/templates/{id}", OneTemplate, {200: Retired, 202: Retired})
def retire_template(request: OneTemplate) -> Response:
    """Stop recommending a template. Its history is kept."""
    return _change(request, retiring([request.id]))


@router.serves("POST", "/v1/retirements", RetireTemplates, {200: Retired, 202: Retired})
def retire_templates(request: RetireTemplates) -> Response:
    """Retire several templates, all or none."""
    return _change(request, retiring(request.ids))


def _change(request: Addressed, edit: Edit, *, whole: bool = False) -> Response:
    catalogue = open_catalogue(request.catalogue)
    edited = store_edit(catalogue, edit)
    try:
        send(publish, Addressed(catalogue=catalogue.name))
        deadline = time.monotonic() + _PATIENCE_SECONDS
    except Unavailable as error:  # the change is durable, and the next sweep publishes it
        log.warning("a change to %s waits to be published: %s", catalogue.name, error)
        deadline = 0
        catalogue.update(Publication(catalogue, unreported))  # what needs no distances needs no worker

    def state(manifest: CatalogueManifest) -> Stored:
        served = manifest.serves_since(edited.manifest, whole=whole)
        return Stored(version=manifest.version, waiting=catalogue.waiting(manifest), served=served)

    while not (reached := catalogue.view(state))["served"] and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    # So that the caller's next request sees its own change.
    shelves().refresh(catalogue.name)
    drawings().refresh(catalogue.name)
    return json_response({**edited.reply, **reached}, 200 if reached["served"] else 202)
