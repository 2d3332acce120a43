import json
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest
from lxml import etree

from core.errors import InvalidInput
from core.recommend.request import Request
from tasks.templates import AddTemplates
from tests.support import indesign
from tests.support.server import brief
from tests.support.service import eventually

AWKWARD_IDS = ["a.svg", "50% off?", '#1 & <b>"x"', "%2F", "Grüße 1+1", "...", "similar"]


def ids(reply):
    return [template["id"] for template in reply["templates"]]


def failure(response, status, code):
    assert (response.status_code, response.json()["error"]["code"]) == (status, code), response.text
    return response.json()["error"]["message"]


@pytest.mark.parametrize(
    "request_",
    [
        {},
        {"n": 40, "method": "spread", "keep": 0.5},
        {"article": {"body_chars": 1300, "photos": [{"width": 3, "height": 2}]}, "slot": {"columns": 3}},
        {"exclude": [str(id) for id in range(1_100, 4_000)]},
        {"catalogue": "never used"},
    ],
)
def test_the_reply_is_the_command_lines(server, imported, configure, cli, tmp_path, request_):
    configure(MAKEREADY_STORE=imported.parents[1])
    (tmp_path / "request.json").write_text(json.dumps(request_))
    assert (
        server.post("/v1/recommend", **request_) == cli("recommend", tmp_path / "request.json", "--json").json
    )


@pytest.mark.parametrize(("body", "n"), [(b'{"n": 2}', 2), (b'\xef\xbb\xbf{"n": 3}\r\n', 3), (b"", 5)])
def test_a_plain_client_needs_no_content_type(server, body, n):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(f"{server.url}/v1/recommend", body) as response:
        assert len(json.load(response)["templates"]) == n


