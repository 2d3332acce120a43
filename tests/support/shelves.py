"""A published version built in memory, with no store."""

from collections.abc import Callable, Sequence

import numpy as np

from core.arrays import Floats, Matrix
from core.catalogue.clusters import UNPLACED, Clustering, recluster
from core.catalogue.distances import Distances
from core.catalogue.measuring import profile
from core.catalogue.profiles import ProfileTable
from core.catalogue.settings import CatalogueSettings
from core.recommend.shelf import Shelf
from core.tdiou.similarity import similarities
from core.templates.template import Template, TemplateRecord

Measure = Callable[[Sequence[Template]], Matrix | Floats]


def tdiou_distances(templates: Sequence[Template]) -> Floats:
    return 1 - similarities(templates)


def shelve(
    records: Sequence[TemplateRecord], measure: Measure = tdiou_distances
) -> tuple[Shelf, list[Template]]:
    """The records as a published version with default settings, and their templates in its order."""
    records = sorted(records, key=lambda record: record.id)
    templates, settings = [record.template for record in records], CatalogueSettings()
    distances = Distances([measure(templates).astype(np.float32)] if templates else [])
    unplaced = Clustering(np.full(len(templates), UNPLACED), next_id=0)
    clusters = recluster(distances, settings.cluster_threshold, unplaced).labels
    table = ProfileTable([profile(template, settings.fit.typography) for template in templates], settings.fit)
    usage = np.array([record.usage or 0 for record in records], np.intp)
    return Shelf(1, settings, table, distances, clusters, usage, usage.astype(np.float64)), templates
