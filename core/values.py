"""What every validated value shares: immutability, no unknown keys, and readable complaints."""

import unicodedata
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from core.errors import InvalidInput

MAX_NAME_LENGTH = 200
MAX_COUNT = 10**12
_JOINERS = "\u200c\u200d"  # invisible, but part of Persian and Indic spelling


class Value(BaseModel):
    # Schemas are built on first use, so that a command pays only for the values that it reads.
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def parse(cls, data: object) -> Self:
        """Validate outside data, raising `InvalidInput` with the place and the cause."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise InvalidInput(describe(error)) from None


def describe(error: ValidationError) -> str:
    problems = error.errors(include_url=False)
    more = f" (and {len(problems) - 3} more)" if len(problems) > 3 else ""
    return "; ".join(_describe(problem) for problem in problems[:3]) + more


def _describe(problem: ErrorDetails) -> str:
    place = ".".join(printable(str(part))[:60] for part in problem["loc"] if part != "[key]")
    cause = {
        "extra_forbidden": "unknown field",
        "missing": "is missing",
        "model_type": "should be a JSON object",
        "tuple_type": "should be a list",
        "too_long": f"should have at most {problem.get('ctx', {}).get('max_length', 0):,} items",
    }.get(problem["type"], problem["msg"].removeprefix("Value error, ").removeprefix("Input "))
    return f"{place}: {cause}" if place else cause


def printable(text: str) -> str:
    """Text safe to show in a message: control characters come out as escapes."""
    return "".join(char if _is_printable(char) else ascii(char)[1:-1] for char in text)


def _is_printable(char: str) -> bool:
    return char.isprintable() or char in _JOINERS or unicodedata.category(char) == "Zs"


def read_name(value: object) -> str:
    """A name as people mean it: trimmed, in Unicode NFC, and an integer as its digits."""
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise ValueError("should be text or a whole number")
    name = unicodedata.normalize("NFC", str(value)).strip()
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise ValueError(f"should have 1 to {MAX_NAME_LENGTH} characters")
    if not name.isprintable() and not all(map(_is_printable, name)):
        raise ValueError("should hold only printable characters")
    return name


def read_id(value: object) -> str:
    name = read_name(value)
    if "/" in name or "\\" in name:
        raise ValueError("should not contain / or \\")
    return name


def _not_a_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number, not true or false")
    return value


# List it after a field's bounds, or they are left out of the JSON schema.
NotAFlag = BeforeValidator(_not_a_flag)

Name = Annotated[str, BeforeValidator(read_name, json_schema_input_type=str | int)]
Id = Annotated[str, BeforeValidator(read_id, json_schema_input_type=str | int)]
Count = Annotated[int, Field(ge=0, le=MAX_COUNT), NotAFlag]