@pytest.mark.parametrize(
    ("path", "body", "queue_reads"),
    [
        ("/v1/recommend", {"require": {"photo": "many"}}, Request.parse),
        ("/v1/recommend", {"colour": 1, "\ud800": 2}, Request.parse),
        ("/v1/recommend", [1], Request.parse),
        ("/v1/templates", {"templates": [{"id": 7}, 3]}, lambda body: AddTemplates.parse(body).records()),
    ],
)
def test_an_invalid_body_gets_the_queues_error(server, path, body, queue_reads):
    with pytest.raises(InvalidInput) as raised:
        queue_reads(body)
    response = server.client.post(path, content=json.dumps(body))
    assert (response.status_code, response.json()) == (400, raised.value.reply())


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"n": 1,}', "line 1, column 9"),
        (b'{"editor": "\xe9"}', "not UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"n": 1, "n": 2}', "appears twice"),
        (b'{"keep": NaN, "method": "spread"}', "keep"),
        (b'{"n": ' + b"9" * 5_000 + b"}", "endless number"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_body_is_told_its_cause(server, body, cause):
    assert cause in failure(server.client.post("/v1/recommend", content=body), 400, "invalid_request")


def test_wrong_paths_and_methods_get_the_error_object(server):
    for path in ("/docs", "/v1/templates/nobody.svg", "/v1/jobs/none", "/static/%00", "/v1/similar?id=x"):
        failure(server.client.get(path), 404, "not_found")
    for path, allowed in (("/v1/recommend", "POST"), ("/v1/templates", "GET, POST")):
        response = server.client.put(path)
        failure(response, 405, "method_not_allowed")
        assert response.headers["allow"] == allowed


def test_a_mistaken_catalogue_never_falls_back_on_the_default(server):
    delete = "DELETE", "/v1/templates/1001"
    assert "catalog: unknown" in failure(
        server.client.request(*delete, params={"catalog": "x"}), 400, "invalid_request"
    )
    failure(server.client.request(*delete, json={"catalogue": "x"}), 404, "not_found")
    both = server.client.request(*delete, params={"catalogue": "default"}, json={"catalogue": "x"})
    assert "given twice" in failure(both, 400, "invalid_request")
    assert server.get("/v1/status")["retired"] == 0


def test_a_writer_reads_its_own_changes(server, own):
    server.add([brief("warm-up", 50)], own)
    small = {"catalogue": own, "method": "popular", "n": 1}
    added = server.client.post(
        "/v1/templates", json={"catalogue": own, "templates": [brief(7) | {"usage": 10**6}]}
    )
    version = added.json()["version"]
    expected = {"added": 1, "replaced": 0, "unchanged": 0, "version": version, "waiting": 0, "served": True}
    assert (added.status_code, added.json()) == (200, expected | {"replaced_ids": []})
    assert ids(server.post("/v1/recommend", **small)) == ["7"]
    assert 'height="60mm"' in server.client.get(f"/v1/templates/7.svg?catalogue={own}").text

    server.post("/v1/templates", catalogue=own, templates=[brief(7, 70)])
    assert 'height="70mm"' in server.client.get(f"/v1/templates/7.svg?catalogue={own}").text

    retired = server.client.delete(f"/v1/templates/7?catalogue={own}")
    assert (retired.status_code, retired.json()["retired"]) == (200, 1)
    assert ids(server.post("/v1/recommend", **small)) != ["7"]


def test_one_bad_template_or_id_changes_nothing(server, own):
    body = {"catalogue": own, "templates": [brief("good"), brief("bad") | {"width": 0}]}
    assert "templates.1, template 'bad'" in failure(
        server.client.post("/v1/templates", json=body), 400, "invalid_request"
    )
    failure(
        server.client.post("/v1/retirements", json={"catalogue": own, "ids": [1001, "good"]}),
        404,
        "not_found",
    )
    assert server.get("/v1/status", catalogue=own)["templates"] == 240


def test_any_id_can_be_drawn_and_retired(server):
    query = {"catalogue": "Der Süden"}
    server.add([brief(id) for id in AWKWARD_IDS], **query)
    for id in AWKWARD_IDS:
        drawn = server.client.get(f"/v1/templates/{quote(id)}.svg", params=query)
        assert drawn.headers["content-type"] == "image/svg+xml"
        assert etree.fromstring(drawn.content).findtext("{*}title") == f"Template {id}"
        assert server.client.delete(f"/v1/templates/{quote(id)}", params=query).json()["retired"] == 1
    assert server.get("/v1/templates", **query)["templates"] == []


def test_previews_come_in_the_order_asked(server):
    known, unknown, unstored = server.post("/v1/previews", ids=[1002, "x"], templates=[brief("new")])[
        "previews"
    ]
    assert known == server.client.get("/v1/templates/1002.svg").text
    assert unknown is None
    assert "<title>Template new</title>" in unstored


def test_a_use_sent_twice_counts_once(server, own):
    def usage():
        return {t["id"]: t["usage"] for t in server.get("/v1/templates", catalogue=own)["templates"]}["1003"]

    before = usage()
    for event in ("a", "a", "b"):
        assert server.post("/v1/uses", catalogue=own, event_id=event, template=1003) == {"recorded": event}
    eventually(lambda: usage() >= before + 2)
    assert (usage(), server.get("/v1/status", catalogue=own)["uses"]) == (before + 2, 2)


def test_a_story_is_counted_and_not_logged(server):
    counted = server.post("/v1/article", text="Bridge reopens\n\nIt opened under embargo.")
    assert counted == {"title_chars": 14, "body_chars": 24, "lead_chars": 0, "quote_chars": 0}
    failure(server.client.post("/v1/article", json={"text": "embargo " * 20_000}), 413, "too_large")
    assert "embargo" not in server.log.read_text()


@pytest.mark.parametrize(
    ("kind", "state", "says"), [("recluster", "done", "clusters"), ("rollback", "failed", "error")]
)
def test_a_job_is_followed_to_its_end(server, own, kind, state, says):
    started = server.client.post("/v1/jobs", json={"kind": kind, "catalogue": own})
    assert (started.status_code, started.json()["state"]) == (202, "queued")
    eventually(lambda: server.client.get(started.headers["location"]).json()["finished_at"])
    job = server.get(f"/v1/jobs/{started.json()['id']}")
    assert (job["state"], says in job["reply"]) == (state, True)


def test_a_job_that_cannot_start_is_refused_at_once(server):
    for body, cause in (({"kind": "recluster", "steps": 5}, "steps: unknown"), ({"kind": "night"}, "kind")):
        assert cause in failure(server.client.post("/v1/jobs", json=body), 400, "invalid_request")
    empty = server.client.post("/v1/jobs?catalogue=none", json={"kind": "train"})
    assert "has no templates" in failure(empty, 400, "invalid_request")


def test_files_are_read_and_not_stored(server):
    layout = indesign.Layout()
    files = [
        ("files", ("page.idms", layout.idms(*layout.brief(0, 0)))),
        ("files", ("more.jsonl", f'{json.dumps(brief(1001))}\n{{"id": "bad"}}\n'.encode())),
    ]
    found = server.client.post("/v1/template-files", files=files).json()
    assert (ids(found), found["replaces"]) == (["page", "1001"], ["1001"])
    assert [problem.partition(":")[0] for problem in found["problems"]] == [
        "more.jsonl, line 2, template 'bad'"
    ]
    assert server.get("/v1/status")["templates"] == 240
    for not_files in (
        {"json": {}},
        {"data": {"files": "x"}},
        {"headers": {"content-type": "multipart/form-data"}},
    ):
        failure(server.client.post("/v1/template-files", **not_files), 400, "invalid_request")


def test_the_catalogue_can_be_looked_over(server, own, sample):
    listed = server.get("/v1/templates")["templates"]
    assert [t["usage"] for t in listed] == sorted((t["usage"] for t in sample), reverse=True)
    summary = next(c for c in server.get("/v1/catalogues")["catalogues"] if c["name"] == "default")
    assert summary["sections"] == sorted({section for t in sample for section in t.get("sections", ())})

    server.add([sample[0] | {"id": "twin", "usage": 0}], own)
    [nearest] = server.get("/v1/similar", catalogue=own, id="twin", n=1)["templates"]
    assert (nearest["id"], nearest["distance"], nearest["width"]) == ("1001", 0, sample[0]["width"])
    groups = server.get("/v1/duplicates", catalogue=own, within=0)["groups"]
    assert [[member["id"] for member in group] for group in groups] == [["1001", "twin"]]


def test_metrics_name_routes_and_never_paths(server):
    server.client.get("/v1/templates/a-secret-id.svg")
    server.client.get("/a-secret-path")
    server.post("/v1/recommend")
    metrics = server.client.get("/metrics").text
    assert 'makeready_task_errors_total{code="not_found",task="http.preview"}' in metrics
    assert 'makeready_task_seconds_count{task="http.recommend"}' in metrics
    assert "secret" not in metrics


def test_no_reply_mixes_two_versions(server, own):
    """Each version gives two templates the same count, so a mixture would show two counts."""
    finished, seen = threading.Event(), set()

    def ask():
        while not finished.wait(0.01):
            reply = server.post("/v1/recommend", catalogue=own, method="popular", n=2)
            seen.add((reply["version"], *(template["usage"] for template in reply["templates"])))

    def publish(count):
        server.add([brief(id) | {"usage": 10**6 + count} for id in "ab"], own)

    publish(0)
    with ThreadPoolExecutor(8) as pool:
        askers = [pool.submit(ask) for _ in range(8)]
        try:
            for count in range(1, 6):
                publish(count)
        finally:
            finished.set()
        for asker in askers:
            asker.result()
    assert all(first == second for _, first, second in seen)
    assert len(seen) == len({version for version, *_ in seen}) > 2
