import json

from playwright.sync_api import expect

from tests.support.browser import intercept_once
from tests.support.server import brief

MARKUP = "<img src=x onerror=alert(1)>"


def file(name, *templates):
    return {"name": name, "mimeType": "text/plain", "buffer": "\n".join(map(json.dumps, templates)).encode()}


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

    page.get_by_role("button", name="Recluster").click()
    expect(page.locator("#state")).to_contain_text("Reclustering finished")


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
    intercept_once(page, "**/v1/templates?*", lambda route: route.abort())
    intercept_once(page, "**/v1/previews?*", lambda route: route.abort())
    page.set_viewport_size({"width": 768, "height": 1024})
    page.goto(f"{server.url}/catalogue")
    expect(page.locator("h1")).to_have_text("The catalogue cannot be shown")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".proof").first).to_have_text("No preview")
    expect(page.locator(".proof").first.locator("img")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 768
