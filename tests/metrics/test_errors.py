import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rcwidgets import metrics

RNG = np.random.default_rng(0)
TRUTH = RNG.normal([0, 5, 20], [1, 2, 3], (200, 3))
FORECAST = TRUTH + RNG.normal(size=(200, 3)) * np.geomspace(1e-3, 10, 200)[:, None]


def test_both_normalizations_match_their_formulas():
    error = FORECAST - TRUTH
    by_std = np.sqrt(np.mean((error / TRUTH.std(axis=0)) ** 2, axis=1))
    by_rms = np.linalg.norm(error, axis=1) / np.sqrt(np.mean(np.sum(TRUTH**2, axis=1)))
    for name, curve in [("std", by_std), ("rms", by_rms)]:
        np.testing.assert_allclose(metrics.error_curve(TRUTH, FORECAST, name), curve)
        assert metrics.nrmse(TRUTH, FORECAST, name) == pytest.approx(np.sqrt(np.mean(curve**2)))
        assert metrics.valid_time(TRUTH, FORECAST, 0.2, name) == np.argmax(curve > 0.2)
    assert metrics.mse(TRUTH, FORECAST) == pytest.approx(np.mean(error**2))


def test_valid_time_of_exponential_growth():
    truth, times = np.resize([1.0, -1.0], 4000), 0.01 * np.arange(4000)
    valid = metrics.valid_time(truth, truth + 1e-6 * np.exp(0.5 * times), dt=0.01)
    assert valid == pytest.approx(np.log(0.4 / 1e-6) / 0.5, abs=0.01)


def test_valid_time_at_the_extremes():
    assert metrics.valid_time(TRUTH, TRUTH) == 200
    assert metrics.valid_time(TRUTH, TRUTH + 100) == 0


@given(st.integers(-150, 150), st.sampled_from(["std", "rms"]))
def test_normalized_scores_do_not_depend_on_units(power, normalization):
    for score in (metrics.nrmse, metrics.valid_time):
        scaled = score(10.0**power * TRUTH, 10.0**power * FORECAST, normalization=normalization)
        assert scaled == pytest.approx(score(TRUTH, FORECAST, normalization=normalization))


def test_a_diverged_forecast_is_infinitely_wrong_from_there_on():
    diverged = TRUTH.copy()
    diverged[50:] = np.nan
    assert metrics.valid_time(TRUTH, diverged) == 50
    assert metrics.mse(TRUTH, diverged) == metrics.nrmse(TRUTH, diverged) == np.inf


def test_lists_give_a_score_each_and_a_reference_sets_the_scale():
    scores = metrics.nrmse([[0, 0], [0, 0]], [[1, 1], [3, 3]], reference=[-2, 2])
    assert scores.tolist() == [0.5, 1.5]


def test_shapes_never_broadcast():
    assert metrics.mse(TRUTH[:, 0], TRUTH[:, :1]) == 0
    with pytest.raises(ValueError, match="shape"):
        metrics.mse(TRUTH, TRUTH[:, :1])


def test_columns_are_matched_by_name():
    table = pd.DataFrame(TRUTH, columns=list("xyz"))
    assert metrics.mse(table, table[list("zxy")]) == 0


def test_a_constant_truth_gives_no_scale():
    with pytest.raises(ValueError, match="constant"):
        metrics.nrmse([1, 1], [1, 2])
