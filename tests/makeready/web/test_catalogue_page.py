import json

import pytest
from playwright.sync_api import expect

from tests.support import indesign
from tests.support.browser import intercept_once
from tests.support.server import brief
from tests.support.service import eventually

MARKUP = "<img src=x onerror=alert(1)>"


def file(name, *templates):
    return {"name": name, "mimeType": "text/plain", "buffer": "\n".join(map(json.dumps, templates)).encode()}


def drop(page, *paths):
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    browser = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": kind, "x": 600, "y": 400, "data": data})


def retire(page, tile):
    tile.click()
    page.get_by_role("button", name="Retire…").click()
    page.get_by_role("button", name="Retire this template").click()


def test_clusters_unused_templates_and_the_model_are_shown(server, own, page, sample):
    served = server.get("/v1/templates", catalogue=own)["templates"]
    uses = {}
    for template in served:
        uses[template["cluster"]] = uses.get(template["cluster"], 0) + template["usage"]
    busiest = max(uses, key=uses.get)
    page.goto(f"{server.url}/catalogue?catalogue={own}")
    expect(page.locator("h1")).to_have_text(f"240 templates in {len(uses)} clusters")
    expect(page.locator(".group h2").first).to_have_text(f"Cluster {busiest}")
    expect(page.locator(".group").first).to_contain_text(f"{uses[busiest]:,} uses")
    expect(page.locator("#state")).to_contain_text("No. 1, as shipped")

    page.locator("#views").get_by_text("Never used").click()
    assert set(page.locator(".tile b").all_text_contents()) == {t["id"] for t in sample if not t["usage"]}
    page.fill("#find", "1240")
    expect(page.locator(".tile b")).to_have_text(["1240"])
    page.fill("#find", "no such")
    expect(page.locator(".empty")).to_contain_text("No such template")

    page.get_by_role("button", name="Recluster").dblclick()
    expect(page.locator("#state")).to_contain_text("Reclustering finished")
    assert sum("/v1/jobs" in request.url for request in page.requests) == 1


def test_an_upload_is_seen_before_it_is_stored_and_a_duplicate_retired_by_keyboard(server, page):
    def stored():
        return server.get("/v1/status", catalogue="uploads")["templates"]

    files = file("briefs.jsonl", brief(MARKUP) | {"usage": 9}, brief(".."), {"id": "broken"})
    page.goto(f"{server.url}/catalogue?catalogue=uploads")
    expect(page.locator("h1")).to_have_text("The catalogue is empty")
    page.set_input_files("#template-files", files)
    expect(page.locator("dialog img")).to_have_count(2)
    expect(page.locator("dialog .notice")).to_contain_text("briefs.jsonl, line 3, template 'broken'")
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)
    assert stored() == 0

    page.set_input_files("#template-files", files)
    page.get_by_role("button", name="Store 2 templates and skip the rest").click()
    expect(page.locator("h1")).to_have_text("2 templates in 1 cluster")
    page.get_by_role("button", name="Near-duplicates").press("Enter")
    expect(page.locator(".group h2")).to_have_text(f"Like {MARKUP}")
    for key in ("Tab", "Tab", "Tab", "Enter"):  # past the search box and the one to keep
        page.keyboard.press(key)
    expect(page.locator("dialog .tile")).to_contain_text("0.00 away")
    for key in ("Tab", "Enter", "Shift+Tab"):
        page.keyboard.press(key)
    assert stored() == 2
    page.keyboard.press("Enter")
    expect(page.locator("#said")).to_have_text("Template .. is retired.")
    expect(page.locator(".empty")).to_contain_text("No near-duplicates")
    assert (stored(), page.locator("img[src=x]").count()) == (1, 0)


@pytest.mark.parametrize("way", ["chosen", "dropped after", "dropped together"])
def test_an_upload_takes_a_roles_file(server, page, tmp_path, way):
    layout, snippet = indesign.Layout(), tmp_path / "page.idms"
    frame = layout.text(indesign.box(0, 82, 96, 20), indesign.paragraph("Zork", indesign.COPY, 9))
    snippet.write_bytes(layout.idms(layout.brief(0, 0), frame))
    roles = tmp_path / ("house.json" if way == "chosen" else "house.toml")
    roles.write_text('{"Zork": "quote"}' if way == "chosen" else 'Zork = "quote"')
    page.goto(f"{server.url}/catalogue?catalogue=roles {way}")
    drop(page, snippet, *[roles] * (way == "dropped together"))
    expect(page.locator("dialog img")).to_be_visible()
    if way == "chosen":
        page.get_by_label("Choose a roles file").set_input_files(roles)
    elif way == "dropped after":
        drop(page, roles)
    expect(page.locator(".roles")).to_contain_text([roles.name])
    with page.expect_request(lambda request: request.method == "POST" and "/templates?" in request.url) as it:
        page.get_by_role("button", name="Store 1 template").click()
    [template] = it.value.post_data_json["templates"]
    assert sorted(element["class"] for element in template["elements"]) == ["body", "quote", "title"]
    expect(page.locator("h1")).to_contain_text("1 template")


def test_a_folder_and_a_bad_roles_file_are_named(server, page, tmp_path):
    page.goto(f"{server.url}/catalogue?catalogue=nothing stored")
    drop(page, tmp_path)
    expect(page.locator("dialog .notice")).to_contain_text(f"{tmp_path.name}: it is a folder")
    page.set_input_files("#template-files", [file("a.json", brief("a")), file("house.toml", {"A": "no"})])
    expect(page.locator("dialog .notice")).to_contain_text(["house.toml, 'A'"])
    page.get_by_role("button", name="Do without").click()
    expect(page.locator("dialog img")).to_be_visible()


