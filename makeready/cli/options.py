"""What several commands take, and how they read it."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from core.errors import Corrupt, InvalidInput, TooLarge
from makeready.cli.console import progress_bar, remark

if TYPE_CHECKING:
    from infra.catalogue.catalogue import Catalogue

T = TypeVar("T")

CatalogueOption = Annotated[str, typer.Option("--catalogue", metavar="NAME", help="One for each newspaper.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]


def named(name: str) -> "Catalogue":
    from core.catalogue.settings import Addressed
    from infra.catalogue.catalogue import open_catalogue

    return open_catalogue(Addressed.parse({"catalogue": name}).catalogue)


def read_file(path: Path, max_bytes: int) -> bytes:
    """`-` is standard input."""
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise InvalidInput(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > max_bytes:
        raise TooLarge(f"{path}: the file is larger than {max_bytes >> 20} MB")
    return data


def read_object(file: Path) -> dict[str, Any]:
    from core.formats.text import decode, parse_json
    from infra.queue.task import MAX_REQUEST_BYTES

    text = decode(read_file(file, MAX_REQUEST_BYTES))
    try:
        fields = parse_json(text)
    except InvalidInput as error:
        raise InvalidInput(f"{source_name(file)}, {error}") from None
    if not isinstance(fields, dict):
        raise InvalidInput(f"{source_name(file)}: should hold one JSON object")
    return fields


def source_name(file: Path | None) -> str:
    return "standard input" if str(file) == "-" else str(file)


def check_writable(path: Path) -> None:
    """Before long work, so that it is not done in vain."""
    if path.is_dir() or not path.parent.is_dir():
        raise InvalidInput(f"{path}: cannot be written: {'it is a' if path.is_dir() else 'no such'} folder")


def mending(catalogue: str, read: Callable[[], T]) -> T:
    """With no service to do it for us, repair a damaged catalogue on the spot."""
    try:
        return read()
    except Corrupt:
        from core.catalogue.settings import Addressed
        from tasks.repair import repair

        remark("The store has a damaged file; repairing it.")
        with progress_bar() as progress:
            repair.run(Addressed(catalogue=catalogue), progress)
        return read()
