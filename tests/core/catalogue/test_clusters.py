import numpy as np
import pytest

from core.catalogue import clusters
from core.catalogue.clusters import UNPLACED, Clustering, join, recluster
from core.catalogue.distances import Distances

NEW = UNPLACED


def on_a_line(*points):
    points = np.array(points, np.float32)
    return Distances([abs(points[:, None] - points)])


def labelled(*labels):
    return Clustering(np.array(labels), 10)


def test_linkage_is_by_the_average():
    # The third is 0.35 from the nearest and 0.55 from the farthest of the first two.
    distances, before = on_a_line(0, 0.2, 0.55), labelled(NEW, NEW, NEW)
    assert recluster(distances, 0.46, before).labels.tolist() == [10, 10, 10]
    assert recluster(distances, 0.44, before).labels.tolist() == [10, 10, 11]


def test_ids_stay_with_most_of_their_members():
    after = recluster(on_a_line(0, 0.1, 0.2, 2, 4, 4.1, 4.2), 0.45, labelled(7, 7, 7, 7, 3, 3, 5))
    assert after.labels.tolist() == [7, 7, 7, 10, 3, 3, 3]
    assert after.next_id == 11


def test_a_newcomer_joins_the_nearest_cluster_on_average_or_starts_its_own():
    distances = on_a_line(0, 0.8, 1.2, 0.9, 5, 5.1)
    assert join(distances, 0.45, labelled(1, 1, 2, NEW, NEW, NEW)).labels.tolist() == [1, 1, 2, 2, 10, 10]


def test_a_single_template_is_a_cluster():
    assert recluster(on_a_line(0), 0.45, labelled(NEW)).labels.tolist() == [10]


@pytest.mark.parametrize("seed", range(5))
def test_a_large_catalogue_is_clustered_as_scikit_learn_would(monkeypatch, seed):
    # Eighths are exact, so there are twins, ties, and merges right on the threshold.
    distances = on_a_line(*np.random.default_rng(seed).integers(0, 600, 300) / 8)
    before = labelled(*[NEW] * 300)
    expected = recluster(distances, 0.5, before).labels.tolist()
    monkeypatch.setattr(clusters, "_MOST_FOR_SKLEARN", 0)
    assert recluster(distances, 0.5, before).labels.tolist() == expected
