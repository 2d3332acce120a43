"""Choosing the kind of store by its address."""

from pathlib import Path

from core.errors import InvalidInput
from infra.once import Once
from infra.settings import settings
from infra.store.folder import FolderStore
from infra.store.objects import ObjectStore


@Once
def open_store(address: str) -> ObjectStore:
    if "://" not in address and not address.lower().startswith("s3:"):
        return FolderStore(Path(address).expanduser().absolute())
    scheme, _, path = address.partition("://")
    bucket, _, prefix = path.partition("/")
    if scheme.lower() != "s3" or not bucket:
        raise InvalidInput(f"a store is a folder or s3://bucket/prefix, not {address!r}")
    from infra.store.s3 import S3Store  # boto3 is slow to import

    return S3Store(bucket, prefix.strip("/"))


def store() -> ObjectStore:
    return open_store(settings().store)
