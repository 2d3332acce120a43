"""Reading template files, so that they can be looked at before they are stored."""

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import Response
from typing_extensions import TypedDict

from core.catalogue.holdings import refuse_past_limit
from core.catalogue.settings import MAX_TEMPLATES, Addressed
from core.errors import InvalidInput
from core.formats.indesign.roles import read_role_mapping
from core.formats.template_files import read_template_file
from core.templates.batch import Batch
from core.templates.template import TemplateRecord
from core.values import printable
from infra.queue.task import MAX_UPLOAD_BYTES
from makeready.web.arguments import read_argument, read_form
from makeready.web.description import operation
from makeready.web.drawings import drawings
from makeready.web.router import Router, json_response

_PATH = "/v1/template-files"
_FILE = {"type": "string", "format": "binary"}
_FORM = {
    "type": "object",
    "required": ["files"],
    "additionalProperties": False,
    "properties": {
        "files": {"type": "array", "items": _FILE, "description": "JSON, JSON Lines, IDML or IDMS"},
        "roles": _FILE | {"description": "Your InDesign style names, mapped to classes"},
    },
}

router = Router(tags=["Changing a catalogue"])


class Found(TypedDict):
    """The good templates, ready to be added; the ids that they would replace; and what was wrong."""

    templates: list[TemplateRecord]
    replaces: list[str]
    problems: list[str]
    notes: list[str]


@router.post(_PATH, **operation("POST", _PATH, Addressed, {200: Found}, _FORM))
async def read_template_files(request: Request) -> Response:
    """The templates in these files. Nothing is stored."""
    catalogue = read_argument(Addressed, request, b"").catalogue
    async with read_form(request, MAX_UPLOAD_BYTES, MAX_TEMPLATES) as form:
        return await run_in_threadpool(_read, catalogue, form)


def _read(catalogue: str, form: FormData) -> Response:
    if "files" not in form or not set(form) <= {"files", "roles"}:
        raise InvalidInput(
            "send multipart/form-data with the files under 'files', and at most 'roles' besides"
        )
    mappings = [read_role_mapping(name, data) for name, data in _files(form, "roles")]
    if len(mappings) > 1:
        raise InvalidInput("roles: should be one file")
    batch = Batch()
    for name, data in _files(form, "files"):
        read_template_file(name, data, batch, *mappings)
    records, known = batch.records, drawings().get(catalogue).collection.entries
    refuse_past_limit(sum(not record.retired for record in records))
    return json_response(
        {
            "templates": [record.as_json() for record in records],
            "replaces": [record.id for record in records if record.id in known],
            "problems": batch.problems,
            "notes": batch.notes,
        }
    )


def _files(form: FormData, field: str) -> list[tuple[str, bytes]]:
    files = []
    for part in form.getlist(field):
        if isinstance(part, str):
            raise InvalidInput(f"{field}: should be sent as a file, with its name")
        files.append((printable(part.filename or field), part.file.read()))
    return files
