"""The folder of `makeready up`: its ports, its servers, and the variables that point at them."""

import json
import os
import random
import shlex
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import Field

from core.errors import InvalidInput
from core.values import Value
from infra.servers.local import HOST, LocalMinio, LocalRedis, LocalServer
from infra.settings import settings

_USUAL_PAGE_PORT = 8000


def _is_free(port: int) -> bool:
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        return False
    return True


def _spare_port() -> int:
    """Below those that the system lends to outgoing connections, so that it is still free next time."""
    return next(filter(_is_free, random.sample(range(20_000, 32_000), 1_000)))


class Ports(Value):
    redis: int = Field(default_factory=_spare_port, ge=1, le=65_535)
    minio: int = Field(default_factory=_spare_port, ge=1, le=65_535)
    page: int = Field(
        default_factory=lambda: _USUAL_PAGE_PORT if _is_free(_USUAL_PAGE_PORT) else _spare_port(),
        ge=1,
        le=65_535,
    )


class Site:
    """A store or a Redis that the user has named is used as it is; what is missing is run here."""

    def __init__(self, folder: Path, page_port: int | None) -> None:
        self.folder, self.env_file = folder, folder / "env"
        self._ports_file, self._store_file = folder / "ports.json", folder / "store.txt"
        self.ports = self._kept_ports().model_copy(update={"page": page_port} if page_port else {})
        redis, minio = (
            LocalRedis(folder / "redis", self.ports.redis),
            LocalMinio(folder / "minio", self.ports.minio),
        )

        # A shell that sourced the env file names our own servers, which must then still be started.
        given = settings()
        broker = given.broker_url.get_secret_value() if given.broker_url else redis.url
        self.own_redis = broker == redis.url
        if "store" in given.model_fields_set:
            endpoint = os.environ.get("AWS_ENDPOINT_URL_S3")
            self.own_minio = "://" in given.store and endpoint == minio.environment["AWS_ENDPOINT_URL_S3"]
            store = given.store
        else:
            # Whoever else uses the user's Redis has the default store, and all its workers must share one.
            self.own_minio = self.own_redis
            store = self._kept_store(minio) if self.own_minio else given.store
        self.store = store if "://" in store else str(Path(store).expanduser().absolute())

        self.servers: dict[str, LocalServer] = {"redis": redis} if self.own_redis else {}
        self.environment = {"MAKEREADY_BROKER_URL": broker}
        if self.own_minio:
            self.servers["minio"] = minio
            self.environment |= minio.environment
        self.environment["MAKEREADY_STORE"] = self.store

    def settle_in(self) -> None:
        """Keep the ports and write the env file. A port that is taken is refused: callers rely on it."""
        for name in (*self.servers, "page"):
            if not _is_free(port := getattr(self.ports, name)):
                remedy = "give another with --port" if name == "page" else f"change it in {self._ports_file}"
                raise InvalidInput(f"port {port} ({name}) is in use; stop what holds it, or {remedy}")
        _write_private(self._ports_file, self.ports.model_dump_json())
        if self.own_minio:  # or a restore would be undone at the next start
            _write_private(self._store_file, self.store)
        exports = (f"export {name}={shlex.quote(value)}\n" for name, value in self.environment.items())
        _write_private(self.env_file, "".join(exports))

    def _kept_store(self, minio: LocalMinio) -> str:
        try:
            return self._store_file.read_text().strip()
        except FileNotFoundError:
            return minio.environment["MAKEREADY_STORE"]

    def _kept_ports(self) -> Ports:
        try:
            return Ports.parse(json.loads(self._ports_file.read_bytes()))
        except FileNotFoundError:
            return Ports()
        except (ValueError, InvalidInput) as error:
            raise InvalidInput(f"{self._ports_file}: {error}") from None


@contextmanager
def occupy(folder: Path, page_port: int | None) -> Iterator[Site]:
    folder = folder.expanduser().absolute()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        held = FileLock(folder / "lock").acquire(blocking=False)
    except Timeout:
        raise InvalidInput(
            f"`makeready up` is already running on {folder}; --data names another folder"
        ) from None
    with held:
        site = Site(folder, page_port)
        site.settle_in()
        yield site


def _write_private(path: Path, text: str) -> None:
    draft = path.with_suffix(".draft")
    draft.touch(0o600)
    draft.write_text(text)
    draft.replace(path)
