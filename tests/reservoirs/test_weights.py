import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rcwidgets.reservoirs.weights import recurrent_matrix


def radius(matrix):
    return np.abs(np.linalg.eigvals(matrix.toarray())).max()


@pytest.mark.parametrize("degree", [1, 2, 3, 6, 20, None])
@pytest.mark.parametrize("n_units", [1, 5, 51, 200])
def test_spectral_radius_matches_dense_eigenvalues(n_units, degree):
    for seed in range(8):
        assert radius(recurrent_matrix(n_units, degree, 0.7, seed)) == pytest.approx(0.7, rel=1e-9)


def test_spectral_radius_of_a_large_matrix():
    assert radius(recurrent_matrix(1000, 6, 1.3, 0)) == pytest.approx(1.3, rel=1e-9)


@given(st.integers(2, 40), st.integers(1, 12), st.integers(0, 1000))
def test_every_unit_has_exactly_its_degree(n_units, degree, seed):
    counts = np.count_nonzero(recurrent_matrix(n_units, degree, 1.0, seed).toarray(), axis=1)
    assert set(counts) == {min(degree, n_units)}


def test_changing_the_radius_only_rescales():
    small, large = (recurrent_matrix(80, 6, value, 3).toarray() for value in (0.5, 2.0))
    np.testing.assert_array_equal(4 * small, large)
