"""The editor's page when something is late, away, mistyped or locked."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import intercept_once
from tests.support.editors_page import listed, open_with_the_clock_stopped, photo, settled
from tests.support.service import eventually

PAUSE_MS = 120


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
