"""What the editor's page shows for a story and a catalogue."""

from urllib.parse import parse_qs, quote, urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.editors_page import listed, photo, sent, settled, story
from tests.support.server import brief

MARKUP = "<img src=x onerror=alert(1)>"


def test_the_list_follows_the_story_its_photos_and_its_space(server, page):
    page.goto(server.url)
    assert len(listed(page)) == 5
    page.fill("#story", story(2400))
    page.set_input_files("#photo-files", [photo(300, 200), photo(400, 300, orientation=6)])
    expect(page.locator("#photos li")).to_have_count(2)
    page.fill("#columns", "4")
    page.select_option("#section", "news")
    page.fill("#beside", "1003")
    page.press("#beside", "Enter")
    page.press("#variety", "End")
    shown = listed(page)

    photos = [{"width": 300, "height": 200}, {"width": 300, "height": 400}]  # the second is turned upright
    request = {
        "article": {
            "title_chars": 37,
            "body_chars": 2400,
            "lead_chars": 0,
            "quote_chars": 0,
            "photos": photos,
        },
        "slot": {"columns": 4},
        "section": "news",
        "beside": ["1003"],
        "method": "spread",
        "keep": 0,
    }
    assert sent(page, "recommend")[-1] == request
    expected = server.post("/v1/recommend", **request)["templates"]
    assert shown == [template["id"] for template in expected] != []
    card = page.locator(".card").first
    expect(card).to_contain_text(expected[0]["why"])
    assert f"fills {card.locator('dd').nth(1).inner_text()} " in expected[0]["why"]
    posted = [request.post_data_json for request in page.requests if request.method == "POST"]
    assert {field for body in posted for field in body} == {*request, "text", "ids"}
    assert "private-name" not in str(posted)

    page.check("#with-photo")
    settled(page)
    assert (
        page.locator("#fitting .card").count()
        == page.locator("#fitting .card", has_text="Crop 1").count()
        > 0
    )


@pytest.mark.parametrize(("width", "height"), [(1366, 800), (1024, 768), (768, 1024), (390, 800)])
def test_previews_are_to_one_scale_and_nothing_overflows(server, page, sample, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.goto(server.url)
    sizes = {template["id"]: (template["width"], template["height"]) for template in sample}
    scales = []
    for id in listed(page):
        page.locator(f".card[data-id='{id}'] .proof").scroll_into_view_if_needed()
        image = page.get_by_alt_text(f"Template {id}")
        box = image.bounding_box()
        assert image.evaluate("(image) => image.decode().then(() => image.naturalWidth)") > 0
        assert box["x"] + box["width"] <= width
        scales += [box["width"] / sizes[id][0], box["height"] / sizes[id][1]]
    assert scales == pytest.approx([scales[0]] * 10, rel=0.01)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_near_misses_stand_apart_and_say_what_to_change(server, page):
    server.add([brief(MARKUP, 60)], "one brief")
    page.goto(f"{server.url}/?catalogue=one brief")
    page.fill("#story", "A short brief\n\n" + "Word. " * 100)
    assert (listed(page), listed(page, "#near-misses")) == ([], [MARKUP])
    expect(page.locator("#headline")).to_have_text("Nothing fits yet")
    expect(page.locator("#near-misses .changes")).to_contain_text("cut ")
    expect(page.get_by_alt_text(f"Template {MARKUP}")).to_be_visible()
    assert page.locator("img[src=x]").count() == 0

    page.click("#more")
    expect(page.locator("#more")).to_have_text("There are no more")
    page.fill("#width", "20")
    expect(page.locator("#standfirst")).to_contain_text("small enough")


def test_the_fill_gauge_agrees_with_the_sentence(server, page):
    server.add([brief("long", 500)], "one column")
    reply = server.post("/v1/recommend", catalogue="one column", article={"body_chars": 2500})
    fit = reply["near_misses"][0]["fit"]["body"]
    # Just under a half, which rounds up if it is rounded twice.
    chars = next(n for n in range(fit["capacity"], 0, -1) if 0.46 < 100 * n / fit["capacity"] % 1 < 0.5)
    page.goto(f"{server.url}/?catalogue=one column")
    page.fill("#story", "Bridge opens\n\n" + ("Bridge" * 999)[: chars - 1] + ".")
    settled(page)
    percent = 100 * chars // fit["capacity"]
    expect(page.locator(".gauges dd").last).to_have_text(f"{percent}%")
    expect(page.locator(".why")).to_contain_text(f"fills {percent}%")


def test_an_empty_catalogue_leads_to_adding_templates(server, page):
    page.goto(f"{server.url}/?catalogue=new title")
    page.get_by_role("link", name="Add your templates").click()
    expect(page.locator(".empty")).to_contain_text("Drop IDML")
    assert page.url.endswith("/catalogue?catalogue=new%20title")


def test_the_links_keep_to_the_catalogue_before_any_script_has_loaded(server, page):
    page.route("**/*.js", lambda route: route.abort())
    name = f'&"{MARKUP}'
    page.goto(f"{server.url}/?catalogue={quote(name)}")
    page.get_by_role("link", name="Catalogue").click()
    assert parse_qs(urlsplit(page.url).query) == {"catalogue": [name]}
