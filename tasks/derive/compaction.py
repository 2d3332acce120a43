"""Merging a space's strips into one, without the rows of retired and replaced templates."""

import numpy as np

from core.gmn.encodings import Encodings
from infra.catalogue.catalogue import Catalogue
from infra.catalogue.manifest import CatalogueManifest
from tasks.derive.rows import appended, change_space


def compact(catalogue: Catalogue, manifest: CatalogueManifest) -> None:
    space = manifest.space
    if space is None or space.plan or manifest.unpublished:  # a plan counts on the rows staying put
        return
    live = {entry.layout for entry in catalogue.collection(manifest).live}
    kept = {layout: row for layout, row in catalogue.rows(space).items() if layout in live}
    if not kept or (len(space.strips) == 1 and len(kept) == space.rows):
        return
    rows = np.array(list(kept.values()))
    encodings = Encodings.concatenate(catalogue.encodings(space.strips)).take(rows)
    square = catalogue.distances(space.strips, rows).square()
    change_space(
        catalogue,
        "space",
        space,
        lambda now, draft: appended(now.but(strips=()), draft, list(kept), encodings, square),
    )
