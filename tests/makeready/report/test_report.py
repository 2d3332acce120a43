import json
import re
from dataclasses import replace
from pathlib import Path

import lxml.html
import numpy as np
import pytest

from core.catalogue.settings import CatalogueSettings
from core.evaluation.evaluate import evaluate
from core.samples.templates import sample_catalogue
from core.templates.template import TemplateRecord
from makeready.report.page import render_report
from makeready.report.verdict import verdict
from tests.support.shelves import shelve

REAL_LAYOUTS = Path(__file__).parents[4] / "shared" / "data" / "real-layouts.jsonl"
AWKWARD = '<script>$x^$ & "{{ 7 * 7 }}"'
PLOTS = 8


def report(shelf, templates, **options):
    evaluation = evaluate(shelf, templates, **options)
    json.dumps(evaluation.model_dump(mode="json"), allow_nan=False)
    page = lxml.html.fromstring(render_report(evaluation, templates, shelf.settings.fit.typography, AWKWARD))
    assert not re.search(r"\b(nan|inf)\b", page.text_content())
    return page


def plots(page):
    return len(page.xpath("//svg[@class='plot']"))


def excuses(page):
    return [sentence.text for sentence in page.find_class("missing")]


def changed(records, **fields):
    return [record.model_copy(update=fields) for record in records]


@pytest.fixture(scope="module")
def sample():
    return shelve([r.model_copy(update={"id": AWKWARD + r.id}) for r in sample_catalogue(250, 12)])


@pytest.fixture(scope="module")
def page(sample):
    return report(*sample, fine_tuned=True)


def test_a_full_catalogue_gets_every_figure(page):
    assert (plots(page), excuses(page)) == (PLOTS, [])
    assert re.findall(r"the paper's figure (\d+)", page.text_content()) == [str(n) for n in range(3, 11)]
    assert "include templates that it was trained on" in page.text_content()


def test_the_page_stands_alone(page):
    assert not page.xpath("//script | //link | //img | //image | //iframe | //*[@src]")
    ids = page.xpath("//@id")
    assert len(ids) == len(set(ids))
    source = lxml.html.tostring(page, encoding="unicode")
    targets = re.findall(r'href="([^"]*)"', source) + re.findall(r"url\(([^)]*)\)", source)
    assert targets
    assert set(targets) <= {f"#{id}" for id in ids}


def test_names_and_ids_stay_text(page):
    assert AWKWARD in page.findtext(".//title")
    assert any("<script>$x^$" in text for text in page.xpath("//figure//text/text()"))


def test_the_verdict_follows_the_figures(sample):
    evaluation = evaluate(*sample)
    stories = evaluation.stories
    same, bold = stories.methods["MostPopular"], stories.spread_by_keep[0]

    def headline(popular, trs):
        methods = stories.methods | {"MostPopular": popular, "trs": trs}
        altered = stories.model_copy(update={"methods": methods})
        return verdict(evaluation.model_copy(update={"stories": altered})).headline

    assert headline(same, bold) == "Makeready offers more varied layouts than sorting by popularity."
    assert headline(same, same).endswith("about as varied as sorting by popularity; spread does better.")
    assert headline(bold, same).endswith("less varied than sorting by popularity.")
    assert f"{1 - same.tdiou_diversity.mean:.0%} alike on average" in verdict(evaluation).paragraphs[0]


@pytest.mark.parametrize(
    ("count", "says"), [(0, "empty"), (1, "too small"), (2, "too small"), (5, "too small"), (6, "varied")]
)
def test_a_small_catalogue_gets_sentences_for_what_it_lacks(count, says):
    page = report(*shelve(changed(sample_catalogue(count, 13), usage=3)))
    assert says in page.findtext(".//h1")
    assert plots(page) < PLOTS
    assert plots(page) + sum("no figure" in sentence for sentence in excuses(page)) == (PLOTS if count else 0)


def test_an_unused_catalogue_claims_nothing_about_popularity():
    page = report(*shelve(changed(sample_catalogue(60, 14), usage=0)))
    assert sum("no template has been used" in sentence for sentence in excuses(page)) == 2
    assert "popularity" not in page.findtext(".//h1")
    assert "nDCG" not in page.xpath("//svg//text/text()")


def test_copies_of_one_layout_are_one_cluster():
    record = sample_catalogue(1, 15)[0]
    page = report(*shelve([record.model_copy(update={"id": str(n), "usage": n}) for n in range(25)]))
    assert sum("one cluster" in sentence for sentence in excuses(page)) == 2
    assert "about as varied" in page.findtext(".//h1")


def test_usage_that_has_aged_to_nothing():
    shelf, templates = shelve(changed(sample_catalogue(30, 16), usage=10**12))
    page = report(replace(shelf, aged_usage=np.zeros(30)), templates)
    assert "taking the first five" in page.findtext(".//h1")


@pytest.mark.skipif(not REAL_LAYOUTS.exists(), reason="../shared/data/real-layouts.jsonl is absent")
def test_real_layouts():
    records = [TemplateRecord.model_validate_json(line) for line in REAL_LAYOUTS.read_text().splitlines()]
    page = report(*shelve(records))
    assert f"{len(records)} templates" in page.text_content()
    assert plots(page) >= PLOTS - 2


def test_examples_are_drawn_in_the_catalogues_type(sample):
    def drawings(shelf):
        return [path.get("d") for path in report(shelf, templates).xpath("//path[@transform='scale(.1)']")]

    shelf, templates = sample
    wide_gutters = CatalogueSettings.parse({"fit": {"typography": {"gutter": 12}}})
    assert drawings(replace(shelf, settings=wide_gutters)) != drawings(shelf)
