"""Redis, the store and the disk fail under running workers, which must recover with no one's help."""

import resource
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
import redis

from infra.servers.local import LocalMinio, LocalRedis
from infra.store.opening import store
from tests.support.catalogues import add, assert_served_whole, brief, exported, ids, manifest, sample
from tests.support.faults import Caller, job
from tests.support.service import Service, eventually


def served(service):
    return {t["id"]: t["usage"] for t in service.call("recommend", {"n": 999})["templates"]}


@pytest.mark.usefixtures("on_s3")
def test_redis_is_restarted_under_a_training_and_then_flushed(configure, tmp_path):
    with LocalRedis(tmp_path / "redis") as server:
        configure(**server.environment, MAKEREADY_LEASE_SECONDS=4)
        add(sample(120))
        with Service(tmp_path, {}) as service:
            workers = service.workers("recommend", "catalogue", "gpu")
            service.start("beat")
            service.send("train", {"steps": 100}, ignore_result=True)
            eventually(lambda: job("train") and job("train").progress, 120)
            server.stop()
            server.start()
            assert service.call("add_templates", {"templates": [brief("after the restart")]})["added"] == 1
            eventually(lambda: job("train").state == "done", 200)

            service.call("record_use", {"event_id": "1", "template": "after the restart"})
            assert service.call("add_templates", {"templates": sample(120, 1100)})["waiting"] == 980
            with redis.Redis.from_url(server.url) as raw:
                raw.flushall()
            eventually(lambda: service.call("recommend", {})["admissible"] == 1101, 200, every=0.5)
            assert exported()["after the restart"]["usage"] == 1
            assert_served_whole(exported())
            assert [worker.poll() for worker in workers] == [None] * 3


def test_the_store_goes_down_and_comes_back(service, configure, tmp_path):
    with LocalMinio(tmp_path / "minio") as server:
        configure(**server.environment)
        service.environment |= server.environment
        add(sample(30))
        service.workers("recommend", "catalogue")
        service.start("beat")
        use, addition = {"event_id": "1", "template": "new"}, {"templates": [brief("new")]}
        with Caller(service):
            server.stop()
            assert service.call("record_use", use)["error"]["code"] == "unavailable"
            assert service.call("add_templates", addition)["error"]["code"] == "unavailable"
            assert len(served(service)) == 30
            eventually(lambda: "not loaded" in str(service.call("recommend", {"catalogue": "weekly"})))
            server.start()
            eventually(lambda: "error" not in service.call("record_use", use))
            assert service.call("add_templates", addition)["added"] == 1
            eventually(lambda: served(service).get("new") == 1)


def test_corrupt_artifacts_are_mended_while_the_old_version_is_served(service):
    add(sample(30))
    service.workers("recommend")
    with Caller(service):
        damaged = manifest()
        for artifact in (
            damaged.space.strips[0].distances,
            damaged.space.strips[0].encodings,
            damaged.templates,
        ):
            store().put(f"catalogues/default/{artifact.key}", b"rot")
        service.workers("catalogue")
        eventually(
            lambda: "error" not in service.call("add_templates", {"templates": [brief("new")]}), every=0.5
        )
        eventually(lambda: "new" in served(service))
    service.workers("recommend")
    assert_served_whole(["new", *(template["id"] for template in sample(30))])


@contextmanager
def small_disk(folder):
    """Yields a way to fill the disk: a real one if we may mount it, or else a limit on the worker."""
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", folder]
    mounted = subprocess.run(mount, capture_output=True).returncode == 0

    @contextmanager
    def full(worker):
        if mounted:
            (folder / "ballast").write_bytes(bytes(shutil.disk_usage(folder).free))
            yield
            (folder / "ballast").unlink()
        else:
            limits = resource.prlimit(worker.pid, resource.RLIMIT_FSIZE)
            resource.prlimit(worker.pid, resource.RLIMIT_FSIZE, (16, limits[1]))
            yield
            resource.prlimit(worker.pid, resource.RLIMIT_FSIZE, limits)

    try:
        yield full
    finally:
        if mounted:
            subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.mark.skipif(sys.platform != "linux", reason="filling a disk this way needs Linux")
def test_a_full_disk(service, configure, tmp_path):
    with small_disk(tmp_path / "disk") as full:
        configure(MAKEREADY_STORE=tmp_path / "disk/store")
        service.environment["MAKEREADY_STORE"] = str(tmp_path / "disk/store")
        add(sample(30))
        _, worker = service.workers("recommend", "catalogue")
        use, addition = {"event_id": "1", "template": "new"}, {"templates": [brief("new")]}
        with Caller(service):
            before = manifest()
            with full(worker):
                assert service.call("add_templates", addition)["error"]["code"] == "unavailable"
                assert service.call("record_use", use)["error"]["code"] == "unavailable"
                assert manifest() == before
            service.call("add_templates", addition)
            service.call("record_use", use)
            eventually(lambda: served(service).get("new") == 1)
        assert not list(tmp_path.glob("disk/**/.draft-*"))
        assert_served_whole(exported())
        assert "new" in ids(service.call("recommend", {"n": 99}))