@pytest.mark.parametrize("route", ["templates", "retirements"])
def test_a_change_that_fails_after_its_sheet_was_closed_is_told(server, page, route):
    held = []
    page.set_viewport_size({"width": 340, "height": 740})
    page.goto(f"{server.url}/catalogue")
    expect(page.locator(".tile").first).to_be_visible()
    intercept_once(page, f"**/v1/{route}?*", lambda route: held.append(route))
    if route == "templates":
        page.set_input_files("#template-files", file("a.json", brief("a")))
        page.get_by_role("button", name="Store 1 template").click()
    else:
        retire(page, page.locator(".tile").first)
    page.get_by_role("button", name="Close").click()
    expect(page.locator("dialog")).to_have_count(0)
    eventually(lambda: page.title() and held)[0].abort()
    expect(page.locator("dialog .notice")).to_contain_text("not answering")
    page.locator("dialog .notice").scroll_into_view_if_needed()
    expect(page.locator("dialog .notice")).to_be_in_viewport(ratio=0.99)


def test_retiring_keeps_the_readers_place_and_another_list_starts_at_its_top(server, own, page):
    server.add([brief(f"twin {n:03}") | {"usage": 900} for n in range(100)], own)
    page.goto(f"{server.url}/catalogue?catalogue={own}")
    page.locator(".group .more").first.click()
    retire(page, page.locator(".tile", has_text="twin 090"))
    expect(page.locator("h1")).to_contain_text("339 templates")
    expect(page.locator(".tile:focus")).to_contain_text("twin 091")
    expect(page.locator(".tile:focus")).to_be_in_viewport()
    expect(page.get_by_text("twin 090 is retired")).to_be_in_viewport()

    page.fill("#find", "1")
    expect(page.locator(".tile").first).to_be_in_viewport(ratio=1)


def test_a_late_listing_does_not_bring_back_a_retired_template(server, own, page):
    held = []
    page.goto(f"{server.url}/catalogue?catalogue={own}")
    expect(page.locator("h1")).to_contain_text("240 templates")
    intercept_once(page, "**/v1/templates?*", lambda route: held.append((route, route.fetch())))
    retire(page, page.locator(".tile").first)
    [(route, response)] = eventually(lambda: page.title() and held)
    retire(page, page.locator(".tile").nth(1))
    expect(page.locator("dialog")).to_have_count(0)
    page.evaluate("() => fetch('healthz').then(() => new Promise((done) => setTimeout(done, 300)))")
    page.evaluate(
        """() => {
            const heading = document.querySelector("h1");
            window.told = [];
            new MutationObserver(() => told.push(heading.textContent)).observe(heading, { childList: true });
        }"""
    )
    route.fulfill(response=response)
    page.wait_for_function("() => told.length")
    expect(page.locator("h1")).to_contain_text("238 templates")


def test_a_refused_job_is_still_told_after_the_next_look_at_the_status(server, page):
    def looks_so_far():
        return sum("/v1/status" in request.url for request in page.requests)

    page.clock.install()
    page.goto(f"{server.url}/catalogue")
    busy = {"error": {"code": "unavailable", "message": "a training is running"}}
    intercept_once(page, "**/v1/jobs?*", lambda route: route.fulfill(status=409, json=busy))
    page.get_by_role("button", name="Train").click()
    expect(page.locator(".notice")).to_have_text("a training is running")
    looks = looks_so_far()
    eventually(lambda: page.clock.fast_forward(30_000) or looks_so_far() > looks + 1)
    expect(page.locator(".notice")).to_have_text("a training is running")


def test_of_5000_templates_only_those_near_the_screen_are_drawn(server, own, page, sample):
    def drawn():
        return sum(len(r.post_data_json["ids"]) for r in page.requests if "/v1/previews" in r.url)

    small = sorted(sample, key=lambda template: len(template["elements"]))[:40]
    server.add([small[n % 40] | {"id": f"copy {n}", "usage": 0} for n in range(5_000 - len(sample))], own)
    page.goto(f"{server.url}/catalogue?catalogue={own}")
    expect(page.locator("h1")).to_contain_text("5,000 templates")
    expect(page.locator(".tile img").first).to_be_visible()
    page.locator("#views").get_by_text("Never used").click()
    expect(page.locator(".tile img").first).to_be_visible()
    tiles = page.locator(".tile").count()
    assert max(tiles, drawn()) < 400

    page.keyboard.press("End")
    expect(page.locator(".tile").nth(tiles)).to_be_attached()


def test_a_server_that_is_away_is_told_and_tried_again(server, page):
    page.clock.install(time=0)
    page.clock.pause_at(3600)  # or the page may try again before we do
    intercept_once(page, "**/v1/templates?*", lambda route: route.abort())
    intercept_once(page, "**/v1/previews?*", lambda route: route.abort())
    page.set_viewport_size({"width": 768, "height": 1024})
    page.goto(f"{server.url}/catalogue")
    expect(page.locator("h1")).to_have_text("The catalogue cannot be shown")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".proof").first).to_have_text("No preview")
    page.clock.run_for(3_000)
    expect(page.locator(".proof").first.locator("img")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 768
