import numpy as np
import pandas as pd
import pytest

from rcwidgets import ESN, Forecaster, StateRecovery, metrics


@pytest.mark.parametrize(
    ("options", "low", "high"),
    [
        ({"bias_scaling": 0}, 0.9, 1.2),
        ({}, 0, 0.02),
        ({"bias_scaling": 0, "squared": True}, 0, 0.02),
    ],
)
def test_z_is_recovered_only_once_the_symmetry_is_broken(lorenz, options, low, high):
    x, esn = lorenz[:, 0], ESN(200, 0.8, 0.5, 0.0895, degree=None, **options)
    model = Forecaster(esn, 1e-8, standardize=False).fit(x[:5000])
    z = StateRecovery().fit(x[:5000], lorenz[:5000], model).predict(x[5000:])[200:, 2]
    assert low <= metrics.nrmse(lorenz[5200:, 2], z) <= high


def test_the_hidden_state_is_forecast_with_its_dates_and_names():
    angle = 0.2 * np.arange(700)
    full = pd.DataFrame({"sin": np.sin(angle), "cos": 50 * np.cos(angle)})
    full.index = pd.date_range("2000-01-01", periods=700)
    seen = full["sin"][:600]
    model = Forecaster(ESN(60)).fit(seen)
    recovery = StateRecovery().fit(seen, full[:600], model)
    forecast = recovery.forecast(seen, 20)
    pd.testing.assert_frame_equal(forecast, full[600:620], atol=1e-3)
    pd.testing.assert_frame_equal(recovery.predict(seen)[100:], full[100:600], atol=1e-3)
    np.testing.assert_array_equal(recovery.rollout(model.synchronize(seen), 20), forecast)
    model.set_params(reservoir__random_state=5).fit(seen)
    pd.testing.assert_frame_equal(recovery.forecast(seen, 20), forecast)


def test_mismatched_rows_are_refused(wave):
    series = pd.Series(wave)
    with pytest.raises(ValueError, match="same index"):
        StateRecovery().fit(series[:-5], series[5:], Forecaster(ESN(10)).fit(wave))
    with pytest.raises(ValueError, match=r"\[700\].*\[699\]"):
        StateRecovery().fit(wave, wave[1:], Forecaster(ESN(10)).fit(wave))
