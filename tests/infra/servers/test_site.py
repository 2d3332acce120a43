import socket

import pytest

from core.errors import InvalidInput
from infra.servers.local import free_port
from infra.servers.site import occupy
from infra.settings import settings
from tests.support.service import Service


def site_on(folder, port=None):
    with occupy(folder, port or free_port()) as site:
        return site


def test_a_store_that_the_user_named_is_served_in_place_of_minio(tmp_path, configure, monkeypatch):
    monkeypatch.chdir(tmp_path)
    configure(MAKEREADY_STORE="mine")
    site = site_on(tmp_path / "data")
    assert list(site.servers) == ["redis"]
    assert site.environment == {
        "MAKEREADY_BROKER_URL": site.servers["redis"].url,
        "MAKEREADY_STORE": f"{tmp_path}/mine",
    }


def test_the_users_redis_is_never_paired_with_a_private_store(tmp_path, configure):
    configure(MAKEREADY_STORE="", MAKEREADY_BROKER_URL="redis://127.0.0.1:1/0")
    site = site_on(tmp_path)
    assert site.servers == {}
    assert site.environment == {
        "MAKEREADY_BROKER_URL": "redis://127.0.0.1:1/0",
        "MAKEREADY_STORE": settings().store,
    }


def test_a_restored_prefix_on_its_own_minio_is_served_from_then_on(tmp_path, configure):
    configure(MAKEREADY_STORE="")
    configure(**site_on(tmp_path).environment | {"MAKEREADY_STORE": "s3://makeready/restored"})
    site = site_on(tmp_path)
    assert (list(site.servers), site.store) == (["redis", "minio"], "s3://makeready/restored")
    configure(**dict.fromkeys(site.environment, ""))
    assert site_on(tmp_path).store == "s3://makeready/restored"


def test_a_taken_port_is_named_and_not_swapped_for_another(tmp_path):
    port = site_on(tmp_path).ports.redis
    with (
        socket.create_server(("127.0.0.1", port)),
        pytest.raises(InvalidInput, match=f"{port} .redis. is in use"),
    ):
        site_on(tmp_path)
    (tmp_path / "ports.json").write_text('{"redis": "six"}')
    with pytest.raises(InvalidInput, match=r"ports\.json: redis"):
        site_on(tmp_path)


def test_up_stops_at_once_if_the_users_redis_is_out_of_reach(tmp_path):
    with Service(tmp_path, {"MAKEREADY_BROKER_URL": f"redis://127.0.0.1:{free_port()}/0"}) as service:
        up = service.start("up", "--data", str(tmp_path / "data"), "--port", str(free_port()))
        assert up.wait(60) == 1
    assert "Redis cannot be reached" in up.log.read_text()
