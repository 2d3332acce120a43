"""Template files of every kind, one at a time or by the folder."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath

from core.errors import InvalidInput
from core.formats.archive import ZIP_SIGNATURE
from core.formats.files import read_file, unreadable
from core.formats.indesign.roles import RoleMapping
from core.formats.template_json import read_json_templates
from core.progress import Progress, unreported
from core.templates.batch import Batch
from core.values import printable

MAX_FILE_BYTES = 100 << 20
_INDESIGN = (".idml", ".idms")
SUFFIXES = (".json", ".jsonl", ".ndjson", *_INDESIGN)
_NATIVE_INDESIGN = (".indd", ".indt", ".indl")
_TABLES = (".csv", ".tsv", ".xlsx")


def read_template_file(name: str, data: bytes, batch: Batch, roles: RoleMapping | None = None) -> None:
    """Add a file's templates to the batch. Whatever is wrong with it goes to `batch.problems`."""
    name = printable(name)
    suffix = PurePath(name).suffix.lower()
    if suffix in _NATIVE_INDESIGN:
        batch.problems.append(f"{name}: only InDesign can open this; export it as IDML (File > Export)")
    elif suffix in _TABLES:
        batch.problems.append(f"{name}: a table, not templates; `makeready usage` reads use counts")
    elif suffix in _INDESIGN:
        from core.formats.indesign.templates import read_indesign_templates  # imports lxml

        try:
            read_indesign_templates(name, data, batch, roles or RoleMapping())
        except InvalidInput as error:
            batch.problems.append(f"{name}: {error}")
    elif data.startswith((ZIP_SIGNATURE, b"<")):
        advice = "unpack a zipped folder first, and end an InDesign file's name in .idml or .idms"
        batch.problems.append(f"{name}: an archive or XML, not JSON; {advice}")
    else:
        read_json_templates(name, data, batch)


def read_template_paths(
    paths: Sequence[Path], roles: RoleMapping | None = None, progress: Progress = unreported
) -> Batch:
    """The templates in these files and folders. A file that is reached twice is read once."""
    batch = Batch()
    files: dict[str, Path] = {}
    for path in paths:
        for file in _files_in(path, batch) if os.path.isdir(path) else [path]:  # noqa: PTH112 (never raises)
            files.setdefault(os.path.realpath(file), file)
    for done, file in enumerate(files.values(), 1):
        try:
            data = read_file(file, MAX_FILE_BYTES)
        except InvalidInput as error:
            batch.problems.append(str(error))
        else:
            read_template_file(str(file), data, batch, roles)
        progress("Reading templates", done, len(files))
    return batch


def _files_in(folder: Path, batch: Batch) -> list[Path]:
    files = list(_walk(folder, batch))
    found = [file for file in files if file.suffix.lower() in SUFFIXES]
    exported = {file.with_suffix("") for file in found}
    native = [f for f in files if f.suffix.lower() in _NATIVE_INDESIGN and f.with_suffix("") not in exported]
    advice = f"export InDesign's own files, such as {printable(native[0].name)}, as IDML" if native else ""
    if not found:
        kinds = ", ".join(SUFFIXES)
        batch.problems.append(f"{printable(str(folder))}: no template files ({advice or kinds})")
    elif native:
        batch.notes.append(f"{printable(str(folder))}: {len(native)} skipped; {advice}")
    return found


def _walk(top: Path, batch: Batch) -> Iterator[Path]:
    def complain(error: OSError) -> None:
        batch.problems.append(str(unreadable(error, error.filename)))

    visited = set()
    for folder, folders, names in os.walk(top, onerror=complain, followlinks=True):
        if (real := os.path.realpath(folder)) in visited:  # a link back to a folder above
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(filter(_is_shown, folders))
        yield from (Path(folder, name) for name in sorted(filter(_is_shown, names)))


def _is_shown(name: str) -> bool:
    return not name.startswith((".", "~$")) and name != "__MACOSX"
