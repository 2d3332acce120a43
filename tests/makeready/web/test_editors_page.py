import io
import re
import time
from urllib.parse import parse_qs, quote, urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import intercept_once
from tests.support.server import brief
from tests.support.service import eventually

MARKUP = "<img src=x onerror=alert(1)>"
PAUSE_MS, RETRY_MS, GRACE_MS = 120, 3_000, 5_000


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


def open_with_the_clock_stopped(page, server, catalogue, text=""):
    page.clock.install()
    page.goto(f"{server.url}/?catalogue={catalogue}")
    page.fill("#editor", "e12")
    page.fill("#story", text)
    shown = listed(page)
    page.clock.pause_at(time.time() + 3600)
    return shown


def use_button(page, id):
    return page.locator(f".card[data-id='{id}'] button").first


def uses(server, catalogue):
    status = server.get("/v1/status", catalogue=catalogue)
    return None if status["uses_to_count"] else status["uses"]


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


def test_by_keyboard_more_adds_to_the_list_and_a_slip_is_undone(server, own, page):
    first = open_with_the_clock_stopped(page, server, own)
    page.focus("#variety")
    for key in ["Tab"] * 6 + ["Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".card")).to_have_count(10)
    longer = listed(page)
    assert (longer[:5], len(set(longer))) == (first, 10)

    page.keyboard.press("Enter")
    expect(page.locator(".used h3")).to_have_text(longer[5])
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".used")).to_have_count(0)
    expect(use_button(page, longer[5])).to_be_focused()

    use_button(page, first[0]).click()
    use_button(page, first[1]).dblclick()
    expect(page.locator(".used h3")).to_have_text(first[1])
    with page.expect_response("**/v1/uses?*"):
        page.clock.run_for(GRACE_MS)
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)
    assert [(use["template"], use["editor"]) for use in sent(page, "uses")] == [(first[1], "e12")]
    eventually(lambda: uses(server, own) == 1)


def test_a_use_whose_reply_is_lost_is_sent_again_and_counts_once(server, own, page):
    first, *_ = open_with_the_clock_stopped(page, server, own)
    intercept_once(page, "**/v1/uses?*", lambda route: (route.fetch(), route.abort()))
    use_button(page, first).click()
    page.clock.run_for(GRACE_MS)
    expect(page.locator(".used .problem")).to_contain_text("Not recorded yet")
    page.clock.run_for(RETRY_MS)
    expect(page.locator(".used .problem")).to_be_empty()
    lost, again = sent(page, "uses")
    assert lost == again
    eventually(lambda: uses(server, own) == 1)


def test_closing_the_tab_at_once_loses_no_use(server, own, browser):
    with browser.new_context() as context:  # without interception, which ends a closed tab's requests
        page = context.new_page()
        first, *_ = open_with_the_clock_stopped(page, server, own)
        use_button(page, first).click()
        page.close()
        eventually(lambda: uses(server, own) == 1)


def test_a_use_that_a_closed_tab_could_not_send_goes_with_the_next_page(server, own, page):
    closing = page.context.new_page()
    first, second, *_ = open_with_the_clock_stopped(closing, server, own)
    closing.route("**/v1/uses?*", lambda route: route.abort())
    use_button(closing, first).click()
    closing.clock.run_for(GRACE_MS)
    expect(closing.locator(".used .problem")).to_contain_text("Not recorded yet")
    use_button(closing, second).click()

    page.goto(server.url)  # another catalogue, while the second use can still be undone
    settled(page)
    closing.get_by_role("button", name="Undo").click()
    closing.close()
    with page.expect_response("**/v1/uses?*"):
        page.clock.run_for(GRACE_MS)
    assert [use["template"] for use in sent(page, "uses")] == [first]
    eventually(lambda: uses(server, own) == 1)


def test_a_story_keeps_its_choice_until_another_is_begun(server, own, page):
    page.clock.install()
    page.goto(f"{server.url}/?catalogue={own}")
    page.fill("#story", story(2400))
    first, *_ = listed(page)
    use_button(page, first).click()
    page.fill("#height", "900")
    page.focus("#story")
    for key in ("Control+a", "Delete", "Control+z"):
        page.keyboard.press(key)
    settled(page)
    expect(page.locator(".used h3")).to_have_text(first)

    page.fill("#story", story(2401))
    assert first in listed(page)
    expect(page.locator(".used")).to_have_count(0)
    use_button(page, first).click()
    page.click("#new-story")
    expect(page.locator(".used")).to_have_count(0)
    page.clock.fast_forward(GRACE_MS)
    eventually(lambda: page.title() and uses(server, own) == 2)


