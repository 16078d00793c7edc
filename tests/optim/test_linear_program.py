import numpy as np
import pytest
from numpy.testing import assert_allclose

from msgl_core.optim.linear_program import LinearProgram


@pytest.mark.parametrize("row_size", [1e-14, 1, 1e18])
@pytest.mark.parametrize("cost_size", [1e-12, 1, 1e12])
def test_finds_the_best_corner_of_a_box_at_any_scale(row_size, cost_size):
    random, room = np.random.default_rng(0), np.full(4, row_size)
    program = LinearProgram(row_size * np.eye(4), -room, room)
    for cost in random.standard_normal((5, 4)):
        assert_allclose(program.minimise(cost_size * cost), -np.sign(cost))


def test_keeps_an_equality():
    rows = np.vstack([np.eye(3), np.ones(3)])
    simplex = LinearProgram(rows, np.array([0.0, 0, 0, 1]), np.array([np.inf] * 3 + [1]))
    assert_allclose(simplex.minimise(np.array([3.0, 1, 2])), [0, 1, 0])


@pytest.mark.parametrize("second_row", [0.0, 1.0])
def test_an_empty_polytope_has_no_vertex(second_row):
    empty = LinearProgram(np.array([[1], [second_row]]), np.array([0.0, 5]), np.array([1.0, 5]))
    assert empty.minimise(np.ones(1)) is None
