import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from rcwidgets import analysis

NOISE = np.random.default_rng(0).uniform(size=50_000)


@given(st.integers(1, 5), st.integers(1, 6), st.integers(1, 3))
def test_delay_vectors_follow_their_definition(dimension, lag, n_channels):
    u = NOISE[: 40 * n_channels].reshape(40, n_channels)
    times = range((dimension - 1) * lag, 40)
    expected = [np.concatenate([u[t - k * lag] for k in range(dimension)]) for t in times]
    np.testing.assert_array_equal(analysis.delay_embed(u, dimension, lag), expected)


def test_uniform_noise_has_four_bits_and_shares_none():
    np.testing.assert_allclose(analysis.mutual_information(NOISE, 2), [4, 0, 0], atol=0.01)
    assert analysis.estimate_lag(NOISE) == 1


def test_the_lag_of_a_noisy_sine_lies_in_the_trough_around_a_quarter_period():
    signal = np.sin(2 * np.pi * np.arange(50_000) / 40.3) + 1.5 * NOISE
    assert analysis.estimate_lag(signal) in range(6, 15)


def test_dimensions_of_known_signals(wave, lorenz):
    assert analysis.estimate_dimension(wave) == 2
    assert analysis.estimate_dimension(np.sin(2 * np.pi * np.arange(2000) / 40)) == 2
    assert analysis.estimate_dimension(1e6 * lorenz[:, 0]) == 3
    with pytest.raises(ValueError, match="noisy"):
        analysis.estimate_dimension(NOISE[:2000])


def test_dimension_of_the_henon_map():
    x = [0.0, 0.0]
    for _ in range(4000):
        x.append(1 - 1.4 * x[-1] ** 2 + 0.3 * x[-2])
    assert analysis.estimate_dimension(x[100:]) == 2


def test_false_neighbours_match_a_brute_force_search(lorenz):
    truth, rows = lorenz[:800], np.arange(800)
    distances = cdist(truth[:, 1:], truth[:, 1:])
    distances[np.abs(rows - rows[:, None]) <= 10] = np.inf
    apart = np.linalg.norm(truth[distances.argmin(axis=1)] - truth, axis=1)
    expected = apart > 0.25 * np.linalg.norm(truth.std(axis=0))
    np.testing.assert_array_equal(analysis.false_neighbours(truth[:, 1:], truth), expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: analysis.delay_embed([1, 2, 3], 3, 2), "span 5 samples"),
        (lambda: analysis.estimate_lag(np.ones(500)), "constant"),
        (lambda: analysis.estimate_lag(NOISE.reshape(-1, 2)), "one channel"),
        (lambda: analysis.false_neighbours(NOISE[:50], NOISE[:60]), "50 rows"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
