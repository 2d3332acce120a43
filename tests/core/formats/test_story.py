import pytest
from PIL import ExifTags, Image

from core.errors import InvalidInput, TooLarge
from core.fit.article import Article
from core.formats.ninjs import article_from_ninjs
from core.formats.story import article_from_files, article_from_text

FIRST, SECOND = "The café by the bridge opened on Monday.", "Crowds came from both banks."
BODY = len(f"{FIRST} {SECOND}")
MARKDOWN = f"""# Bridge *opens*
## At last

**Ten years late.**

The café by the [bridge](https://example.org) opened
on Monday.

> We did it

<!-- check this -->

{SECOND}
"""
WHOLE = {"title_chars": 12, "subtitle_chars": 7, "lead_chars": 15, "quote_chars": 9, "body_chars": BODY}


def photo(path, orientation=1):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    Image.new("RGB", (30, 20)).save(path, exif=exif)
    return path


def test_markdown_has_all_five_texts():
    assert article_from_text(MARKDOWN) == Article(**WHOLE)
    assert article_from_text(MARKDOWN.replace(" ", "\u00a0")) == Article(**WHOLE)


@pytest.mark.parametrize(
    "text",
    [
        f"Bridge opens\n\n{FIRST}\n\n{SECOND}",
        f"Bridge opens\n{FIRST}\n{SECOND}",
        f"\n\n  Bridge opens  \r\n\r\n\t{FIRST}\r\n\r\n    {SECOND}\r\n",
        f"Bridge opens\n============\n{FIRST}\n\n{SECOND}",
        f"**Bridge opens**\n\n{FIRST}\n\n{SECOND}",
        f'---\ntitle: "Bridge opens"\nauthor: Desk\n---\n{FIRST}\n\n{SECOND}',
    ],
)
def test_a_headline_as_people_type_it(text):
    assert article_from_text(text) == Article(title_chars=12, lead_chars=0, quote_chars=0, body_chars=BODY)


@pytest.mark.parametrize("text", [f"{FIRST}\n\n{SECOND}", f"{FIRST} {SECOND}".replace("bridge ", "bridge\n")])
def test_a_story_may_have_no_headline_yet(text):
    assert article_from_text(text) == Article(lead_chars=0, quote_chars=0, body_chars=BODY)


@pytest.mark.parametrize(
    ("opening", "title"),
    [("Talks open in the U.S.\n", 22), ("Bridge opens\nAt last\n", 12), ("“We did it.”\n", None)],
)
def test_a_sentence_is_no_headline(opening, title):
    assert article_from_text(f"{opening}\n{FIRST}").title_chars == title


def test_nothing_pasted_is_nothing_known():
    assert article_from_text(" \n") == Article()


def test_a_byline_is_no_lead():
    assert article_from_text(f"# Open\n\n*By the desk*\n\n**Late.**\n\n{FIRST}").lead_chars == 5


def test_text_counts_as_in_ninjs():
    text = "Fish & chips  cost < 5\u00a0€.\n\nCafe\u0301s agree."
    assert article_from_text(text).body_chars == article_from_ninjs({"body_text": text}).body_chars == 37


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_with_no_photos_has_none(tmp_path, encoding):
    (story := tmp_path / "story.md").write_text(MARKDOWN, encoding, newline="\r\n")
    assert article_from_files(story, []) == Article(**WHOLE, photos=[])


def test_markdown_names_its_local_photos(tmp_path):
    photo(tmp_path / "the bridge.jpg")
    images = "![The bridge](the%20bridge.jpg)\n\n![Far](https://example.org/far.jpg)"
    (story := tmp_path / "story.md").write_text(f"{MARKDOWN}\n{images}", "utf-8")
    assert article_from_files(story, []) == Article(
        **WHOLE, photos=[{"width": 30, "height": 20, "caption_chars": 10}]
    )
    assert article_from_files(story, [photo(tmp_path / "other.jpg", 6)]).photos[0].width == 20


def test_a_json_file_is_ninjs(tmp_path):
    (story := tmp_path / "story.json").write_text('{"headline": "Open"}')
    assert article_from_files(story, []) == Article(title_chars=4, photos=[])


@pytest.mark.parametrize("suffix", ["jpg", "png", "tiff", "webp"])
@pytest.mark.parametrize(
    ("orientation", "size"), [(1, (30, 20)), (3, (30, 20)), (6, (20, 30)), (8, (20, 30))]
)
def test_a_photo_is_measured_upright(tmp_path, suffix, orientation, size):
    article = article_from_files(None, [photo(tmp_path / f"photo.{suffix}", orientation)])
    assert article == Article(photos=[{"width": size[0], "height": size[1]}])


def test_only_a_photos_header_is_read(tmp_path):
    (file := tmp_path / "huge.ppm").write_bytes(b"P6 30000 20000 255\n")
    assert article_from_files(None, [file]).photos[0].width == 30000


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"PK\x03\x04\0\0", "not a text file"),
        (b"{\\rtf1 a}", "not a text file"),
        (None, "cannot be read"),
    ],
)
@pytest.mark.parametrize("suffix", ["txt", "json"])
def test_a_bad_story_is_named(tmp_path, suffix, data, cause):
    if data is not None:
        (tmp_path / f"story.{suffix}").write_bytes(data)
    with pytest.raises(InvalidInput, match=rf"story\.{suffix}: .*{cause}"):
        article_from_files(tmp_path / f"story.{suffix}", [])


def test_a_bad_photo_is_named(tmp_path):
    (tmp_path / "bad.jpg").write_text("no photo")
    with pytest.raises(InvalidInput, match=r"bad\.jpg: not a photo"):
        article_from_files(None, [tmp_path / "bad.jpg"])
    with pytest.raises(InvalidInput, match=r"lost\.jpg: cannot be read"):
        article_from_files(None, [tmp_path / "lost.jpg"])


def test_an_endless_story_is_refused():
    with pytest.raises(TooLarge, match="100,000"):
        article_from_text("a" * 100_001)
