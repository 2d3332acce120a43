"""Servers on loopback, with generated credentials, that keep their data in a folder."""

import os
import secrets
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Self
from urllib.request import getproxies, proxy_bypass

import boto3
import redis
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from core.errors import Unavailable
from infra.servers.programs import program

HOST = "127.0.0.1"
_START_SECONDS = 60


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


def _past_any_proxy() -> dict[str, str]:
    proxies = getproxies()
    if "http" not in proxies or proxy_bypass(HOST):
        return {}
    return {"no_proxy": ",".join(filter(None, [proxies.get("no"), HOST]))}


class LocalServer(ABC):
    def __init__(self, folder: Path, port: int | None = None) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder, self.port = folder.absolute(), port or free_port()
        self.process: subprocess.Popen[bytes] | None = None
        secret = folder / "secret"
        secret.touch(0o600)
        if not secret.read_text():
            secret.write_text(secrets.token_hex(20))
        self.secret = secret.read_text()

    @property
    @abstractmethod
    def environment(self) -> dict[str, str]:
        """The variables that point a client at this server."""

    def start(self, prepare: Callable[[], object] | None = None) -> Self:
        """`prepare` runs in the server's process, before its program."""
        command, variables = self._command()
        log = self.folder / "server.log"
        with log.open("ab") as output:
            # In a group of its own, so that Ctrl-C stops the workers before their servers.
            self.process = subprocess.Popen(
                command,
                env=os.environ | variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=self.folder,
                process_group=0,
                preexec_fn=prepare,
            )
        deadline = time.monotonic() + _START_SECONDS
        while not self._answers():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise Unavailable(f"{Path(command[0]).name} did not start on port {self.port}; see {log}")
            time.sleep(0.05)
        return self

    def stop(self) -> None:
        if self.process:
            self.process.terminate()
            try:
                self.process.wait(15)
            except subprocess.TimeoutExpired:
                self.process.kill()
                self.process.wait()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()

    @abstractmethod
    def _command(self) -> tuple[list[str], dict[str, str]]: ...

    @abstractmethod
    def _answers(self) -> bool: ...


class LocalRedis(LocalServer):
    @property
    def url(self) -> str:
        return f"redis://:{self.secret}@{HOST}:{self.port}/0"

    @property
    def environment(self) -> dict[str, str]:
        return {"MAKEREADY_BROKER_URL": self.url}

    def _command(self) -> tuple[list[str], dict[str, str]]:
        # In a file, because any user can read a command line.
        config = self.folder / "redis.conf"
        config.write_text(
            f"bind {HOST}\nport {self.port}\nrequirepass {self.secret}\ndir .\n"
            'appendonly yes\nsave ""\nmaxmemory-policy noeviction\n'
        )
        return [str(program("redis-server")), str(config)], {}

    def _answers(self) -> bool:
        try:
            with redis.Redis.from_url(self.url, socket_timeout=1) as client:
                return bool(client.ping())
        except redis.RedisError:
            return False


class LocalMinio(LocalServer):
    bucket = "makeready"

    @property
    def environment(self) -> dict[str, str]:
        return {
            "MAKEREADY_STORE": f"s3://{self.bucket}",
            "AWS_ENDPOINT_URL": f"http://{HOST}:{self.port}",
            "AWS_ENDPOINT_URL_S3": f"http://{HOST}:{self.port}",  # this one would win, were the user's left
            "AWS_ACCESS_KEY_ID": "makeready",
            "AWS_SECRET_ACCESS_KEY": self.secret,
            "AWS_SESSION_TOKEN": "",
            "AWS_SECURITY_TOKEN": "",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            **_past_any_proxy(),
        }

    def _command(self) -> tuple[list[str], dict[str, str]]:
        command = [str(program("minio")), "server", "--quiet", "--address", f"{HOST}:{self.port}"]
        return [*command, "--certs-dir", str(self.folder / "certs"), str(self.folder / "data")], {
            "MINIO_ROOT_USER": "makeready",
            "MINIO_ROOT_PASSWORD": self.secret,
            "MINIO_UPDATE": "off",
            "MINIO_BROWSER": "off",
        }

    def _answers(self) -> bool:
        client = boto3.Session("makeready", self.secret, region_name="us-east-1").client(
            "s3",
            endpoint_url=f"http://{HOST}:{self.port}",
            config=Config(retries={"total_max_attempts": 1}, connect_timeout=1, read_timeout=5, proxies={}),
        )
        try:
            if self.bucket not in [bucket["Name"] for bucket in client.list_buckets()["Buckets"]]:
                client.create_bucket(Bucket=self.bucket)
        except (BotoCoreError, ClientError):
            return False
        finally:
            client.close()
        return True
