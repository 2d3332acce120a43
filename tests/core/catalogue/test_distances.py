from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial.distance import squareform

from core.catalogue.distances import Distances
from core.catalogue.strips import StripAssembly, block_ends


def symmetric(rng, size):
    upper = np.triu(rng.random((size, size), np.float32), 1)
    return upper + upper.T


@pytest.mark.parametrize("ends", [[7], [3, 4, 9], [600, 601, 605], [5, 600, 1200, 1201, 1203]])
def test_strips_read_as_the_matrix_they_were_cut_from(ends):
    rng = np.random.default_rng(0)
    matrix = symmetric(rng, ends[-1])
    rows = np.r_[rng.integers(0, ends[-1], 300), np.array(ends) - 1]
    distances = Distances([matrix[a:b, :b] for a, b in pairwise([0, *ends])], rows)
    expected = matrix[np.ix_(rows, rows)]
    np.testing.assert_array_equal(distances.square(), expected)
    np.testing.assert_array_equal(distances.among(np.array([9, 2])).row(1), expected[2, [9, 2]])
    np.testing.assert_array_equal(distances.pairs(), squareform(expected))
    np.testing.assert_array_equal([distances.row(i) for i in range(len(rows))], expected)
    np.testing.assert_array_equal(distances.between([3, 1], [40, 0, 3]), expected[np.ix_([3, 1], [40, 0, 3])])


@pytest.mark.parametrize(("new", "older"), [(1, 0), (2, 0), (5000, 0), (30, 20_000), (3, 10**7)])
def test_blocks_cover_every_row_at_a_similar_cost(new, older):
    ends = block_ends(new, older, 100_000)
    costs = [sum(range(older + a, older + b)) for a, b in pairwise([0, *ends])]
    assert ends[-1] == new
    assert all(a < b for a, b in pairwise([0, *ends]))
    assert max(costs) <= 150_000 + older + new


def test_blocks_assemble_around_rows_added_meanwhile():
    matrix = symmetric(np.random.default_rng(1), 4 + 2 + 7)
    assembly = StripAssembly((3, 7), 4, matrix[6:, 4:6])
    for number, (start, end) in enumerate([(6, 9), (9, 13)]):
        assembly.place(number, matrix[start:end, np.r_[:4, 6:end]])
    np.testing.assert_array_equal(assembly.strip, matrix[6:])
