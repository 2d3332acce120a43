"""The OpenAPI description. FastAPI reads no argument for us, so it is told what each route takes."""

from collections.abc import Mapping
from typing import Any

from pydantic import TypeAdapter
from starlette.responses import Response
from typing_extensions import TypedDict

from core.values import Value
from makeready.web.guard import HEALTH_CHECKS

_SCHEMAS = "#/components/schemas/"
_schemas: dict[str, Any] = {}
_MEANINGS = {
    200: "Done",
    202: "Accepted and stored; the rest of the work goes on",
    "4XX": "Refused, and nothing was changed",
    503: "The store cannot be used now; the same call may work later",
}


class Cause(TypedDict):
    code: str
    message: str


class Failure(TypedDict):
    error: Cause


def operation(
    method: str,
    path: str,
    takes: type[Value] | None,
    gives: Mapping[int, Any],
    form: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """The arguments that describe a route to FastAPI. With a `form` for its body, `takes` is its query."""
    described: dict[str, Any] = {"security": []} if path in HEALTH_CHECKS else {}
    if takes:
        schema = _schema(takes)
        described["parameters"] = [
            {
                "name": name,
                "in": "path" if f"{{{name}}}" in path else "query",
                "required": name in schema.get("required", ()),
                "schema": field,
            }
            for name, field in schema["properties"].items()
            if method != "POST" or form or name == "catalogue"
        ]
        if form:
            content = {"multipart/form-data": {"schema": form}}
            described["requestBody"] = {"required": True, "content": content}
        elif method == "POST":
            described["requestBody"] = {"required": "required" in schema, "content": _content(takes)}
    replies: list[tuple[int | str, Any]] = [*gives.items(), ("4XX", Failure), (503, Failure)]
    return {
        "status_code": min(gives),
        "response_class": Response,
        "response_description": _MEANINGS[min(gives)],
        "responses": {
            status: {"description": _MEANINGS[status], "content": _content(kind)} for status, kind in replies
        },
        "openapi_extra": described,
    }


def completed(description: dict[str, Any]) -> dict[str, Any]:
    token = {"type": "http", "scheme": "bearer", "description": "MAKEREADY_API_TOKEN, if the server has one"}
    components = {"schemas": dict(sorted(_schemas.items())), "securitySchemes": {"token": token}}
    return description | {"components": components, "security": [{"token": []}, {}]}


def _content(kind: Any) -> dict[str, Any]:
    if isinstance(kind, str):
        return {kind: {"schema": {"type": "string"}}}
    _name({kind.__name__: _schema(kind)})
    return {"application/json": {"schema": {"$ref": _SCHEMAS + kind.__name__}}}


def _schema(kind: Any) -> dict[str, Any]:
    schema = TypeAdapter(kind).json_schema(ref_template=_SCHEMAS + "{model}")
    _name(schema.pop("$defs", {}))
    return schema


def _name(schemas: dict[str, Any]) -> None:
    for name, schema in schemas.items():
        if _schemas.setdefault(name, schema) != schema:
            raise TypeError(f"two types in the API are called {name}")
