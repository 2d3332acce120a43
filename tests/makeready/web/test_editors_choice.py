"""The editor's page keeps a story and its chosen template, and records each use once."""

from playwright.sync_api import expect

from tests.support.browser import intercept_once
from tests.support.editors_page import listed, open_with_the_clock_stopped, photo, sent, settled, story
from tests.support.service import eventually

RETRY_MS, GRACE_MS = 3_000, 5_000


def use_button(page, id):
    return page.locator(f".card[data-id='{id}'] button").first


def uses(server, catalogue):
    status = server.get("/v1/status", catalogue=catalogue)
    return None if status["uses_to_count"] else status["uses"]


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
    expect(page.locator("#editor")).to_have_value("e12")
