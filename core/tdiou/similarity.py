"""s(A, B) = tdIoU(A, B) / sqrt(tdIoU(A, A) · tdIoU(B, B)), exact on any polygon."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import repeat

import numba
import numpy as np

from core.arrays import Floats, Indices
from core.tdiou.kernel import fill_similarities
from core.tdiou.outlines import Outlines, outline
from core.templates.template import Template

_WORTH_THREADS = 50_000  # pairs


def similarities(templates: Sequence[Template], others: Sequence[Template] | None = None) -> Floats:
    """A row for each template and a column for each of the others, or else the square matrix."""
    rows = np.arange(len(templates))
    if others is None:
        return similarities_among(outline(templates), rows)
    return similarities_among(outline([*templates, *others]), rows, len(rows) + np.arange(len(others)))


def similarities_among(outlines: Outlines, rows: Indices, columns: Indices | None = None) -> Floats:
    """The same for templates that are already outlined, by their positions."""
    against = rows if columns is None else columns
    out = np.empty((len(rows), len(against)))
    fill = partial(fill_similarities, outlines, rows, against, columns is None, out)
    if out.size < _WORTH_THREADS:
        fill(0, 1)
    else:
        # Python's threads, as numba's own are safe neither across a fork nor beside torch's.
        threads = numba.config.NUMBA_NUM_THREADS
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(fill, range(threads), repeat(threads)))
    if columns is None:
        np.fill_diagonal(out, 1)
    return out
