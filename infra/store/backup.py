"""Copying a store while it is in use. The copy is itself a store, so restoring is copying back."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import ConfigDict

from core.errors import Corrupt, InvalidInput
from core.progress import Progress, unreported
from infra.store.artifacts import Artifact, Artifacts
from infra.store.folder import FolderStore
from infra.store.objects import CATALOGUES, INBOX, Conflict, Listed, ObjectStore
from infra.store.opening import open_store
from infra.store.scratch import WORK
from infra.store.versioned import ARTIFACTS, DAMAGE_REPORT, MANIFEST, Manifest, Versioned

_UNFINISHED = "copy-unfinished.txt"
# Artifacts come with their manifest, and work in progress is done again.
_NOT_LOOSE = {MANIFEST, ARTIFACTS, WORK, DAMAGE_REPORT}


class _AnyManifest(Manifest):
    model_config = ConfigDict(extra="allow")


@dataclass(frozen=True)
class _Version:
    manifest: _AnyManifest
    artifacts: int
    taken: set[Listed]  # the inbox files that it holds already


@dataclass(frozen=True)
class Copied:
    catalogues: list[str]
    artifacts: int
    inbox_files: int


def copy_store(source_address: str, target_address: str, progress: Progress = unreported) -> Copied:
    """The copy holds all that was acknowledged before it began."""
    source, target = open_store(source_address), open_store(target_address)
    _refuse_unless_fit(source, source_address, target, target_address)
    target.put(_UNFINISHED, b"`makeready backup` has not finished writing this copy.\n")

    # A use moves from loose into the manifest, so it is looked for in that order: at worst it is in both.
    loose = {key: stored.data for key in filter(_is_loose, _keys(source)) if (stored := source.get(key))}
    prefixes = [key.removesuffix(MANIFEST) for key in _keys(source) if key.endswith(f"/{MANIFEST}")]
    versions = {prefix: _copy_artifacts(source, target, prefix, progress) for prefix in prefixes}

    # Written in the other order, so that workers already running on the target find whole catalogues.
    for prefix, version in versions.items():
        try:
            target.swap(prefix + MANIFEST, version.manifest.model_dump_json().encode(), None)
        except Conflict:
            raise InvalidInput(
                f"{target_address} was written to during the copy; copy to an unused one"
            ) from None
    for key, data in loose.items():
        target.put(key, data)
    files = _copy_inbox(source, target, {file for version in versions.values() for file in version.taken})
    target.delete(_UNFINISHED)
    names = sorted({key.split("/")[1] for key in (*prefixes, *loose)})
    return Copied(names, sum(version.artifacts for version in versions.values()), files)


def unfinished(address: str) -> str | None:
    """What to say of a store that is an interrupted copy."""
    if open_store(address).get(_UNFINISHED):
        return f"{address} is a copy that was never finished ({_UNFINISHED} is there)"
    return None


def _refuse_unless_fit(
    source: ObjectStore, source_address: str, target: ObjectStore, target_address: str
) -> None:
    if warning := unfinished(source_address):
        raise InvalidInput(warning)
    if not _holds_anything(source):
        raise InvalidInput(f"{source_address} holds no catalogue; MAKEREADY_STORE names the store to copy")
    if _holds_anything(target):
        cause = unfinished(target_address) or f"{target_address} already holds a store"
        raise InvalidInput(f"{cause}; copy to an empty folder or prefix")
    if isinstance(source, FolderStore) and isinstance(target, FolderStore) and source.holds(target):
        raise InvalidInput(f"{target_address} is inside the store, and would be lost with it")


def _holds_anything(store: ObjectStore) -> bool:
    return bool(store.scan(CATALOGUES) or store.scan(INBOX))


def _copy_artifacts(source: ObjectStore, target: ObjectStore, prefix: str, progress: Progress) -> _Version:
    """Those of one whole version, each checked. If clean-up overtakes it, those of the next."""
    versioned, copies = Versioned(source, prefix, _AnyManifest), Artifacts(target, prefix)
    copied: set[Artifact] = set()

    def copy(manifest: _AnyManifest) -> _Version:
        fields = manifest.model_dump()
        artifacts = list(dict.fromkeys(_artifacts_in(fields)))
        for done, artifact in enumerate(artifacts):
            progress(f"Copying {prefix.removeprefix(CATALOGUES).rstrip('/')}", done, len(artifacts))
            if not _is_plain(artifact.key):
                raise Corrupt(f"{versioned.manifest_key} names a file outside its folder")
            if artifact not in copied:
                copies.put(artifact, versioned.artifacts.get(artifact))
                copied.add(artifact)
        inbox = next(_artifacts_in(fields.get("inbox")), None)
        notes = json.loads(versioned.artifacts.get(inbox))["files"] if inbox else {}
        taken = {
            Listed(key, note["size"], note["modified"]) for key, note in notes.items() if note["accepted"]
        }
        return _Version(manifest, len(artifacts), taken)

    return versioned.view(copy)


def _copy_inbox(source: ObjectStore, target: ObjectStore, taken: set[Listed]) -> int:
    """A copy has a new date, so a file that was taken would be taken again, and undo later changes."""
    copied = 0
    for file in sorted(set(source.scan(INBOX)) - taken, key=lambda file: (file.modified, file.key)):
        if _is_plain(file.key) and (stored := source.get(file.key)):
            target.put(file.key, stored.data)
            copied += 1
    return copied


def _artifacts_in(value: Any) -> Iterator[Artifact]:
    """By their shape, so that every kind of manifest is copied without being known here."""
    if isinstance(value, dict) and value.keys() == Artifact.model_fields.keys():
        yield Artifact.model_validate(value)
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _artifacts_in(part)


def _keys(store: ObjectStore) -> list[str]:
    return [item.key for item in store.scan(CATALOGUES) if _is_plain(item.key)]


def _is_loose(key: str) -> bool:
    return _NOT_LOOSE.isdisjoint(key.split("/")[2:])


def _is_plain(key: str) -> bool:
    """Hidden files are none of ours, and `..` in an S3 key would lead out of a folder."""
    return not any(part.startswith(".") for part in key.split("/"))
