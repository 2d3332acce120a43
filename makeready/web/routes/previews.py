"""Templates drawn to scale, stored or not."""

from pydantic import Field
from starlette.responses import Response
from typing_extensions import TypedDict

from core.catalogue.settings import Addressed
from core.errors import NotFound
from core.preview.template import render_template
from core.templates.template import TemplateRecord
from core.values import Id
from infra.queue.task import MAX_UPLOAD_BYTES, Reply
from makeready.web.drawings import drawings, previews
from makeready.web.router import Router

MAX_PREVIEWS = 100

router = Router(tags=["Previews"])


class _Drawn(Addressed):
    labels: bool = Field(False, description="Outline each element, and name its class")


class OnePreview(_Drawn):
    id: Id


class SomePreviews(_Drawn):
    ids: list[Id] = Field([], max_length=MAX_PREVIEWS)
    templates: list[TemplateRecord] = Field([], max_length=MAX_PREVIEWS, description="Not stored")


class Previews(TypedDict):
    """An SVG for each of `ids`, or null if it is unknown, and then one for each of `templates`."""

    previews: list[str | None]


@router.serves("GET", "/v1/templates/{id}.svg", OnePreview, {200: "image/svg+xml"})
def preview(request: OnePreview) -> Response:
    """A template as a newspaper layout, in millimetres."""
    [svg] = previews(request.catalogue, [request.id], labels=request.labels)
    if svg is None:
        raise NotFound(f"no template {request.id!r}")
    return Response(svg, media_type="image/svg+xml")


@router.serves("POST", "/v1/previews", SomePreviews, {200: Previews}, MAX_UPLOAD_BYTES)
def preview_many(request: SomePreviews) -> Reply:
    """Several previews at once."""
    typography = drawings().get(request.catalogue).typography
    unstored = [render_template(new.template, typography, labels=request.labels) for new in request.templates]
    return {"previews": previews(request.catalogue, request.ids, labels=request.labels) + unstored}
