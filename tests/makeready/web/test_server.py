import signal

import pytest

from infra.catalogue.catalogue import open_catalogue
from infra.servers.local import LocalMinio, LocalRedis
from tests.support.server import Server, brief
from tests.support.service import Service, eventually


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "desk.example"])
def test_other_machines_are_not_let_in_without_a_token(cli, host):
    assert "set MAKEREADY_API_TOKEN" in cli("serve", "--host", host, code=2).err


def test_a_port_in_use_is_named(cli, server):
    port = server.url.rpartition(":")[2]
    assert f"port {port}: Address already in use" in cli("serve", "--port", port, code=2).err


def test_the_service_is_used_while_it_is_there_and_outlived_when_it_is_not(tmp_path):
    for name in ("redis", "minio"):
        (tmp_path / name).mkdir()
    with LocalRedis(tmp_path / "redis") as redis, LocalMinio(tmp_path / "minio") as minio:
        environment = redis.environment | minio.environment
        with Server(tmp_path, **environment) as server:
            assert server.get("/readyz") == {"status": "ready"}
            with Service(tmp_path, environment) as service:
                service.workers("catalogue")
                server.add([brief("a", 50), brief("b", 90)])
                job = server.post("/v1/jobs", kind="recluster")
                eventually(lambda: server.get(f"/v1/jobs/{job['id']}")["state"] == "done")

            redis.stop()
            stored = server.client.post("/v1/templates", json={"templates": [brief("c", 70)]})
            assert (stored.status_code, stored.json()["waiting"], stored.json()["served"]) == (202, 1, False)
            assert server.post("/v1/uses", event_id="e", template="a") == {"recorded": "e"}
            assert server.post("/v1/jobs", kind="train")["state"] == "queued"
            assert server.get("/v1/status")["templates"] == 3

            minio.stop()
            assert server.post("/v1/recommend")["admissible"] == 2
            assert "Template b" in server.client.get("/v1/templates/b.svg").text
            assert server.get("/readyz") == {"status": "ready"}
            refused = server.client.delete("/v1/templates/a")
            assert (refused.status_code, refused.json()["error"]["code"]) == (503, "unavailable")

            server.process.send_signal(signal.SIGTERM)
            assert server.process.wait(60) == 0


def test_a_job_with_other_options_waits_its_turn(locked, imported, configure):
    name = locked.copy_in(imported)
    first = locked.post("/v1/jobs", kind="train", catalogue=name)
    configure(MAKEREADY_STORE=locked.store)
    board = open_catalogue(name).jobs
    board.claim(board.latest()["train"], "a worker", 600)

    assert locked.post("/v1/jobs", kind="train", catalogue=name)["id"] == first["id"]
    assert locked.get(f"/v1/jobs/{first['id']}")["state"] == "running"
    assert (
        locked.client.post("/v1/jobs", json={"kind": "train", "catalogue": name, "seed": 1}).status_code
        == 409
    )
