"""Catalogues in the test's store, made through the same jobs as everywhere else."""

import json
from functools import cache

import numpy as np
import safetensors
import safetensors.numpy

from core.gmn.shipped import shipped_weights
from core.recommend.request import Request
from core.samples.templates import sample_catalogue
from core.templates.template import TemplateRecord
from infra.catalogue.catalogue import open_catalogue
from infra.catalogue.models import matcher
from infra.catalogue.shelf import load_shelf
from tasks.export import export
from tasks.recommend import recommend
from tasks.templates import AddTemplates, add_templates


@cache
def _sample():
    return [json.dumps(record.as_json()) for record in sample_catalogue(1600, seed=5)]


def sample(start, stop=None):
    """Sample templates as JSON, with their usage; sliced like `range`."""
    return [json.loads(line) for line in (_sample()[:start] if stop is None else _sample()[start:stop])]


def box(role, left, top, right, bottom, **fields):
    return {"class": role, "polygon": [[left, top], [right, top], [right, bottom], [left, bottom]], **fields}


def brief(id, width=90, height=100, **fields):
    elements = [box("title", 0, 0, width, 20), box("body", 0, 20, width, height)]
    return {"id": id, "width": width, "height": height, "elements": elements, **fields}


def jsonl(templates):
    return "".join(json.dumps(template) + "\n" for template in templates)


def add(templates, catalogue="default"):
    return add_templates(AddTemplates(templates=templates, catalogue=catalogue))


def ask(**request):
    return recommend(Request.parse(request))


def ids(reply):
    return [template["id"] for template in reply["templates"]]


def manifest(name="default"):
    return open_catalogue(name).read()


def exported(name="default"):
    return {record["id"]: record for record in export(open_catalogue(name))}


def assert_served_whole(expected_ids, name="default"):
    """The version holds just these templates, at the distances that its one model gives them."""
    catalogue = open_catalogue(name)
    current, shelf = catalogue.view(lambda current: (current, load_shelf(catalogue, current)))
    assert shelf.table.ids == sorted(expected_ids)
    assert current.published.model == current.space.model.number
    assert shelf.clusters.min() >= 0
    some = np.unique(np.linspace(0, len(shelf.table) - 1, 60).astype(int))
    records = exported(name)
    model = matcher(catalogue, current.space.model, "cpu")
    fresh = model.distances(model.encode([TemplateRecord.parse(records[shelf.table.ids[i]]) for i in some]))
    np.testing.assert_allclose(shelf.distances.between(some, some), fresh, atol=2e-4)


def start_with_a_poor_model(monkeypatch, tmp_path):
    """The shipped model with noise in its weights, so that a few steps of training improve it."""
    path = tmp_path / "shipped.safetensors"
    path.write_bytes(shipped_weights())
    rng = np.random.default_rng(0)
    with safetensors.safe_open(path, "numpy") as file:
        names, metadata = sorted(file.keys()), file.metadata()
        arrays = {name: file.get_tensor(name) for name in names}
    noisy = {name: (a * rng.normal(1, 0.1, a.shape)).astype(a.dtype) for name, a in arrays.items()}
    poor = safetensors.numpy.save({name: np.asarray(a) for name, a in noisy.items()}, metadata)
    monkeypatch.setattr("tasks.edits.shipped_weights", lambda: poor)
