import numpy as np
import pandas as pd
import pytest

from rcwidgets import GRU, NGRC, Forecaster, metrics
from rcwidgets.baselines import bias_free_esn
from rcwidgets.readouts._keras import import_keras


@pytest.fixture(scope="module")
def gru(wave):
    return GRU(12, window=30, epochs=40).fit(wave[:600])


def test_the_compiled_gru_is_keras_s(gru, wave):
    keras, kernel = import_keras(), gru.kernel_
    layer = keras.layers.GRU(12)
    inputs = gru.scaling_.apply(wave[None, :50, None])
    layer.build(inputs.shape)
    layer.set_weights([kernel.input_weights, kernel.recurrent, kernel.biases])
    np.testing.assert_allclose(gru.synchronize(wave[:50]), np.array(layer(inputs))[0], atol=1e-5)


def test_the_gru_is_scored_like_any_forecaster(gru, wave):
    forecast = gru.forecast(pd.Series(wave[:600]), 30)
    assert forecast.index[0] == 600
    assert metrics.nrmse(wave[600:630], forecast) < 0.1
    assert forecast.iloc[0] == pytest.approx(gru.predict(wave[:600])[-1])


def test_a_series_shorter_than_the_gru_s_window_is_refused(wave):
    with pytest.raises(ValueError, match=r"50 sample.*window=80"):
        GRU().fit(wave[:50])


def test_the_bias_free_esn_is_odd(lorenz):
    z = lorenz[:1500, 2]
    model = bias_free_esn(50, 0.5, ridge=1e-4).fit(z)
    mirrored = model.forecast(2 * z.mean() - z, 10)
    np.testing.assert_allclose(2 * z.mean() - mirrored, model.forecast(z, 10), rtol=1e-7)


@pytest.mark.parametrize("ridge", [0, 1e-3, 10])
def test_no_intercept_matches_the_closed_form(lorenz, ridge):
    u = lorenz[:500]
    model = Forecaster(NGRC(0, degree=1), ridge, standardize=False, intercept=False).fit(u)
    expected = np.linalg.solve(u[:-1].T @ u[:-1] + ridge * np.eye(3), u[:-1].T @ u[1:])
    np.testing.assert_allclose(model.readout_.weights, expected.T, atol=1e-10)
    assert not model.readout_.intercept.any()
