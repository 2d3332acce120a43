"""Template files dropped in the store: `inbox/CATALOGUE/…`, or `inbox/FILE` for the default catalogue.

A file is noted as taken in the same write that stores its templates, and is deleted only much
later: deleting it at once could remove a newer one saved under its name, or one still being written.
"""

import logging
import time
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath

from core.catalogue.settings import Addressed
from core.errors import InvalidInput, Unavailable
from core.formats.files import refuse_past
from core.formats.template_files import MAX_FILE_BYTES, read_template_file
from core.templates.batch import Batch
from core.templates.template import TemplateRecord
from core.values import Value, printable
from infra.catalogue.catalogue import Catalogue, open_catalogue
from infra.catalogue.manifest import CatalogueManifest
from infra.queue.chore import chore
from infra.queue.sending import hint
from infra.store.objects import INBOX, Listed
from infra.store.opening import store
from infra.store.versioned import Draft
from tasks.edits import holdings_of, with_holdings
from tasks.settle import publish
from tasks.templates import adding

log = logging.getLogger(__name__)

REASON = ".rejected.txt"
KEEP_TAKEN_SECONDS = 3_600
_UNFINISHED = (".tmp", ".part", ".partial", ".crdownload", ".filepart")


class _Note(Value):
    size: int
    modified: float
    seen_at: float
    accepted: bool

    def is_of(self, file: Listed) -> bool:
        return (self.size, self.modified) == (file.size, file.modified)

    @property
    def old(self) -> bool:
        return time.time() - self.seen_at > KEEP_TAKEN_SECONDS


class _Notes(Value):
    files: dict[str, _Note]


def _addressees() -> list[Catalogue]:
    listing = store().scan(INBOX)
    keys, names = {item.key for item in listing}, set()
    for file in filter(_is_a_drop, listing):
        if name := _addressee(file):
            names.add(name)
        elif file.key + REASON not in keys:
            _reject(
                file, f"{printable(file.key)}: its name is not UTF-8, or its folder's cannot be a catalogue's"
            )
    return [open_catalogue(name) for name in sorted(names)]


@chore("makeready.sweep_inbox", catalogues=_addressees)
def sweep_inbox(catalogue: Catalogue) -> None:
    listing = catalogue.store.scan(INBOX)
    keys = {item.key for item in listing}
    files = [file for file in listing if _is_a_drop(file) and _addressee(file) == catalogue.name]
    notes = catalogue.view(partial(_notes, catalogue))
    edits = {}
    for file in sorted(files, key=lambda file: file.modified):
        if not ((note := notes.get(file.key)) and note.is_of(file)):
            try:
                edits[file] = adding(partial(_templates, file, _contents(file)))
            except Unavailable as error:  # not noted, so it is tried again; the other files need not wait
                if file.key + REASON not in keys:
                    _reject(file, f"{file.key}: cannot be read: {error}")
        elif note.accepted and note.old:
            catalogue.store.delete(file.key)

    def take(manifest: CatalogueManifest, draft: Draft) -> CatalogueManifest:
        holdings = holdings_of(catalogue, manifest)
        notes = {
            key: note for key, note in _notes(catalogue, manifest).items() if key in keys or not note.old
        }
        for file, edit in edits.items():
            if file.key in notes and notes[file.key].is_of(file):  # another worker came first
                continue
            try:
                edit(holdings)
            except InvalidInput as error:
                accepted = False
                _reject(file, str(error))
            else:
                accepted = True
                if file.key + REASON in keys:
                    catalogue.store.delete(file.key + REASON)
            notes[file.key] = _Note(
                size=file.size, modified=file.modified, seen_at=time.time(), accepted=accepted
            )
        noted = draft.save("inbox.json", _Notes(files=notes).model_dump_json().encode(), copied=True)
        return with_holdings(catalogue, manifest, draft, holdings).but(inbox=noted)

    if edits:
        catalogue.update(take)
        log.info("read %d files from the inbox of %s", len(edits), catalogue.name)
        hint(publish, Addressed(catalogue=catalogue.name))


def _notes(catalogue: Catalogue, manifest: CatalogueManifest) -> dict[str, _Note]:
    return catalogue.load(manifest.inbox, _Notes.model_validate_json).files if manifest.inbox else {}


def _is_a_drop(file: Listed) -> bool:
    hidden = any(part.startswith((".", "~$")) for part in PurePosixPath(file.key).parts)
    return not hidden and not file.key.endswith((REASON, *_UNFINISHED))


def _addressee(file: Listed) -> str | None:
    _, *folders, _ = file.key.split("/")
    try:
        file.key.encode()
        return Addressed.parse({"catalogue": folders[0]} if folders else {}).catalogue
    except (InvalidInput, UnicodeEncodeError):
        return None


def _contents(file: Listed) -> bytes:
    stored = store().get(file.key) if file.size <= MAX_FILE_BYTES else None
    return stored.data if stored else b""


def _templates(file: Listed, contents: bytes) -> list[TemplateRecord]:
    refuse_past(MAX_FILE_BYTES, file.size, file.key)
    read_template_file(file.key, contents, batch := Batch())
    return batch.checked()


def _reject(file: Listed, reason: str) -> None:
    log.warning("rejected from the inbox: %s", reason)
    with suppress(Unavailable):  # its name may leave no room for the suffix
        store().put(file.key + REASON, f"{reason}\n".encode(errors="backslashreplace"))
