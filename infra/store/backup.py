"""Copying a store while it is in use. The copy is itself a store, so restoring is copying back."""

from core.errors import InvalidInput
from core.progress import Progress
from infra.store.objects import ObjectStore
from infra.store.versioned import M, Versioned, artifacts_in


def copy_version(source: Versioned[M], target: Versioned[M], progress: Progress) -> None:
    """One whole version: its artifacts, each checked, and then the manifest that names them."""

    def copy(manifest: M) -> None:
        artifacts = list(dict.fromkeys(artifacts_in(manifest)))
        for done, artifact in enumerate(artifacts, 1):
            target.artifacts.put(artifact, source.artifacts.get(artifact))
            progress(f"Copying {source.prefix}", done, len(artifacts))
        if manifest.generation:
            target.store.swap(target.manifest_key, manifest.model_dump_json().encode(), None)

    source.view(copy)


def copy_objects(source: ObjectStore, target: ObjectStore, prefix: str) -> None:
    for item in source.scan(prefix):
        if stored := source.get(item.key):
            target.put(item.key, stored.data)


def refuse_unless_empty(target: ObjectStore, prefixes: list[str], address: str) -> None:
    if any(target.scan(prefix) for prefix in prefixes):
        raise InvalidInput(f"{address} already holds a store; copy to an empty folder or prefix")
