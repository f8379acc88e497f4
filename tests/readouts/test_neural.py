import json
import os
import subprocess
import sys

import numpy as np
import pytest

from rcwidgets import ESN, Forecaster, NeuralNetwork
from rcwidgets.readouts._keras import import_keras
from rcwidgets.readouts.neural import NetworkReadout

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")
X = np.random.default_rng(0).normal(50, [1, 10, 100], (400, 3))
Y = np.c_[1000 + X[:, 0], np.sin(X[:, 1] / 10)]


@pytest.mark.parametrize("activation", ["tanh", "relu"])
def test_compiled_layers_agree_with_keras(activation):
    keras = import_keras()
    layers = [keras.layers.Dense(n, activation, bias_initializer="ones") for n in (7, 5)]
    network = keras.Sequential([keras.Input((3,)), *layers, keras.layers.Dense(2)])
    parts = [np.asarray(part, float) for part in network.get_weights()]
    readout = NetworkReadout(tuple(parts[::2]), tuple(parts[1::2]), activation == "relu")
    for rows in (X[:1] / 100, X / 100):
        out = np.empty((len(rows), 2))
        readout.read(rows, out)
        np.testing.assert_allclose(out, network.predict(rows, verbose=0), atol=1e-4)


def test_learns_in_the_users_units_and_repeats_exactly():
    first, second = (NeuralNetwork([16], epochs=100, learning_rate=0.02).fit(X, Y) for _ in "ab")
    assert first.score(X, Y) > 0.95
    np.testing.assert_array_equal(first.predict(X), second.predict(X))


def test_a_neural_forecaster_runs_in_the_compiled_loop(wave):
    readout = NeuralNetwork([16], epochs=150, learning_rate=0.01)
    model = Forecaster(ESN(30), readout=readout).fit(wave[:600])
    assert isinstance(model.readout_, NetworkReadout)
    forecast = model.forecast(wave[:600], 10)
    np.testing.assert_allclose(forecast, wave[600:610], atol=0.1)
    assert forecast[0] == pytest.approx(model.predict(wave[:600])[-1])


@pytest.mark.parametrize(("name", "value"), [("hidden", 5), ("activation", "sin"), ("epochs", 0)])
def test_bad_parameters_are_named(name, value):
    with pytest.raises((TypeError, ValueError), match=f"{name} must be"):
        NeuralNetwork(**{name: value}).fit(X, Y)


def test_a_configured_backend_that_is_missing_gives_way_to_jax(tmp_path):
    (tmp_path / "keras.json").write_text(json.dumps({"backend": "not_installed"}))
    environment = {k: v for k, v in os.environ.items() if k != "KERAS_BACKEND"}
    code = "from rcwidgets.readouts._keras import *; print(import_keras().backend.backend())"
    environment["KERAS_HOME"] = str(tmp_path)
    assert subprocess.check_output([sys.executable, "-c", code], env=environment).strip() == b"jax"
