import json
import os
import sys
import uuid
from dataclasses import dataclass
from pathlib import Path

import pytest
import redis

from infra.servers.local import LocalMinio, LocalRedis
from infra.settings import settings
from infra.store.opening import open_store
from makeready.cli.app import main
from tests.support.service import Service

# Tests run side by side, and torch's threads wait for each other by spinning.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Whatever the developer has set, no test may reach their store, their broker or their cloud account.
for name in [name for name in os.environ if name.startswith(("MAKEREADY_", "AWS_"))]:
    del os.environ[name]
os.environ.update(
    AWS_EC2_METADATA_DISABLED="true", AWS_CONFIG_FILE=os.devnull, AWS_SHARED_CREDENTIALS_FILE=os.devnull
)


@pytest.fixture(autouse=True)
def configure(tmp_path_factory, monkeypatch):
    """Gives each test an empty folder store and no broker; call it to set other variables."""

    def set_variables(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, str(value))
        settings.cache_clear()
        open_store.cache_clear()

    set_variables(MAKEREADY_STORE=tmp_path_factory.getbasetemp() / f"store-{uuid.uuid4().hex}")
    return set_variables


@pytest.fixture(scope="session")
def minio(tmp_path_factory):
    with LocalMinio(tmp_path_factory.mktemp("minio")) as server:
        yield server


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    with LocalRedis(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture
def on_s3(minio, configure):
    """The store is an empty prefix on a real MinIO."""
    configure(**minio.environment | {"MAKEREADY_STORE": f"s3://{minio.bucket}/{uuid.uuid4().hex}"})


@pytest.fixture(params=["folder", "s3"])
def on_each_store(request):
    if request.param == "s3":
        request.getfixturevalue("on_s3")


@pytest.fixture
def service(on_s3, redis_server, configure, tmp_path):
    """An empty Redis and MinIO, which this process uses too. The test starts the workers it needs."""
    with redis.Redis.from_url(redis_server.url) as client:
        client.flushall()
    configure(**redis_server.environment, MAKEREADY_LEASE_SECONDS=4)
    with Service(tmp_path, {}) as running:
        yield running


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs the command in this process, and checks its exit code."""

    def run(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["makeready", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        ran = Ran(ended.value.code, *capsys.readouterr())
        assert ran.code == code, ran.err
        return ran

    return run


@pytest.fixture
def real_layouts():
    path = Path(__file__).parents[2] / "shared/data/real-layouts.jsonl"
    if not path.exists():
        pytest.skip("the real layouts are not beside this checkout")
    return path
