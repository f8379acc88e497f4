"""Mistakes that forecasting libraries commonly make, each tried on every kind of model."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge

from rcwidgets import ESN, NGRC, TCRC, Forecaster, Hybrid, ShortHistoryWarning, metrics

MODELS = {
    "default": Forecaster(),
    "fixed penalty": Forecaster(ESN(60), ridge=1e-8),
    "dense, squared, noisy": Forecaster(ESN(40, degree=None, squared=True), noise=1e-5),
    "regressor": Forecaster(ESN(60), readout=Ridge(1e-8)),
    "hybrid": Forecaster(Hybrid(ESN(60), lambda u: u, "full"), 1e-8),
    "NG-RC": Forecaster(NGRC()),
    "TCRC": Forecaster(TCRC(8)),
    "dense TCRC": Forecaster(TCRC(6, expansion="chebyshev", expansion_factor=2), 1e-8),
}


@pytest.fixture(params=MODELS)
def model(request):
    return clone(MODELS[request.param])


def test_the_held_out_truth_does_not_reach_the_forecast(model, wave):
    spoiled = wave.copy()
    spoiled[600:] = 9
    first, second = (model.fit(x[:600]).forecast(x[:600], 50) for x in (wave, spoiled))
    np.testing.assert_array_equal(first, second)


def test_row_zero_is_the_next_sample(model, wave):
    forecast = model.fit(wave[:600]).forecast(wave[:600], 20)
    np.testing.assert_allclose(forecast, wave[600:620], atol=1e-3)
    assert forecast[0] == pytest.approx(model.predict(wave[:600])[-1], abs=1e-12)
    np.testing.assert_allclose(model.predict(wave)[100:-1], wave[101:], atol=1e-3)


def test_a_short_forecast_is_a_prefix_of_a_long_one(model, wave):
    model.fit(wave)
    np.testing.assert_array_equal(model.forecast(wave, 30), model.forecast(wave, 31)[:30])


def test_no_state_leaks_between_calls(model, wave):
    state = model.fit(wave).synchronize(wave)
    first = model.rollout(state, 40)
    model.predict(-wave)
    np.testing.assert_array_equal(model.rollout(state, 40), first)
    np.testing.assert_array_equal(model.forecast(wave, 40), first)


def test_a_run_in_chunks_equals_the_whole_run(model, wave):
    state = model.fit(wave).synchronize(wave[697:], state=model.synchronize(wave[:697]))
    np.testing.assert_array_equal(state, model.synchronize(wave))
    continued = model.predict(wave[600:], state=model.synchronize(wave[:600]))
    np.testing.assert_allclose(continued, model.predict(wave)[600:], atol=1e-12)
    first = model.rollout(state, 7)
    rest = model.rollout(model.synchronize(first, state=state), 8)
    np.testing.assert_allclose(np.r_[first, rest], model.rollout(state, 15), atol=1e-9)


def test_one_seed_gives_one_result(model, lorenz):
    first, second = (clone(model).fit(lorenz[:1500]).predict(lorenz[:300]) for _ in range(2))
    np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize(
    "change", [{"reservoir__random_state": 1}, {"reservoir__spectral_radius": 0.2}, {"noise": 0.1}]
)
def test_a_changed_parameter_takes_effect_on_refit(model, wave, change):
    if isinstance(model.reservoir, (NGRC, TCRC)) and "noise" not in change:
        change = {"reservoir__n_delays": 3}
    if isinstance(model.reservoir, Hybrid) and "noise" not in change:
        change = {f"reservoir__{name}": value for name, value in change.items()}
    before = model.fit(wave).predict(wave)
    assert not np.allclose(model.set_params(**change).fit(wave).predict(wave), before, atol=1e-6)


def test_a_misspelt_argument_raises():
    with pytest.raises(TypeError, match="leakrate"):
        ESN(leakrate=0.5)
    with pytest.raises(ValueError, match="n_unit"):
        Forecaster().set_params(reservoir__n_unit=5)


@pytest.mark.parametrize(("factor", "offset"), [(1000, 5000), (1e-200, 0), (1e200, 0)])
def test_units_do_not_matter(model, wave, factor, offset):
    raw = factor * wave + offset
    rescaled = (model.fit(raw).forecast(raw, 30) - offset) / factor
    np.testing.assert_allclose(rescaled, model.fit(wave).forecast(wave, 30), atol=1e-6)


@pytest.mark.parametrize("form", [np.array, list, pd.Series, pd.DataFrame, np.float32])
def test_integers_work_in_every_form(model, form):
    counts = np.arange(400) % 5
    forecast = model.fit(form(counts)).forecast(form(counts), 5)
    np.testing.assert_allclose(np.ravel(forecast), np.arange(5), atol=1e-3)
    assert np.ndim(forecast) == np.ndim(form(counts))


def test_a_constant_channel_is_forecast_as_that_constant(model, wave):
    series = np.c_[wave, np.full(len(wave), 0.1)]
    assert set(model.fit(series).forecast(series, 20)[:, 1]) == {0.1}
    assert set(model.fit(series[:, 1]).forecast(series[:, 1], 20)) == {0.1}


def test_a_transposed_array_says_that_time_comes_first(model, lorenz):
    with pytest.raises(ValueError, match="Time comes first"):
        model.fit(lorenz.T)
    with pytest.raises(ValueError, match="Time comes first"):
        model.fit(lorenz[:600]).forecast(lorenz[:200].T, 5)


def test_a_washout_longer_than_the_data_gives_both_lengths(model, wave):
    with pytest.raises(ValueError, match=r"700 sample.*washout of 900"):
        model.set_params(washout=900).fit(wave)


@pytest.mark.parametrize("n_units", [1, 2, 5])
@pytest.mark.parametrize("degree", [1, 2, 6])
def test_a_tiny_sparse_reservoir_stays_finite(wave, n_units, degree):
    model = Forecaster(ESN(n_units, degree=degree)).fit(wave)
    assert np.isfinite(model.readout_.weights).all()
    assert np.isfinite(model.forecast(wave, 50)).all()


@pytest.mark.parametrize("seed", range(3))
def test_no_spike_when_units_equal_samples(lorenz, seed):
    noisy = np.random.default_rng(seed).normal(lorenz[:3000], 0.4)
    errors = []
    # After the washout, about 340 pairs are fitted for validation and 425 in the end.
    for n_units in (100, 250, 330, 350, 420, 440, 600):
        model = Forecaster(ESN(n_units, random_state=seed)).fit(noisy[:500])
        errors.append(metrics.nrmse(lorenz[1101:3000], model.predict(noisy[1000:])[100:-1]))
    assert max(errors) < 2 * errors[0]


def test_a_forecast_past_the_data_has_future_dates(model, wave):
    series = pd.Series(wave, pd.date_range(end="2020-12-31", periods=len(wave)), name="level")
    forecast = model.fit(series).forecast(series, 30)
    assert list(forecast.index) == list(pd.date_range("2021-01-01", "2021-01-30"))
    assert forecast.name == "level"


def test_an_unfitted_model_says_so(model, wave):
    with pytest.raises(NotFittedError):
        model.forecast(wave, 5)


def test_a_failed_fit_keeps_the_previous_model(model, wave):
    before = model.fit(wave).forecast(wave, 5)
    with pytest.raises(ValueError, match="washout"):
        model.set_params(washout=5000).fit(3 * wave)
    np.testing.assert_array_equal(model.forecast(wave, 5), before)


def test_a_history_too_short_to_forget_the_start_is_flagged(model, wave):
    length = min(3, model.fit(wave).min_history_ - 1)
    with pytest.warns(ShortHistoryWarning, match=f"history of {length} sample"):
        model.forecast(wave[:length], 1)
