import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rcwidgets.readouts.ridge import Factorization, fit_ridge


def blocks(x, y, size=97):
    return [(x[i : i + size].copy(), y[i : i + size]) for i in range(0, len(x), size)]


def reference(x, y, penalty):
    rows = np.vstack([x - x.mean(axis=0), np.sqrt(penalty) * np.eye(x.shape[1])])
    targets = np.vstack([y - y.mean(axis=0), np.zeros((x.shape[1], y.shape[1]))])
    weights = np.linalg.lstsq(rows, targets)[0]
    return weights.T, y.mean(axis=0) - x.mean(axis=0) @ weights


def predictions(readout, x):
    out = np.empty((len(x), len(readout.intercept)))
    readout.read(x, out)
    return out


def graded(n_rows, n_features, smallest):
    """Centred rows whose singular values fall evenly, on a log scale, from 1 to ``smallest``."""
    rng = np.random.default_rng(0)
    left = np.linalg.qr(np.c_[np.ones(n_rows), rng.normal(size=(n_rows, n_features))])[0][:, 1:]
    right = np.linalg.qr(rng.normal(size=(n_features, n_features)))[0]
    return left * np.geomspace(1, smallest, n_features) @ right


@given(
    st.integers(2, 300),
    st.integers(1, 40),
    st.integers(1, 150),
    st.sampled_from([0.0, 1e-14, 1e-4, 1.0, 1e4]),
)
def test_every_route_matches_least_squares(n_rows, n_features, block_size, penalty):
    rng = np.random.default_rng(n_rows)
    x, y = rng.normal(0.5, 1, (n_rows, n_features)), rng.normal(-7, 1, (n_rows, 2))
    weights, intercept = reference(x, y, penalty)
    for readout in (
        fit_ridge(lambda: blocks(x, y, block_size), penalty),
        Factorization().add(blocks(x, y, block_size)).solve(penalty),
        Factorization().add(blocks(x, y, block_size)).path([penalty])[0],
    ):
        np.testing.assert_allclose(readout.weights, weights, atol=1e-6)
        np.testing.assert_allclose(readout.intercept, intercept, atol=1e-6)


def test_no_penalty_recovers_weights_at_a_condition_number_of_1e12():
    x, weights = graded(500, 30, 1e-12), np.linspace(-1, 1, 30)[:, None]
    readout = fit_ridge(lambda: blocks(x, x @ weights), 0.0)
    np.testing.assert_allclose(readout.weights, weights.T, atol=1e-3)
    np.testing.assert_allclose(predictions(readout, x), x @ weights, atol=1e-15)


@pytest.mark.parametrize("penalty", 10.0 ** np.arange(-22, 0))
def test_accuracy_holds_across_the_switch_of_routes(penalty):
    x = graded(500, 30, 1e-12)
    y = x @ np.ones((30, 1))
    weights, _ = reference(x, y, penalty)
    np.testing.assert_allclose(fit_ridge(lambda: blocks(x, y), penalty).weights, weights, atol=2e-3)


def test_repeated_and_constant_columns_get_the_solution_of_least_norm():
    rng = np.random.default_rng(0)
    column, y = rng.normal(size=(400, 1)), rng.normal(size=(400, 1))
    x = np.c_[column, column, np.full(400, 0.1)]
    slope = np.polyfit(column[:, 0], y[:, 0], 1)[0]
    np.testing.assert_allclose(
        fit_ridge(lambda: blocks(x, y), 0.0).weights, [[slope / 2] * 2 + [0]]
    )


def test_the_intercept_is_not_penalized():
    x, y = np.random.default_rng(0).normal(size=(200, 3)), np.full((200, 1), 1e6)
    np.testing.assert_array_equal(predictions(fit_ridge(lambda: blocks(x, y), 1e12), x), y)


def test_features_that_are_not_finite_are_refused():
    x = np.array([[1.0], [np.nan], [2.0]])
    with pytest.raises(FloatingPointError, match="not finite"):
        fit_ridge(lambda: blocks(x, np.ones((3, 1))), 1.0)
