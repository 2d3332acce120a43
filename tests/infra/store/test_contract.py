"""What every kind of store must do."""

import io
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from core.errors import Incompatible, InvalidInput, Unavailable
from infra.servers.local import free_port
from infra.store import opening
from infra.store.objects import Conflict, until_unopposed


@pytest.fixture
def store(on_each_store):
    return opening.store()


def test_what_is_put_can_be_read_listed_and_deleted(store):
    assert store.get("a/b") is None
    assert store.scan("a/") == []
    store.put("a/b", b"first")
    store.put("a/b", b"second")
    store.put("a/deeper/é ?#%.json", b"")
    store.put("ab/c", b"beside the prefix")

    assert store.get("a/b").data == b"second"
    assert [(item.key, item.size) for item in store.scan("a/")] == [("a/b", 6), ("a/deeper/é ?#%.json", 0)]
    assert store.scan("a/")[0].modified == pytest.approx(time.time(), abs=60)
    assert store.folders("a/") == ["deeper"]
    assert store.download("a/b", copy := io.BytesIO())
    assert copy.getvalue() == b"second"

    store.delete("a/b")
    store.delete("a/b")
    assert store.get("a/b") is None
    assert not store.download("a/b", io.BytesIO())


def test_a_swap_needs_the_tag_that_was_read(store):
    store.swap("key", b"one", None)
    with pytest.raises(Conflict):
        store.swap("key", b"two", None)
    tag = store.get("key").tag
    store.swap("key", b"two", tag)
    with pytest.raises(Conflict):
        store.swap("key", b"three", tag)
    assert store.get("key").data == b"two"


def test_racing_writers_lose_no_update(store):
    store.swap("counter", b"0", None)

    def increment():
        found = store.get("counter")
        store.swap("counter", b"%d" % (int(found.data) + 1), found.tag)

    with ThreadPoolExecutor(8) as writers:
        list(writers.map(until_unopposed, [increment] * 40))
    assert store.get("counter").data == b"40"


def test_a_listing_goes_past_a_thousand_keys(store):
    with ThreadPoolExecutor(4) as writers:
        list(writers.map(lambda number: store.put(f"many/{number:04}", b""), range(1003)))
    assert len(store.scan("many/")) == 1003


def test_a_folder_that_vanishes_is_an_outage_and_not_an_empty_store(tmp_path):
    store = opening.open_store(str(tmp_path / "share"))
    store.put("key", b"kept")
    assert store.get("key")
    (tmp_path / "share").rename(tmp_path / "unmounted")
    for use in (lambda: store.get("key"), lambda: store.put("key", b"new"), lambda: store.scan("a/")):
        with pytest.raises(Unavailable, match="has disappeared"):
            use()
    (tmp_path / "unmounted").rename(tmp_path / "share")
    assert store.get("key").data == b"kept"


def test_s3_trouble_is_named(on_s3, configure):
    with pytest.raises(Unavailable, match="NoSuchBucket"):
        opening.open_store("s3://no-such-bucket").get("key")
    configure(AWS_ENDPOINT_URL_S3="127.0.0.1:9000")
    with pytest.raises(InvalidInput, match="Invalid endpoint"):
        opening.store()
    configure(AWS_ENDPOINT_URL_S3=f"http://127.0.0.1:{free_port()}")
    with pytest.raises(Unavailable, match="s3://makeready/"):
        opening.store().get("key")


def test_a_server_that_ignores_conditions_is_refused(on_s3, configure):
    class Careless(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def accept(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_response(200)
            self.send_header("Content-Length", "0")
            self.send_header("Connection", "close")
            self.end_headers()

        do_PUT = do_DELETE = accept

    with ThreadingHTTPServer(("127.0.0.1", 0), Careless) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        configure(AWS_ENDPOINT_URL_S3=f"http://127.0.0.1:{server.server_port}")
        with pytest.raises(Incompatible, match="ignores If-Match"):
            opening.store().swap("manifest.json", b"{}", None)
        server.shutdown()


@pytest.mark.parametrize("address", ["gs://bucket", "s3://", "http://127.0.0.1/bucket"])
def test_other_addresses_are_refused(address):
    with pytest.raises(InvalidInput, match="a folder or s3://"):
        opening.open_store(address)
