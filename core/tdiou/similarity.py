"""s(A, B) = tdIoU(A, B) / sqrt(tdIoU(A, A) · tdIoU(B, B)), exact on any polygon."""

from collections.abc import Sequence

import numpy as np

from core.tdiou.kernel import fill_similarities
from core.tdiou.outlines import Floats, Indices, Outlines, outline
from core.templates.template import Template


def similarities(templates: Sequence[Template], others: Sequence[Template] | None = None) -> Floats:
    """A row for each template and a column for each of the others, or else the square matrix."""
    rows = np.arange(len(templates))
    if others is None:
        return similarities_among(outline(templates), rows)
    return similarities_among(outline([*templates, *others]), rows, len(rows) + np.arange(len(others)))


def similarities_among(outlines: Outlines, rows: Indices, columns: Indices | None = None) -> Floats:
    """The same for templates that are already outlined, by their positions."""
    out = np.empty((len(rows), len(rows if columns is None else columns)))
    fill_similarities(outlines, rows, rows if columns is None else columns, columns is None, out)
    if columns is None:
        np.fill_diagonal(out, 1)
    return out
