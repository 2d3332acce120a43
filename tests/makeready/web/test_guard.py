import http.client
import json
import threading
import urllib.error
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from infra.queue.task import MAX_REQUEST_BYTES, MAX_UPLOAD_BYTES
from makeready.web.failures import Forbidden
from makeready.web.guard import Guard

OPEN_TO_ALL = ["/", "/catalogue", "/static/editor.js", "/healthz", "/readyz"]


@pytest.fixture
def stranger(locked):
    with httpx.Client(base_url=locked.url, trust_env=False) as client:
        yield client


def test_with_a_token_every_route_needs_it(locked, stranger, token):
    paths = locked.get("/openapi.json")["paths"]
    routes = [(method, path) for path in paths for method in paths[path] if path not in OPEN_TO_ALL]
    assert ("post", "/v1/recommend") in routes
    for method, path in [
        *routes,
        ("get", "/openapi.json"),
        ("get", "/nothing"),
        ("get", "/static%2F..%2Fmetrics"),
    ]:
        for offered in ("", "Bearer", "Bearer correct horse", f"Basic {token}"):
            response = stranger.request(
                method, path.format(id=1001), headers={"authorization": offered.encode()}
            )
            assert response.status_code == (404 if "static" in path else 401), (path, offered)
    assert stranger.get("/metrics").json()["error"]["code"] == "unauthorized"
    assert [stranger.get(path).status_code for path in OPEN_TO_ALL] == [200] * len(OPEN_TO_ALL)
    assert "horse" not in locked.log.read_text()


def test_with_a_token_any_name_and_a_proxy_will_do(locked):
    headers = {"host": "desk.example", "origin": "https://desk.example", "x-forwarded-for": "192.0.2.1"}
    assert locked.client.post("/v1/recommend", headers=headers).status_code == 200


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "localhost:8000"}, 200),
        ({"host": "[::1]:8000", "origin": "http://[::1]:8000"}, 200),
        ({"host": "rebound.example"}, 403),
        ({"host": "127.0.0.1.example", "origin": "http://127.0.0.1.example"}, 403),
        ({"host": "localhost:80@rebound.example"}, 403),
        ({"x-forwarded-for": "192.0.2.1"}, 403),
        ({"origin": "https://other.example"}, 403),
        ({"origin": "null"}, 403),
        ({"host": "localhost:8000", "origin": "http://localhost:3000"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"sec-fetch-site": "same-site"}, 403),
    ],
)
def test_without_a_token_only_this_machine_and_this_site_are_served(server, headers, status):
    for method, path in (("POST", "/v1/recommend"), ("GET", "/v1/templates/1001.svg")):
        response = server.client.request(method, path, headers=headers)
        assert response.status_code == status
        assert "access-control-allow-origin" not in response.headers


def test_without_a_token_another_machine_is_refused_whatever_it_says():
    with pytest.raises(Forbidden):
        Guard(None).check({"path": "/", "headers": [(b"host", b"localhost")], "client": ("192.0.2.1", 50000)})


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_past_the_limit_gets_413_even_from_a_client_that_sends_it_all(server, chunked):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def post(size):
        body = b"{}".ljust(size)
        return opener.open(f"{server.url}/v1/recommend", iter([body]) if chunked else body)

    with post(MAX_REQUEST_BYTES) as response:
        assert response.status == 200
    for size in (MAX_REQUEST_BYTES + 1, 10 * MAX_REQUEST_BYTES):
        with pytest.raises(urllib.error.HTTPError) as raised:
            post(size)
        with raised.value as response:
            assert (response.status, json.load(response)["error"]["code"]) == (413, "too_large")


@pytest.mark.parametrize("path", ["/v1/templates", "/v1/template-files"])
def test_an_upload_declared_too_large_is_refused_before_it_is_sent(server, path):
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=60)
    connection.request("POST", path, headers={"content-length": str(MAX_UPLOAD_BYTES + 1)})
    assert json.load(connection.getresponse())["error"]["message"] == "the body is larger than 64 MB"
    connection.close()


@pytest.fixture
def other_site():
    class Blank(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("content-type", "text/html")
            self.end_headers()
            self.wfile.write(b"<body>")

    with ThreadingHTTPServer(("127.0.0.1", 0), Blank) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,)).start()
        yield site.server_port
        site.shutdown()


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_another_site_in_the_browser_can_neither_read_nor_change(server, own, page, other_site, host):
    page.goto(f"http://{host}:{other_site}/")
    reached = page.evaluate(
        """async ([url, own]) => {
          const loads = (tag, src) => new Promise((done) => document.body.append(Object.assign(
            document.createElement(tag), {src, onload: () => done(true), onerror: () => done(false)})));
          const body = JSON.stringify({catalogue: own, ids: ["1001"]});
          await fetch(`${url}/v1/retirements`, {method: "POST", mode: "no-cors", body}).catch(() => {});
          await loads("iframe", url);
          return {
            image: await loads("img", `${url}/v1/templates/1001.svg`),
            script: await loads("script", `${url}/v1/templates`),
            json: await fetch(`${url}/v1/templates`).then(() => true, () => false),
          };
        }""",
        [server.url, own],
    )
    assert reached == {"image": False, "script": False, "json": False}
    assert page.frames[1].locator(".masthead").count() == 0
    assert server.get("/v1/status", catalogue=own)["retired"] == 0
    page.faults.clear()  # the refusal to be framed

    page.evaluate("(url) => location.assign(url)", server.url)  # as a link from the newsroom's system would
    page.wait_for_selector(".card img")