def test_a_look_at_the_catalogue_loses_nothing(server, own, page):
    page.goto(f"{server.url}/?catalogue={own}")
    page.fill("#editor", "e12")
    page.fill("#story", story(2400))
    page.set_input_files("#photo-files", photo(300, 200))
    page.check("#with-photo")
    page.fill("#columns", "4")
    page.select_option("#section", "news")
    page.fill("#beside", "1003")
    page.press("#beside", "Enter")
    page.press("#variety", "End")
    first, *_ = listed(page)
    use_button(page, first).click()
    request = sent(page, "recommend")[-1]

    for link in ("Catalogue", "Choose a layout"):
        page.get_by_role("link", name=link).click()
        expect(page.locator("[aria-current=page]")).to_have_text(link)
    settled(page)
    assert sent(page, "recommend")[-1] == request
    expect(page.locator("#photos img")).to_be_visible()
    expect(page.locator(".used h3")).to_have_text(first)

    page.click("#new-story")
    page.reload()
    settled(page)
    assert "article" not in sent(page, "recommend")[-1]


def test_a_mistyped_neighbour_is_named(server, page):
    page.goto(server.url)
    for id in ("1003", "10O3"):
        page.fill("#beside", id)
        page.press("#beside", "Enter")
    expect(page.locator("#beside-problem")).to_contain_text("10O3")
    expect(page.locator("#neighbours li")).to_have_text(["1003 ×"])


def test_a_photo_still_opening_does_not_join_the_next_story(server, page):
    page.goto(server.url)
    page.locator("#photo-files").evaluate(
        """(input) => input.addEventListener(
            "change", () => document.getElementById("new-story").click(), { once: true })"""
    )
    page.set_input_files("#photo-files", [photo(300, 200)] * 2)
    page.set_input_files("#photo-files", photo(3000, 1000))
    expect(page.locator("#photos li").last).to_have_attribute("title", re.compile("3000"))
    expect(page.locator("#photos li")).to_have_count(1)


def test_more_layouts_that_come_late_leave_the_cursor_in_the_story(server, page):
    held = []
    page.goto(server.url)
    settled(page)
    intercept_once(page, "**/v1/recommend?*", lambda route: held.append(route))
    page.click("#more")
    page.click("#story")
    eventually(lambda: page.title() and held)[0].continue_()
    expect(page.locator(".card")).to_have_count(10)
    expect(page.locator("#story")).to_be_focused()


@pytest.mark.parametrize(
    "away",
    [lambda route: route.abort(), lambda route: route.fulfill(status=502, json={"message": "Bad gateway"})],
    ids=["restarting", "behind a proxy"],
)
def test_the_page_recovers_unasked_when_the_server_is_back(server, page, away):
    back = []
    page.route("**/v1/**", lambda route: route.fallback() if back else away(route))
    page.goto(server.url)
    expect(page.locator(".notice")).to_contain_text("not answering")
    back.append(True)
    expect(page.locator(".card")).to_have_count(5)
    page.select_option("#section", "news")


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
    open_with_the_clock_stopped(page, server, "default")  # or the page may try again before we do
    page.set_input_files("#photo-files", {"name": "a.heic", "mimeType": "image/heic", "buffer": b"no"})
    expect(page.locator("#photo-problem")).to_contain_text("a.heic: this browser cannot open it")
    page.fill("#columns", "0")
    page.clock.run_for(PAUSE_MS)
    expect(page.locator(".notice")).to_contain_text("Columns")

    page.context.set_offline(True)
    page.fill("#columns", "2")
    page.clock.run_for(PAUSE_MS)
    expect(page.locator(".notice")).to_contain_text("not answering")
    assert listed(page) == []
    page.context.set_offline(False)
    page.get_by_role("button", name="Try again").click()
    page.clock.run_for(PAUSE_MS)
    expect(page.locator(".card")).to_have_count(5)
    expect(page.locator(".notice")).to_have_count(0)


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
