"""The store as a prefix of an S3 bucket."""

import shutil
import uuid
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from core.errors import Incompatible, InvalidInput, Unavailable
from infra.store.objects import Conflict, Listed, Stored

_CONFIG = Config(
    connect_timeout=2,
    read_timeout=10,
    retries={"mode": "standard", "total_max_attempts": 2},
    max_pool_connections=64,
    # Artifacts carry their own SHA-256, and boto3's newer checksums break some stores.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)
_LOST_THE_RACE = {"PreconditionFailed", "ConditionalRequestConflict", "NoSuchKey"}


class S3Store:
    def __init__(self, bucket: str, prefix: str) -> None:
        self._bucket = bucket
        self._prefix = f"{prefix}/" if prefix else ""
        self._probed = False
        try:
            self._client = boto3.Session().client("s3", config=_CONFIG)
        except (ValueError, BotoCoreError) as error:
            raise InvalidInput(f"the AWS_* variables cannot be used: {error}") from None
        weakref.finalize(self, self._client.close)

    def get(self, key: str) -> Stored | None:
        with self._reached(), suppress(self._client.exceptions.NoSuchKey):
            found = self._client.get_object(Bucket=self._bucket, Key=self._prefix + key)
            return Stored(found["Body"].read(), found["ETag"])
        return None

    def download(self, key: str, into: IO[bytes]) -> bool:
        with self._reached(), suppress(self._client.exceptions.NoSuchKey):
            found = self._client.get_object(Bucket=self._bucket, Key=self._prefix + key)
            shutil.copyfileobj(found["Body"], into, 1 << 20)
            return True
        return False

    def put(self, key: str, data: bytes) -> None:
        with self._reached():
            self._client.put_object(Bucket=self._bucket, Key=self._prefix + key, Body=data)

    def swap(self, key: str, data: bytes, tag: str | None) -> None:
        if not self._probed:
            self._refuse_if_conditions_are_ignored()
            self._probed = True
        if not self._put_if(key, data, tag):
            raise Conflict(key)

    def delete(self, key: str) -> None:
        with self._reached():
            self._client.delete_object(Bucket=self._bucket, Key=self._prefix + key)

    def scan(self, prefix: str) -> list[Listed]:
        return [
            Listed(item["Key"].removeprefix(self._prefix), item["Size"], item["LastModified"].timestamp())
            for item in self._listing(prefix, "Contents")
            if not item["Key"].endswith("/")  # the empty "folders" that consoles create
        ]

    def folders(self, prefix: str) -> list[str]:
        return [item["Prefix"].split("/")[-2] for item in self._listing(prefix, "CommonPrefixes", "/")]

    def _listing(self, prefix: str, field: str, delimiter: str = "") -> list[Any]:
        with self._reached():
            pages = self._client.get_paginator("list_objects_v2").paginate(
                Bucket=self._bucket, Prefix=self._prefix + prefix, Delimiter=delimiter
            )
            return [item for item in pages.search(field) if item]

    def _put_if(self, key: str, data: bytes, tag: str | None) -> bool:
        condition: dict[str, Any] = {"IfNoneMatch": "*"} if tag is None else {"IfMatch": tag}
        with self._reached():
            try:
                self._client.put_object(Bucket=self._bucket, Key=self._prefix + key, Body=data, **condition)
            except ClientError as error:
                if error.response["Error"].get("Code") in _LOST_THE_RACE:
                    return False
                raise
        return True

    def _refuse_if_conditions_are_ignored(self) -> None:
        key = f"probes/{uuid.uuid4().hex}"
        self.put(key, b"first")
        overwritten = self._put_if(key, b"second", None) or self._put_if(key, b"second", f'"{"0" * 32}"')
        self.delete(key)
        if overwritten:
            raise Incompatible(
                f"the server behind s3://{self._bucket} ignores If-Match or If-None-Match, "
                "so two writers could overwrite each other; use one with conditional writes"
            )

    @contextmanager
    def _reached(self) -> Iterator[None]:
        try:
            yield
        except (BotoCoreError, ClientError, OSError) as error:
            raise Unavailable(
                f"the store s3://{self._bucket}/{self._prefix} cannot be used: {error}"
            ) from error
