import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import safetensors.torch
import shapely
import torch

from core.errors import Corrupt, Incompatible
from core.formats.template_json import read_json_templates
from core.gmn.encodings import Encodings
from core.gmn.graphs import GRID, PLACE, graphs_of
from core.gmn.matcher import Matcher
from core.gmn.network import Network
from core.gmn.quality import measure_quality
from core.gmn.shipped import shipped_weights
from core.gmn.weights import read_metadata
from core.samples.templates import generate_templates, sample_catalogue
from core.tdiou.outlines import outline
from core.tdiou.similarity import similarities
from core.templates.batch import Batch
from core.templates.roles import Role
from tests.support.frames import box, element, odd_shapes, template
from tests.support.plain_tdiou import UnitTemplate
from tests.support.polygons import extremes, rewritten, stars, tiles


@pytest.fixture(scope="module")
def matcher():
    return Matcher(shipped_weights(), "cpu")


@pytest.fixture(scope="module")
def templates():
    return [*generate_templates(150, 1), *odd_shapes(), *stars(10, 2), *tiles(10, 3), *extremes()]


@pytest.fixture(scope="module")
def encodings(matcher, templates):
    return matcher.encode(templates)


@pytest.fixture(scope="module")
def square(matcher, encodings):
    return matcher.distances(encodings)


def assert_same(found, expected):
    np.testing.assert_allclose(found, expected, atol=1e-5, rtol=0)


def test_the_square_is_a_matrix_of_distances(square):
    assert square.dtype == np.float32
    assert np.array_equal(square, square.T)
    assert not square.diagonal().any()
    assert ((square >= 0) & (square <= 1)).all()


def test_the_network_is_symmetric_and_ignores_how_a_layout_is_written(matcher, templates, encodings, square):
    d = matcher.distances(matcher.encode([rewritten(layout, 4) for layout in templates]), encodings)
    assert not d.diagonal().any()
    assert_same(d, square)


def test_a_pair_does_not_depend_on_its_batch(matcher, templates, square):
    for i, j in [*np.random.default_rng(5).integers(len(templates), size=(40, 2)), (-1, 0), (-3, -4)]:
        alone = matcher.distances(matcher.encode([templates[i]]), matcher.encode([templates[j]]))
        assert_same(alone, square[i, j])


def test_a_small_change_is_a_small_distance(matcher):
    heights = 100, 100.5, 110, 130, 180
    layouts = [
        template(element("title", box(0, 0, 90, 20)), element("body", box(0, 20, 90, h))) for h in heights
    ]
    d = matcher.distances(matcher.encode(layouts))[0]
    assert (np.diff(d) > 0).all()
    assert d[1] < 0.02


def test_threads_share_a_matcher(matcher, encodings, square):
    with ThreadPoolExecutor(4) as pool:
        rows = list(pool.map(lambda i: matcher.distances(encodings.take([i]), encodings)[0], range(12)))
    assert_same(rows, square[:12])


def test_blocks_shrink_until_they_fit_in_memory(matcher, encodings, square, monkeypatch):
    forward, refused = Network.forward, []

    def cramped(network, a, b):
        if a.nodes * b.nodes > 150_000:
            refused.append(a.nodes)
            raise torch.OutOfMemoryError
        return forward(network, a, b)

    monkeypatch.setattr(Network, "forward", cramped)
    reports = []
    assert_same(matcher.distances(encodings, progress=lambda *report: reports.append(report)), square)
    assert refused
    assert reports[-1][1] == reports[-1][2] > 1


def test_encodings_are_stored_taken_and_joined(matcher, encodings, square):
    parts = [
        encodings.take([9, 2]),
        matcher.encode([]),
        encodings.take([]),
        encodings.take(np.array([2, 30])),
    ]
    joined = Encodings.concatenate([Encodings.from_bytes(part.to_bytes()) for part in parts])
    chosen = [9, 2, 2, 30]
    assert np.array_equal(joined.vectors, encodings.vectors[chosen])
    assert_same(matcher.distances(joined), square[np.ix_(chosen, chosen)])
    assert matcher.distances(parts[1], joined).shape == (0, 4)
    assert matcher.distances(parts[1]).shape == (0, 0)


def test_cut_encodings_are_corrupt(encodings):
    with pytest.raises(Corrupt):
        Encodings.from_bytes(encodings.to_bytes()[:-1])


def test_a_node_holds_its_true_shape():
    cells = [
        shapely.box(x / GRID, y / GRID, (x + 1) / GRID, (y + 1) / GRID) for x, y in np.ndindex(GRID, GRID)
    ]
    for layout in [*stars(5, 6), *odd_shapes()]:
        shapes = [shape.polygon for role in Role for shape in UnitTemplate(layout).shapes.get(role, [])]
        expected = [shapely.area(shapely.intersection(shape, cells)) * GRID**2 for shape in shapes]
        assert_same(graphs_of(outline([layout])).nodes[:, PLACE:], expected)


def test_bad_weights_are_refused():
    weights = shipped_weights()
    tensors, metadata = safetensors.torch.load(weights), read_metadata(weights)
    with pytest.raises(Corrupt, match="not a safetensors file"):
        Matcher(weights[:-1])
    for other in None, {"config": '{"architecture": "other"}'}, {"config": '{"state": 8}'}:
        with pytest.raises(Incompatible, match="another architecture"):
            Matcher(safetensors.torch.save(tensors, other))
    tensors["gain.0.bias"] = tensors["gain.0.bias"] * torch.nan
    with pytest.raises(Corrupt, match="NaN"):
        Matcher(safetensors.torch.save(tensors, metadata))


@pytest.mark.parametrize("generate", [generate_templates, sample_catalogue])
def test_the_shipped_model_is_small_and_accurate(matcher, generate):
    layouts = generate(300, 7)
    encodings, s = matcher.encode(layouts), similarities(layouts)
    d = matcher.distances(encodings)
    quality = measure_quality(d, s)
    assert len(shipped_weights()) < 2_000_000
    assert quality.wide >= 0.998
    assert quality.close >= 0.98
    assert np.abs(d - (1 - s)).mean() < 0.01
    between_vectors = np.linalg.norm(encodings.vectors[:, None] - encodings.vectors, axis=2)
    assert measure_quality(between_vectors, s).wide >= 0.97


def test_the_shipped_model_is_accurate_on_real_layouts(matcher, real_layouts):
    batch = Batch()
    read_json_templates(real_layouts.name, real_layouts.read_bytes(), batch)
    layouts = batch.checked()
    quality = measure_quality(matcher.distances(matcher.encode(layouts)), similarities(layouts))
    assert quality.wide >= 0.998
    assert quality.close >= 0.9


def test_what_requests_import_brings_neither_torch_nor_numba():
    modules = ", ".join(f"core.gmn.{name}" for name in ("config", "encodings", "quality", "shipped"))
    code = f"import sys, {modules}; print({{'torch', 'numba'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
