from typing import NamedTuple

import numpy as np
import pytest

from rcwidgets import ESN, DivergenceWarning, Forecaster
from rcwidgets.reservoirs import Reservoir, kernel_method


def latest_sample(gain=1.0, compiled=True):
    """A user's own reservoir, whose only feature is ``gain`` times the last input."""

    def advance(self, states, inputs, out):
        for run in range(len(states)):
            out[run, 0] = gain * inputs[run, 0]

    def observe(self, states, out):
        for run in range(len(states)):
            out[run, 0] = states[run, 0]

    class Fields(NamedTuple):
        n_features: int = 1

    wrap = kernel_method if compiled else lambda method: method
    members = {"advance": wrap(advance), "observe": wrap(observe), "n_features": 1}
    members["initial_state"] = lambda self: np.zeros(1)
    kernel = type("Latest", (Fields,) if compiled else (), members)

    class Latest(Reservoir):
        def build(self, scaling):
            return kernel()

    return Latest()


@pytest.mark.parametrize("compiled", [True, False])
def test_a_users_reservoir_runs_in_the_same_loops(compiled):
    decay = 0.9 ** np.arange(40)
    model = Forecaster(latest_sample(compiled=compiled), ridge=0).fit(decay[:30])
    np.testing.assert_allclose(model.forecast(decay[:30], 10), decay[30:])


def test_redefining_a_kernel_takes_effect():
    assert [latest_sample(gain).states([1.0])[0, 0] for gain in (2.0, 3.0)] == [2, 3]


def test_divergence_names_its_step_and_spares_other_forecasts():
    model = Forecaster(latest_sample(), ridge=0).fit(2.0 ** np.arange(6))
    # The data spans 1 to 32, so the limit is 32 + 10·31. From 32, the fourth row (512) passes it.
    with pytest.warns(DivergenceWarning, match="diverged at step 3"):
        forecast = model.forecast([32.0], 6)
    np.testing.assert_allclose(forecast, [64, 128, 256, np.nan, np.nan, np.nan])
    with pytest.warns(DivergenceWarning, match="2 of 4 forecasts") as caught:
        forecasts = model.forecast([[1.0], [16.0], [32.0], [1.0]], 6)
    assert caught[0].message.steps == {1: 4, 2: 3}
    np.testing.assert_allclose(forecasts[0], 2.0 ** np.arange(1, 7))


def test_many_starts_equal_single_starts(lorenz):
    model = Forecaster(ESN(100), ridge=1e-9).fit(lorenz[:3000])
    histories = [lorenz[10 * k :][: 100 + k % 3] for k in range(300)]
    singly = [model.forecast(history, 1100) for history in histories]
    np.testing.assert_array_equal(model.forecast(histories, 1100), singly)
    states = model.synchronize(histories)
    assert isinstance(model.rollout(states, 5), list)
    np.testing.assert_array_equal(model.rollout(np.array(states), 1100), singly)
    np.testing.assert_array_equal(model.predict(histories)[7], model.predict(histories[7]))


def test_a_long_forecast_is_continuous_across_stretches(wave):
    forecast = Forecaster(ESN(50)).fit(wave).forecast(wave, 3000)
    np.testing.assert_allclose(forecast, np.sin(0.2 * np.arange(700, 3700)), atol=1e-3)


@pytest.mark.parametrize(
    ("state", "n_steps", "message"),
    [
        (np.zeros(9), 5, r"shape \(10,\)"),
        (np.full(10, np.nan), 5, "missing or infinite"),
        (np.zeros(10), 0, "n_steps must be"),
        (np.zeros(10), 10**11, "limit"),
    ],
)
def test_bad_rollouts_are_refused(wave, state, n_steps, message):
    with pytest.raises(ValueError, match=message):
        Forecaster(ESN(10)).fit(wave).rollout(state, n_steps)
