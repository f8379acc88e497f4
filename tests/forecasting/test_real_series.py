"""Gaps, trends and seasons."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal
from sklearn.linear_model import Ridge

from rcwidgets import ESN, NGRC, Forecaster, Hybrid, ShortHistoryWarning, StartingMap, systems, tune
from rcwidgets.forecasting import traits
from rcwidgets.forecasting.differencing import Differencing
from rcwidgets.forecasting.rolling import spread
from rcwidgets.readouts.ridge import Factorization


def seasonal(n=400, period=12, seed=0, noise=0.3):
    t = np.arange(n)
    return (
        0.02 * t + np.sin(2 * np.pi * t / period) + np.random.default_rng(seed).normal(0, noise, n)
    )


def with_gaps(values, *gaps):
    values = np.array(values)
    for gap in gaps:
        values[gap] = np.nan
    return values


def test_gaps_split_training_exactly_as_a_list_of_segments_does(lorenz):
    gappy = with_gaps(lorenz[:3000], np.s_[1000:1010], np.s_[2000, 1])
    pieces = [lorenz[:1000], lorenz[1010:2000], lorenz[2001:3000]]
    first, second = (Forecaster(ESN(50)).fit(data) for data in (gappy, pieces))
    np.testing.assert_array_equal(first.readout_.weights, second.readout_.weights)


def test_a_gap_in_a_history_is_crossed_by_the_model_s_own_forecast(wave):
    model = Forecaster(ESN(50)).fit(wave)
    gappy = with_gaps(wave[:600], np.s_[:3], np.s_[590:597])
    filled = np.r_[wave[3:590], model.forecast(wave[3:590], 7), wave[597:600]]
    np.testing.assert_allclose(model.forecast(gappy, 9), model.forecast(filled, 9), atol=1e-9)
    np.testing.assert_allclose(model.predict(gappy)[100:], model.predict(filled)[97:], atol=1e-6)
    assert np.isnan(model.predict(gappy)[:3]).all()
    assert np.isnan(gappy[590])


def test_a_forecast_follows_the_last_row_even_if_that_is_a_gap(wave):
    model = Forecaster(ESN(50)).fit(wave)
    series = pd.Series(with_gaps(wave, np.s_[-2:]), pd.date_range(end="2020-12-31", periods=700))
    forecast = model.forecast(series, 3)
    assert forecast.index[0] == pd.Timestamp("2021-01-01")
    np.testing.assert_allclose(forecast, model.forecast(wave[:-2], 5)[2:], atol=1e-9)
    with pytest.warns(ShortHistoryWarning, match="long gap"):
        model.forecast(with_gaps(wave, np.s_[400:-2]), 3)


def test_a_gap_before_the_reservoir_has_settled_does_not_spoil_the_rest(lorenz):
    model = Forecaster(ESN(100), ridge=0).fit(lorenz[:2000])
    gappy = with_gaps(lorenz[:500], np.s_[1:30])
    np.testing.assert_allclose(model.forecast(gappy, 5), lorenz[500:505], atol=1e-2)


@pytest.mark.parametrize(
    ("series", "message"),
    [
        (pd.DataFrame({"a": np.arange(50.0), "b": np.nan}), "Column 'b'.*no values"),
        (with_gaps(np.arange(50.0), np.s_[::2]), "complete rows running"),
        (with_gaps(np.arange(90.0), np.s_[::3]), "trends.*three complete rows"),
        (np.r_[np.arange(50.0), np.inf, np.nan], "infinite value in row 50"),
    ],
)
def test_hopeless_series_are_explained(series, message):
    with pytest.raises(ValueError, match=message):
        Forecaster().fit(series)


def test_the_tools_that_build_on_a_model_take_gaps(wave):
    gappy = with_gaps(wave, np.s_[300:305], 650)
    model = tune(Forecaster(ESN(30)), gappy, 10, 2, progress=False)
    assert model.trials_["loss"].notna().all()
    start = StartingMap(3).fit(gappy, model)
    np.testing.assert_allclose(start.forecast(wave[10:13], 5), wave[13:18], atol=1e-2)


def test_differences_match_their_definition():
    values = np.c_[seasonal(60, 5), np.random.default_rng(1).normal(size=60).cumsum()]
    differencing = Differencing.fitted(5, 3, [values])
    drift = (values[5:] - values[:-5]).mean(axis=0) / 5

    def departure(t):
        return values[t] - np.mean([values[t - k] + k * drift for k in (5, 10, 15) if k <= t], 0)

    expected = [departure(t) - differencing.carry * departure(t - 1) for t in range(6, 60)]
    np.testing.assert_allclose(differencing.differences(values), expected, atol=1e-12)


@pytest.mark.parametrize("readout", [None, Ridge(1e-3)])
def test_lag_one_is_a_model_of_the_changes_summed_up(readout):
    values = seasonal()
    options = {"reservoir": ESN(30), "ridge": 1e-3, "readout": readout}
    changes = Forecaster(**options, difference=0).fit(np.diff(values)).forecast(np.diff(values), 20)
    forecast = Forecaster(**options, difference=1).fit(values).forecast(values, 20)
    np.testing.assert_allclose(forecast, values[-1] + changes.cumsum(), atol=1e-8)


def test_the_kernel_hears_the_differences_that_it_was_trained_on():
    values = np.c_[seasonal(), seasonal(seed=1).cumsum()]
    model = Forecaster(ESN(30), 1e-3, difference=(12, 4)).fit(values)
    # A fitted intercept leaves the training errors a mean of zero.
    errors = (model.predict(values)[:-1] - values[1:])[model.washout_ - 36 :]
    np.testing.assert_allclose(errors.mean(axis=0), 0, atol=1e-6)
    state = model.synchronize(values[7:], model.synchronize(values[:7]))
    np.testing.assert_array_equal(model.rollout(state, 30), model.forecast(values, 30))


@pytest.mark.parametrize("n", [12, 30, 1000])
@pytest.mark.parametrize("model", [Forecaster(), Forecaster(ESN(50), 1e-6), Forecaster(NGRC())])
def test_a_straight_line_goes_on_far_past_its_range(model, n):
    line = 5 + 0.1 * np.arange(30 * n)
    np.testing.assert_allclose(model.fit(line[:n]).forecast(line[:n], 29 * n), line[n:], rtol=1e-6)


@pytest.mark.parametrize(("n", "period"), [(48, 12), (100, 7), (600, 24), (1000, 52)])
@pytest.mark.parametrize("seed", range(3))
def test_defaults_follow_a_noisy_trend_and_season(n, period, seed):
    values, truth = seasonal(n + period, period, seed), seasonal(n + period, period, noise=0)[n:]
    forecast = Forecaster().fit(values[:n]).forecast(values[:n], period)
    assert np.sqrt(np.mean((forecast - truth) ** 2)) < 0.4  # the season alone has 0.71


def test_clean_growth_is_differenced():
    assert Forecaster().fit(np.exp(np.arange(240) / 50)).difference_ == (1, 1)


def test_a_rise_in_the_sampled_rows_alone_is_no_trend():
    wave = np.sin(0.3 * np.arange(10_000))[:, None]
    rise = np.linspace(0, 1, len(wave))[:, None]
    assert traits.wandering([wave + rise]) == 1
    sampled = spread(len(wave), 512)
    wave[sampled] = 0.001 * rise[sampled]
    assert traits.wandering([wave]) < 0.01


def test_chaos_is_left_as_it_is(lorenz):
    model = Forecaster(ESN(50)).fit(lorenz[:3000])
    assert model.difference_ == (0, 0)
    assert model.reservoir_.get_params() == ESN(50).get_params()


@pytest.mark.parametrize("system", [systems.Lorenz(), systems.MackeyGlass()], ids=repr)
def test_chaos_under_measurement_noise_is_left_as_it_is(system):
    clean = system.simulate(2000)
    seen = np.random.default_rng(0).normal(clean, 0.02 * clean.std(axis=0))
    plain = Forecaster(ESN(leak_rate=0.5), difference=0).fit(seen)
    np.testing.assert_array_equal(Forecaster().fit(seen).readout_.weights, plain.readout_.weights)


def test_given_settings_are_kept_on_noisy_data():
    model = Forecaster(ESN(30, leak_rate=0.7), difference=3).fit(seasonal())
    assert (model.reservoir_.leak_rate, model.difference_) == (0.7, (3, 1))
    with pytest.raises(ValueError, match="difference=0"):
        Forecaster(Hybrid(ESN(), abs), difference=1).fit(seasonal())


def test_seasons_are_found_and_not_imagined():
    found = [traits.seasons(traits.standardized(np.c_[seasonal(600, m)]))[0] for m in (7, 24)]
    noise = np.random.default_rng(0).normal(size=(20, 400, 1))
    assert found == [7, 24]
    assert sum(bool(traits.seasons(traits.standardized(each))) for each in noise) <= 2


def test_surprise_is_the_gaussian_evidence():
    rng = np.random.default_rng(0)
    features, targets = rng.normal(size=(30, 4)), rng.normal(size=(30, 1))
    surprise = Factorization(intercept=False).add([(features, targets)]).surprise([0.5])[0, 0]
    shape = np.eye(30) + features @ features.T / 0.5
    variance = targets[:, 0] @ np.linalg.solve(shape, targets[:, 0]) / 30
    density = multivariate_normal(cov=variance * shape).logpdf(targets[:, 0])
    assert surprise == pytest.approx(-2 * density / 30 - 1 - np.log(2 * np.pi))
