import random

import pytest

from tests.support.indesign import Layout, box, classes, element, only, paragraph, path, read


def sizes(data):
    return sorted((template.width, template.height) for template in read(data).checked())


def test_stories_that_touch_are_parted_by_their_titles(page):
    data = page.idml(page.brief(20, 20), page.brief(120, 20, 46), page.brief(20, 102, 146, 60))
    assert sizes(data) == [(46, 80), (96, 80), (146, 60)]


def test_a_snippet_is_one_template_whatever_it_holds(page):
    assert sizes(page.idms(page.brief(20, 20), page.brief(220, 20))) == [(296, 80)]


def test_a_rule_says_which_story_a_photo_belongs_to(page):
    items = page.brief(20, 20), page.photo(box(20, 104, 96, 50)), page.brief(20, 158, height=60)
    above, below = (page.item("GraphicLine", path((20, y), (116, y))) for y in (102, 156))
    assert sizes(page.idml(*items, above)) == [(96, 80), (96, 114)]
    assert sizes(page.idml(*items, below)) == [(96, 60), (96, 134)]


@pytest.mark.parametrize("declared", ["not", "article", "group", "label", "tags", "box"])
def test_what_the_document_declares_outranks_nearness(page, declared):
    label = {"storyid": "s1"} if declared == "label" else None
    first = [
        page.title(box(20, 20, 96, 15), id="t", label=label),
        page.body(box(20, 37, 96, 63), id="b", label=label),
        page.photo(box(20, 110, 96, 50), id="p", label=label),
    ]
    if declared == "article":
        page.article("t", "b", "p")
    elif declared == "group":
        first = [page.group(*first)]
    elif declared == "box":
        first.append(page.item("Rectangle", box(19, 19, 98, 141.5)))
    elif declared == "tags":
        members = "".join(element("XMLElement", Self=f"x{id}", XMLContent=id) for id in "tbp")
        page.structure = element("XMLElement", element("XMLElement", members, Self="x1"), Self="root")
    expected = [(96, 80), (96, 112)] if declared == "not" else [(96, 60), (96, 140)]
    assert sizes(page.idml(*first, page.brief(20, 162, height=60))) == expected


def test_an_article_may_keep_its_sidebar_but_a_group_of_stories_is_parted(page):
    both = page.group(page.brief(20, 20), page.brief(120, 20), Self="g")
    assert sizes(page.idml(both)) == [(96, 80), (96, 80)]
    page.article("g")
    assert sizes(page.idml(both)) == [(196, 80)]


def test_a_headline_in_two_frames_heads_one_story(page):
    assert sizes(page.idml(page.title(box(20, 20, 96, 15)), page.brief(20, 36))) == [(96, 96)]


def test_a_frame_far_from_any_story_is_reported(page):
    batch = read(page.idml(page.brief(20, 20), page.photo(box(200, 300, 50, 50))))
    assert classes(*batch.checked()) == ["body", "title"]
    assert batch.notes == ["page.idml: frames left out, as they belong to no article: 1"]


def test_a_picture_anchored_in_text_is_reported(page):
    anchored = element("ParagraphStyleRange", element("CharacterStyleRange", page.photo(box(0, 0, 20, 20))))
    batch = read(page.idms(page.text(box(0, 0, 46, 90), paragraph("Body", "Text"), anchored)))
    assert classes(*batch.checked()) == ["body"]
    assert "anchored in text" in batch.notes[0]


def _module(page, rng, x, y, columns, height):
    """One story, in one of the usual arrangements."""
    width = 50 * columns - 4

    def picture(x, y, width, height):
        caption = page.text(box(x, y + height - 7, width, 7), paragraph("Caption", "The port"))
        return [page.photo(box(x, y, width, height - 8)), caption]

    def legs(x, y, count, height):
        if rng.random() < 0.5:
            return [page.body(box(x, y, 50 * count - 4, height), columns=count)]
        return [page.body(box(x + 50 * leg, y, 46, height)) for leg in range(count)]

    may_flank = columns > 1 and x < 50  # between two stories, such a photo could belong to either
    kind = rng.choice(["text", "over", "under", "foot"] + ["beside"] * (columns > 1) + ["flank"] * may_flank)
    if kind == "over":
        return [
            *picture(x, y, width, 40),
            page.title(box(x, y + 42, width, 15)),
            *legs(x, y + 59, columns, height - 59),
        ]
    if kind == "flank":
        return [
            *picture(x, y, 46, height),
            page.title(box(x + 50, y, width - 50, 15)),
            *legs(x + 50, y + 17, columns - 1, height - 17),
        ]
    title, y, height = page.title(box(x, y, width, 15)), y + 17, height - 17
    if kind == "under":
        return [title, *picture(x, y, width, 40), *legs(x, y + 42, columns, height - 42)]
    if kind == "foot":
        return [title, *legs(x, y, columns, height - 42), *picture(x, y + height - 40, width, 40)]
    if kind == "beside":
        return [title, *legs(x, y, 1, height), *picture(x + 50, y, width - 50, height)]
    return [title, *legs(x, y, columns, height)]


def modular_page(seed):
    rng, page, items, expected, y = random.Random(seed), Layout(), [], [], 20
    for _ in range(3):
        height, x = rng.randrange(85, 115), 17
        for columns in rng.choice([[5], [3, 2], [1, 4], [2, 2, 1], [2, 3]]):
            items += _module(page, rng, x, y, columns, height)
            expected.append((50 * columns - 4, height))
            x += 50 * columns
        y += height + 6
    rng.shuffle(items)
    return page.idml(*items), sorted(expected)


@pytest.mark.parametrize("seed", range(20))
def test_the_stories_of_a_modular_page_are_found_by_geometry_alone(seed):
    data, expected = modular_page(seed)
    assert sizes(data) == expected


def _ids_by_height(data, name="sport.idml"):
    return {template.height: template.id for template in read(data, name).checked()}


@pytest.mark.parametrize("name", ["sport.idml", "a/b/sport.IDML", "C:\\pages\\sport.idml"])
def test_an_article_is_named_after_its_file_and_its_oldest_frame(page, name):
    assert only(page.idml(page.brief(20, 20)), name=name).id == "sport-u101"


def test_ids_outlive_moves_additions_and_deletions(page):
    first, second, third = (page.brief(20, 20, height=height) for height in (50, 60, 70))

    def lowered(item, points):
        return page.group(item, ItemTransform=f"1 0 0 1 0 {points}")

    before = _ids_by_height(page.idml(first, lowered(second, 300)))
    after = _ids_by_height(page.idml(third, lowered(second, 300), next_spread=lowered(first, 50)))
    assert before == {50: "sport-u101", 60: "sport-u105"}
    assert after == before | {70: "sport-u109"}
    assert _ids_by_height(page.idml(second)) == {60: "sport-u105"}
