"""Filling in the editor's page, and reading what it shows and sends."""

import io
import time

from PIL import Image
from playwright.sync_api import expect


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
