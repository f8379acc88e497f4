import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.signal import lfilter

from rcwidgets import ESN, Forecaster, backtest, datasets
from rcwidgets.evaluation.simple_rivals import autoregression, repeating

QUICK = Forecaster(ESN(30))


def trend_and_season_with_gaps(seed):
    rng, t = np.random.default_rng(seed), np.arange(480)
    values = 100 + 0.2 * t + 10 * np.sin(np.pi * t / 6) + rng.normal(0, 3, len(t))
    values[rng.random(len(t)) < 0.03] = values[200:215] = np.nan
    return pd.Series(values, pd.date_range("1980-01-01", periods=len(t), freq="MS"), name="sales")


@pytest.mark.parametrize(
    "read", [datasets.el_nino, datasets.sunspots, lambda: trend_and_season_with_gaps(0)]
)
def test_defaults_beat_persistence_and_their_bands_cover(read):
    result = backtest(Forecaster(), read())
    assert result.scores["model"] < result.scores["persistence"]
    assert 0.8 <= result.coverage <= 0.97


def test_rivals_match_their_definitions():
    values = np.random.default_rng(0).normal(size=200)
    result = backtest(QUICK, values, 6, season=4, level=None)
    for name, back in {
        "persistence": [1, 2, 3, 4, 5, 6],
        "seasonal naive": [4] * 4 + [8] * 2,
    }.items():
        targets = result.origins[:, None] + np.arange(6)
        expected = np.sqrt(np.mean((values[targets] - values[targets - back]) ** 2, axis=0))
        np.testing.assert_allclose(result.errors_of()[name], expected)
        np.testing.assert_allclose(result.errors[name], expected / values.std())
    assert np.isnan(result.coverage)


def test_repeating_looks_past_gaps():
    history = np.c_[[1, 2, np.nan, 4, np.nan, np.nan]]
    assert repeating(history, 3, 4).ravel().tolist() == [4, 2, 4, 4]


def test_autoregression_finds_the_order_and_the_coefficients():
    values = lfilter([1], [1, -1.2, 0.5], np.random.default_rng(0).normal(size=5000))
    weights = autoregression(values).readout_.weights[0]
    np.testing.assert_allclose(weights[:2], [1.2, -0.5], atol=0.04)
    assert len(weights) <= 5


def test_nothing_from_an_origin_on_reaches_its_forecast_or_its_band():
    series = trend_and_season_with_gaps(1)
    spoiled = series.where(np.arange(len(series)) < 400, -series)
    first, second = (backtest(QUICK, each) for each in (series, spoiled))
    early = first.origins <= 400
    assert early.sum() > 100
    np.testing.assert_array_equal(first.half_widths[early], second.half_widths[early])
    for name, forecasts in first.forecasts.items():
        np.testing.assert_array_equal(forecasts[early], second.forecasts[name][early])


def test_the_model_s_forecasts_are_those_of_a_plain_fit():
    series = trend_and_season_with_gaps(2)
    result = backtest(QUICK, series, n_refits=1, n_origins=500, level=None)
    model = Forecaster(ESN(30)).fit(series[: result.origins[0]])
    expected = model.forecast(series[: result.origins[50]], 12)
    np.testing.assert_allclose(result.forecasts["model"][50, :, 0], expected, rtol=1e-9)


def test_two_jobs_give_the_same_errors():
    series = trend_and_season_with_gaps(3)
    serial, parallel = (backtest(QUICK, series, n_refits=2, n_jobs=n).errors for n in (None, 2))
    pd.testing.assert_frame_equal(serial, parallel)


def test_bands_on_a_random_walk_grow_as_the_root_of_the_horizon():
    walk = pd.Series(np.random.default_rng(0).normal(0, 2, 6000).cumsum(), name="x")
    bands = Forecaster(ESN(30)).fit(walk).bands(walk, 16)
    exact = 1.645 * 2 * np.sqrt(np.arange(1, 17))
    np.testing.assert_allclose(bands.upper - bands.forecast, exact, rtol=0.25)
    np.testing.assert_allclose(bands.forecast - bands.lower, bands.upper - bands.forecast)
    assert (bands.lower.index[0], bands.lower.name) == (6000, "x")


def test_the_plot_keeps_a_column_s_name_as_text():
    series = trend_and_season_with_gaps(0).rename(r"$\bad$ <b>")
    axes = backtest(QUICK, series, level=None).plot(axes=Figure().subplots())
    axes.figure.draw_without_rendering()
    assert len(axes.lines) == 4
    assert series.name in axes.get_ylabel()


@pytest.mark.parametrize("gap", [np.s_[:200], np.s_[140:250], np.s_[-100:]])
def test_a_long_gap_anywhere_is_stepped_over(gap):
    series = trend_and_season_with_gaps(4)
    series.iloc[gap] = np.nan
    result = backtest(QUICK, 1e200 * series)
    assert 0 < result.scores["model"] < result.scores["persistence"]
    assert result.coverage > 0.7


def test_too_little_data_is_explained(wave):
    with pytest.raises(ValueError, match="horizon=30"):
        backtest(QUICK, wave[:40], 30)
    with pytest.raises(ValueError, match=r"needs 808 samples.*has 700"):
        Forecaster(ESN(30)).fit(wave).bands(wave, 400)


def test_bands_follow_swings_that_grow_with_the_level():
    t, noises = np.arange(240), np.random.default_rng(1).normal(0, 0.04, (3, 240))
    group = np.exp(0.01 * t + 0.2 * np.sin(2 * np.pi * t / 12) + noises)
    assert 0.8 <= np.mean([backtest(QUICK, series).coverage for series in group]) <= 0.97
