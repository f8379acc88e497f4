import tracemalloc

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from rcwidgets import ESN, Forecaster, metrics
from rcwidgets.forecasting.listening import Listener, Noise
from rcwidgets.reservoirs import Scaling


@pytest.mark.parametrize("degree", [6, None])
@pytest.mark.parametrize("lengths", [[3000], [50] * 150, [400, 90, 1500, 90, 22]])
def test_fit_and_forecast_match_a_plain_implementation(lorenz, lengths, degree):
    trajectories = [lorenz[100 * k :][:length] for k, length in enumerate(lengths)]
    esn = ESN(30, degree=degree)
    model = Forecaster(esn, ridge=1e-3, washout=20).fit(trajectories)

    pooled = np.vstack(trajectories)
    mean, std = pooled.mean(axis=0), pooled.std(axis=0)
    scaled = [(trajectory - mean) / std for trajectory in trajectories]
    states = np.vstack([esn.states(u)[20:-1] for u in scaled])
    regression = Ridge(1e-3).fit(states, np.vstack([u[21:] for u in scaled]))
    state, expected = esn.states((lorenz[:200] - mean) / std)[-1], []
    for _ in range(15):
        expected.append(regression.predict([state])[0])
        state = esn.states(expected[-1][None], initial=state)[0]
    np.testing.assert_allclose(model.forecast(lorenz[:200], 15), expected * std + mean, atol=1e-6)


def test_without_standardizing_the_reservoir_sees_raw_values(lorenz):
    model = Forecaster(ESN(20, input_scaling=0.02), standardize=False).fit(lorenz[:500])
    np.testing.assert_array_equal(
        model.synchronize(lorenz[:50]), model.reservoir.states(lorenz[:50])[-1]
    )


@pytest.mark.parametrize("lengths", [[2000], [120] * 12, [900, 300, 60]])
def test_auto_picks_the_lowest_loss_and_refits_on_everything(lorenz, lengths):
    noisy = np.random.default_rng(0).normal(lorenz, 0.1)
    data = [noisy[1000 * k :][:length] for k, length in enumerate(lengths)]
    auto = Forecaster(ESN(40), washout=30, noise=0.01).fit(data)
    assert auto.validation_[auto.ridge_] == auto.validation_.min()
    fixed = Forecaster(ESN(40), auto.ridge_, washout=30, noise=0.01).fit(data)
    np.testing.assert_allclose(
        auto.predict(noisy[:200])[50:], fixed.predict(noisy[:200])[50:], atol=1e-5
    )


def test_auto_penalizes_noisy_data_more(lorenz):
    noisy = np.random.default_rng(0).normal(lorenz[:1000], 0.5)
    assert Forecaster().fit(noisy).ridge_ > 1e6 * Forecaster().fit(lorenz[:1000]).ridge_


@pytest.mark.parametrize("frequency", [0.05, 0.2, 0.7])
@pytest.mark.parametrize("n_samples", [300, 700])
def test_auto_keeps_a_periodic_forecast_going(frequency, n_samples):
    sine = np.sin(frequency * np.arange(n_samples + 2000))
    models = (Forecaster(ESN(random_state=seed)).fit(sine[:n_samples]) for seed in range(10))
    forecasts = [model.forecast(sine[:n_samples], 2000) for model in models]
    assert np.abs(forecasts).max() < 1.5
    # An instability that stays within the data's range can still slip through.
    assert np.sum(metrics.nrmse([sine[n_samples:]] * 10, forecasts) < 0.1) >= 9


def test_auto_washout_is_the_time_to_forget(lorenz):
    # With no recurrence a gap shrinks by exactly 1 - leak_rate at each step.
    model = Forecaster(ESN(10, spectral_radius=0, leak_rate=0.1), ridge=1).fit(lorenz)
    assert model.washout_ == pytest.approx(np.log(1e-13) / np.log(0.9), abs=1.5)
    assert model.min_history_ == np.ceil(np.log(1e-3) / np.log(0.9))
    assert model.fit(lorenz[:200]).washout_ == 50


def test_noise_has_the_stated_size_and_spares_the_targets():
    esn = ESN(1, spectral_radius=0, leak_rate=1, input_scaling=1, bias_scaling=0)
    kernel = esn.build(Scaling.identity(1))
    noise = Noise(np.array([0.01]), seed=0)
    listener = Listener(kernel, Scaling.identity(1), [np.zeros((9001, 1))], noise=noise)
    features, targets = map(np.concatenate, zip(*listener.pairs([9000]), strict=True))
    assert np.std(np.arctanh(features) / kernel.input_weights) == pytest.approx(0.01, rel=0.03)
    assert not targets.any()


@pytest.mark.parametrize("ridge", [1e-3, 0.0, "auto"])
def test_memory_does_not_grow_with_the_series(ridge):
    def peak(n_steps):
        series = np.sin(0.1 * np.arange(n_steps))
        tracemalloc.start()
        Forecaster(ESN(50), ridge, noise=1e-3).fit(series)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    peak(1000)  # compiles
    assert peak(300_000) < 1.1 * peak(30_000)


@pytest.mark.parametrize(
    ("model", "lyapunov_times"),
    [(Forecaster(), 11), (Forecaster(ESN(500, 0.03, 1.0, 0.2, 1.5, squared=True), ridge=0), 25)],
)
def test_lorenz_valid_time(lorenz, model, lyapunov_times):
    starts = range(10_500, 17_500, 350)
    forecasts = model.fit(lorenz[:10_000]).forecast([lorenz[t - 500 : t] for t in starts], 2500)
    truths = [lorenz[t : t + 2500] for t in starts]
    times = metrics.valid_time(truths, forecasts, dt=0.02 * 0.906, reference=lorenz)
    assert np.median(times) >= lyapunov_times


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ridge", -1),
        ("ridge", "best"),
        ("washout", 2.5),
        ("noise", (0, 1)),
        ("standardize", "yes"),
        ("reservoir", ESN),
        ("readout", "linear"),
    ],
)
def test_a_bad_parameter_is_named(wave, name, value):
    with pytest.raises((TypeError, ValueError), match=f"{name} must be"):
        Forecaster(**{name: value}).fit(wave)
