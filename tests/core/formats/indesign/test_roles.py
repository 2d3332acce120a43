import pytest

from core.errors import InvalidInput
from core.formats.indesign.roles import RoleMapping, read_role_mapping
from tests.support.indesign import COPY, box, classes, element, only, paragraph, read

NAMES = {
    "title": [
        "Headline 48",
        "SPORT:Titre_2",
        "Überschrift",
        "Haupttitel",
        "Lead headline",
        "Titre avec filet",
        "Headline Folio Bold 72",
    ],
    "subtitle": ["Sous-titre", "sub_head", "Untertitel", "Subtítulo"],
    "lead": ["Chapô", "Standfirst", "TEK ingress", "Vorspann", "Body intro"],
    "caption": ["Légende photo", "PhotoCaption", "Bildunterschrift", "Pie de foto", "Texte photo"],
    "quote": ["Pull quote", "Titre exergue", "Zitat"],
    "tag": ["Surtitre", "Kicker", "Dachzeile"],
    "body": [
        "Texte courant",
        "Fließtext",
        "Body Source Serif",
        "Intertitre",
        "Titres:Texte",
        "Body:First",
        "Lead story body",
        "Texte après titre",
        "Body after subhead",
    ],
    "other": ["Byline", "Crédit photo"],
    "ignore": ["Folio", "Page number"],
    None: ["Paragraph Style 1", "Context", "Thread", ""],
}


@pytest.mark.parametrize(
    ("name", "meaning"), [(n, meaning) for meaning, names in NAMES.items() for n in names]
)
def test_the_shipped_vocabulary(name, meaning):
    assert RoleMapping().meaning(name) == meaning


@pytest.mark.parametrize(
    "naming",
    [
        {"object_style": "Sport%3aChap%C3%B4"},
        {"label": "chapo"},
        {"label": '{"x": [,1], "type": "standfirst"}'},
        {"Name": "Intro"},
        {"tag": "ingress"},
    ],
)
@pytest.mark.parametrize("style", [None, "Body"])
def test_any_name_on_a_frame_gives_its_class(page, naming, style):
    assert classes(only(page.idms(page.text(box(0, 0, 90, 30), paragraph(style, "Lorem"), **naming)))) == [
        "lead"
    ]


def test_a_long_text_in_a_style_with_a_body_word_is_the_body(page):
    frame = page.text(box(0, 0, 90, 90), paragraph("Texte rubrique sport", "Lorem ipsum " * 100))
    assert classes(only(page.idms(frame))) == ["body"]


def test_a_caption_stays_one_beside_a_longer_credit(page):
    lines = paragraph("Caption", "The quay"), paragraph("Photo credit", "Photograph: the agency's name")
    assert classes(only(page.idms(page.text(box(0, 0, 90, 10), *lines)))) == ["caption"]


def test_an_empty_frame_is_known_by_the_style_left_in_it(page):
    assert classes(only(page.idms(page.text(box(0, 0, 90, 90), paragraph("Exergue"))))) == ["quote"]


def test_inline_tags_name_the_parts_of_one_story(page):
    parts = [("headline", "Port"), ("text", COPY)]
    story = [element("XMLElement", paragraph(text=text), MarkupTag=f"XMLTag/{tag}") for tag, text in parts]
    assert classes(only(page.idms(page.text(box(0, 0, 46, 90), *story)))) == ["body", "title"]


def test_logos_and_icons_are_not_photos(page):
    items = page.photo(box(0, 0, 30, 30), label="Logo"), page.photo(box(40, 0, 6, 6))
    assert classes(only(page.idms(*items, page.photo(box(0, 40, 50, 50), label="Lead")))) == [
        "other",
        "other",
        "photo",
    ]


def test_unnamed_frames_are_told_by_size_length_and_place(page):
    page.styles.append(element("ParagraphStyle", Self="ParagraphStyle/S1", PointSize=40))
    batch = read(
        page.idml(
            page.text(box(20, 20, 146, 18), paragraph("S1", "Council splits")),
            page.text(box(20, 39, 146, 9), paragraph("S2", "Vote put off until May", 18)),
            page.text(box(20, 50, 46, 28), paragraph("S3", COPY[:150], 11, FontStyle="Bold")),
            page.photo(box(70, 50, 96, 60)),
            page.text(box(70, 111, 96, 8), paragraph("S4", "The mayor, on Monday.", 8)),
            page.text(box(20, 80, 46, 120), paragraph("S5", COPY, 9)),
            page.text(box(70, 122, 96, 78), paragraph("S5", COPY, 9), columns=2),
            page.text(box(120, 160, 46, 25), paragraph("S6", "“Not tonight”", 20)),
        )
    )
    [template] = batch.checked()
    expected = ["title", "subtitle", "lead", "photo", "body", "caption", "body", "quote"]
    assert [each.role for each in template.elements] == expected
    [note] = batch.notes
    assert note.startswith("page.idml: names not recognised")
    assert note.endswith('"S1", "S2", "S3", "S4", "S5", "S6"')


def test_blank_unnamed_frames_are_told_by_shape_and_place(page):
    frames = [page.text(box(20, 20, 96, 18)), page.photo(box(20, 40, 96, 60)), page.text(box(20, 101, 96, 7))]
    template = only(page.idml(*frames, page.text(box(20, 110, 96, 70))))
    assert [each.role for each in template.elements] == ["title", "photo", "caption", "body"]


MAPPINGS = {
    "roles.json": '{"pavé a": "CHAPO", "Headline": "quote", "Météo": "Ignore"}'.encode(),
    "marked.json": '{"roles": {"Pave_A": "lead", "headline": "quote", "meteo": "ignore"}}'.encode(
        "utf-8-sig"
    ),
    "roles.toml": '"Pavé A" = "lead"\r\nHeadline = "quote"\r\n"Météo" = "ignore"'.encode("cp1252"),
}


@pytest.mark.parametrize("name", MAPPINGS)
def test_the_users_mapping_lies_over_the_shipped_one(page, name):
    data = page.idms(
        page.brief(0, 0),
        page.text(box(100, 0, 46, 80), paragraph("Sport:Pavé A", COPY)),
        page.photo(box(0, 90, 46, 46), object_style="Météo"),
    )
    batch = read(data, roles=read_role_mapping(name, MAPPINGS[name]))
    assert classes(*batch.checked()) == ["body", "lead", "quote"]
    assert batch.notes == []


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("r.json", '{"T1": "heading"}', "r.json, 'T1': unknown class 'heading'"),
        ("r.json", '{"title": ["T1"]}', "r.json, 'title': should be the name of a class"),
        ("r.json", '{"T 1": "title", "t1": "body"}', "one name with two classes"),
        ("r.json", '{"T1": "title", "T1": "body"}', "'T1' appears twice"),
        ("r.json", '["title"]', "should give a class for each name"),
        ("r.json", '{"T1": ', "r.json, line 1, column 8: not JSON"),
        ("r.toml", "Gros titre = title", "r.toml: not TOML"),
        ("r.toml", "", "r.toml: the file is empty"),
    ],
)
def test_a_bad_mapping_names_its_fault(name, text, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_role_mapping(name, text.encode())
