"""The files that a command is given."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.errors import InvalidInput
from makeready.cli.console import progress_bar, remark

if TYPE_CHECKING:
    from core.templates.batch import Batch


def source_name(file: Path | None) -> str:
    return "standard input" if str(file) == "-" else str(file)


def read_input(file: Path, max_bytes: int) -> bytes:
    """`-` is standard input."""
    from core.formats.files import read_file, read_stream

    if str(file) == "-":
        return read_stream(sys.stdin.buffer, max_bytes, source_name(file))
    return read_file(file, max_bytes)


def read_object(file: Path) -> dict[str, Any]:
    from core.formats.text import decode, parse_json
    from infra.queue.task import MAX_REQUEST_BYTES

    text = decode(read_input(file, MAX_REQUEST_BYTES))
    try:
        fields = parse_json(text)
    except InvalidInput as error:
        raise InvalidInput(f"{source_name(file)}, {error}") from None
    if not isinstance(fields, dict):
        raise InvalidInput(f"{source_name(file)}: should hold one JSON object")
    return fields


def read_templates(paths: list[Path], roles: Path | None = None) -> "Batch":
    from core.formats.indesign.roles import MAX_MAPPING_BYTES, read_role_mapping
    from core.formats.template_files import read_template_paths

    mapping = read_role_mapping(str(roles), read_input(roles, MAX_MAPPING_BYTES)) if roles else None
    with progress_bar() as progress:
        batch = read_template_paths(paths, mapping, progress)
    for note in batch.notes:
        remark(note)
    return batch


def check_writable(path: Path, suffix: str) -> None:
    """Before long work, so that it is not done in vain. Only a file of the kind written is replaced."""
    if path.is_dir() or not path.parent.is_dir():
        raise InvalidInput(f"{path}: cannot be written: {'it is a' if path.is_dir() else 'no such'} folder")
    if path.is_file() and path.stat().st_size and path.suffix.lower() != suffix:
        raise InvalidInput(f"{path}: is there already, and is no {suffix} file; give --out another name")
