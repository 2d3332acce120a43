import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import intercept_once
from tests.support.server import brief
from tests.support.service import eventually

MARKUP = "<img src=x onerror=alert(1)>"


def story(chars):
    return (
        "Mill Lane bridge reopens after a year\n\n" + ("The bridge is open again. " * 999)[: chars - 1] + "."
    )


def photo(width, height, orientation=1):
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x0112] = orientation
    Image.new("RGB", (width, height)).save(file, "JPEG", exif=exif)
    return {"name": "private-name.jpg", "mimeType": "image/jpeg", "buffer": file.getvalue()}


def settled(page):
    expect(page.locator("#results")).to_have_attribute("aria-busy", "false")


def listed(page, which="#fitting"):
    settled(page)
    return page.locator(f"{which} h3").all_text_contents()


def sent(page, path):
    return [request.post_data_json for request in page.requests if f"/v1/{path}?" in request.url]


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
    assert float(card.locator("dd").nth(1).inner_text()[:-1]) == pytest.approx(
        100 * expected[0]["fit"]["body"]["fill"], abs=0.51
    )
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


def test_by_keyboard_more_adds_to_the_list_and_a_use_counts_once(server, own, page):
    def uses():
        return server.get("/v1/status", catalogue=own)["uses"]

    page.goto(f"{server.url}/?catalogue={own}")
    page.fill("#editor", "e12")
    first = listed(page)
    page.focus("#variety")
    for key in ["Tab"] * 6 + ["Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".card")).to_have_count(10)
    longer = listed(page)
    assert (longer[:5], len(set(longer))) == (first, 10)

    # The first reply is lost on its way back, so the editor presses again.
    intercept_once(page, "**/v1/uses?*", lambda route: (route.fetch(), route.abort()))
    page.keyboard.press("Enter")
    expect(page.locator(".card .problem").nth(5)).to_contain_text("Not recorded")
    page.keyboard.press("Enter")
    expect(page.locator(".used h3")).to_have_text(longer[5])
    page.keyboard.press("Enter")
    again, used = sent(page, "uses")
    assert (used, used["template"], used["editor"]) == (again, longer[5], "e12")

    page.locator(".card button").first.dblclick()
    page.fill("#height", "900")
    assert listed(page)[0] == first[0]
    expect(page.locator(".used h3")).to_have_text(first[0])
    assert len(sent(page, "uses")) == 3
    eventually(lambda: uses() == 2)

    page.click("#new-story")
    expect(page.locator(".used")).to_have_count(0)
    page.reload()
    expect(page.locator("#editor")).to_have_value("e12")


def test_a_late_reply_does_not_replace_a_newer_one(server, page):
    held = []
    intercept_once(page, "**/v1/recommend?*", lambda route: held.append(route))
    page.goto(server.url)
    expect(page.locator(".ghost")).to_have_count(5)
    page.fill("#columns", "1")
    narrow = listed(page)
    with page.expect_request_finished(lambda request: "recommend" in request.url):
        held[0].continue_()
    page.evaluate("() => new Promise((done) => setTimeout(done, 100))")
    assert listed(page) == narrow


def test_trouble_is_told_and_can_be_put_right(server, page):
    page.goto(server.url)
    settled(page)
    page.set_input_files("#photo-files", {"name": "a.heic", "mimeType": "image/heic", "buffer": b"no"})
    expect(page.locator("#photo-problem")).to_contain_text("a.heic: this browser cannot open it")
    page.fill("#columns", "0")
    expect(page.locator(".notice")).to_contain_text("Columns")

    page.context.set_offline(True)
    page.fill("#columns", "2")
    expect(page.locator(".notice")).to_contain_text("not answering")
    assert listed(page) == []
    page.context.set_offline(False)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".card")).to_have_count(5)
    expect(page.locator(".notice")).to_have_count(0)


def test_an_empty_catalogue_leads_to_adding_templates(server, page):
    page.goto(f"{server.url}/?catalogue=new title")
    page.get_by_role("link", name="Add your templates").click()
    expect(page.locator(".empty")).to_contain_text("Drop IDML")
    assert page.url.endswith("/catalogue?catalogue=new+title")


def test_the_page_asks_for_the_token_once(locked, token, page):
    page.goto(locked.url)
    for typed in ("wrong", token):
        page.get_by_label("Access token").fill(typed)
        page.keyboard.press("Enter")
        if typed != token:
            expect(page.locator(".lock")).to_contain_text("not accepted")
            assert page.locator(".card").count() == 0
    expect(page.locator(".card img")).to_have_count(5)
    page.get_by_role("link", name="Catalogue").click()
    expect(page.locator(".tile img").first).to_be_visible()
    assert not any("horse" in request.url for request in page.requests)
