import numpy as np
import pytest
from scipy.linalg import block_diag

from rcwidgets import TCRC, Forecaster, metrics, systems
from rcwidgets.reservoirs import activation, chebyshev_weights, logistic_weights

EXPANSIONS = [None, "random", "chebyshev", "logistic"]


def plain_features(window, expansion, form, name):
    layers = [0.3 * window + 0.2 if form == "extended" else window]
    for _ in range(2):
        layers.append(activation(name, layers[-1][:-1] * layers[-1][1:]))
    z = np.concatenate(layers if form == "extended" else layers[1:])
    if expansion:
        matrix = {
            "random": np.random.default_rng([0, 1]).uniform(-1, 1, (3 * len(z), len(z))),
            "chebyshev": chebyshev_weights(len(z), 3 * len(z)),
            "logistic": block_diag(*logistic_weights(len(z), 3).T).T,
        }[expansion]
        z = activation(name, 0.7 * matrix @ z)
    return np.r_[window, z] if form == "extended" else z


@pytest.mark.parametrize("n_channels", [1, 3])
@pytest.mark.parametrize("name", ["tanh", "sine_series"])
@pytest.mark.parametrize("form", ["literal", "extended"])
@pytest.mark.parametrize("expansion", EXPANSIONS)
def test_features_match_a_plain_implementation(expansion, form, name, n_channels):
    u = np.random.default_rng(1).normal(size=(9, n_channels))
    options = {"expansion_factor": 3, "input_scaling": 0.3, "input_offset": 0.2, "gain": 0.7}
    tcrc = TCRC(4, 2, expansion, name, form=form, **options)
    expected = plain_features(u[::-1][:5].ravel(), expansion, form, name)
    # A readout does not care about the order of its features.
    np.testing.assert_allclose(np.sort(tcrc.features(u)[-1]), np.sort(expected), atol=1e-13)
    assert tcrc.n_features(n_channels) == len(expected)


@pytest.mark.parametrize("expansion", EXPANSIONS)
def test_only_the_literal_form_loses_the_sign(wave, expansion):
    literal, extended = (TCRC(6, 2, expansion, form=form) for form in ("literal", "extended"))
    np.testing.assert_array_equal(literal.features(wave), literal.features(-wave))
    assert not np.allclose(extended.features(wave)[:, 7:], extended.features(-wave)[:, 7:])


@pytest.mark.parametrize("expansion", EXPANSIONS)
def test_the_seed_matters_only_to_the_random_expansion(wave, expansion):
    first, second = (TCRC(expansion=expansion, random_state=s).features(wave) for s in (0, None))
    assert np.array_equal(first, second) == (expansion != "random")


@pytest.mark.parametrize(
    ("tau", "limit"), [(5, 1e-12), (10, 1e-12), (15, 1e-12), (17, 1e-6), (20, 1e-5), (25, 1e-4)]
)
def test_the_default_forecasts_mackey_glass(tau, limit):
    x = systems.MackeyGlass(tau).simulate(5 * 2286, random_state=1)[:, 0]
    errors = [
        metrics.mse(w[2000:], Forecaster(TCRC()).fit(w[:2000]).forecast(w[:2000], 286))
        for w in ((x - x.mean()) / x.std()).reshape(5, -1)
    ]
    assert np.median(errors) <= limit


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"r": 4.01}, r"r must be a number in \(0, 4\]"),
        ({"amplitude": 1.5}, "amplitude"),
        ({"amplitude": 0}, "amplitude"),
        ({"stretch": 0.05}, "stretch=0.05 gives negative seeds"),
        ({"expansion": "chebyshev", "amplitude": 1.1}, "amplitude"),
        ({"expansion": "chebyshev", "k": 1e9}, "k must"),
        ({"expansion": "elm"}, "expansion must be one of"),
        ({"form": "paper"}, "form must be one of"),
        ({"n_delays": 3, "n_layers": 4}, "n_layers=4 is too many for n_delays=3"),
        ({"n_delays": 10**6}, "n_delays=1000000.*features"),
        ({"expansion_factor": 10**9}, "expansion_factor=1000000000.*features"),
    ],
)
def test_bad_settings_are_refused_by_name(wave, settings, message):
    with pytest.raises(ValueError, match=message):
        Forecaster(TCRC(**settings)).fit(wave)
