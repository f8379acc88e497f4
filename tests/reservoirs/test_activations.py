import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import expit

from rcwidgets.reservoirs import ESN, Scaling
from rcwidgets.reservoirs.activations import ACTIVATIONS, activation, tanh


def test_tanh_is_within_a_few_units_in_the_last_place():
    rng = np.random.default_rng(0)
    x = np.r_[rng.uniform(-25, 25, 20_000), rng.normal(size=20_000), np.logspace(-300, 300, 601)]
    np.testing.assert_array_max_ulp([tanh(value) for value in x], np.tanh(x), maxulp=4)


def test_tanh_of_special_values():
    special = np.array([np.nan, np.inf, -np.inf, 0.0, 5e-324])
    np.testing.assert_array_equal([tanh(value) for value in special], np.tanh(special))
    assert np.signbit(tanh(-0.0))


def lobachevsky_by_quadrature(x):
    return -quad(lambda t: np.log(abs(2 * np.sin(t))), 0, x, epsabs=1e-13)[0]


REFERENCES = {
    "tanh": np.tanh,
    "sin": np.sin,
    "sigmoid": expit,
    "sine_series": lambda x: sum(np.sin(4 * i * x) / 2**i for i in range(9)) / 2,
}


@pytest.mark.parametrize("name", REFERENCES)
def test_activations_match_their_definitions(name):
    x = np.r_[np.random.default_rng(0).normal(0, 20, 5000), 0, 1e-300, -1e-9, 800, -800]
    np.testing.assert_allclose(activation(name, x), REFERENCES[name](x), rtol=0, atol=1e-13)


def test_sine_is_accurate_far_from_zero():
    x = np.random.default_rng(0).uniform(-1e8, 1e8, 5000)
    np.testing.assert_allclose(activation("sin", x), np.sin(x), rtol=0, atol=1e-15)


def test_lobachevsky_is_the_integral_odd_and_periodic():
    x = np.array([0, 1e-9, 0.1, np.pi / 6, 1, np.pi / 2, 2, 3])
    expected = np.array([0, *map(lobachevsky_by_quadrature, x[1:])])
    np.testing.assert_allclose(activation("lobachevsky", x), expected, atol=1e-11)
    np.testing.assert_allclose(activation("lobachevsky", 5 * np.pi - x), -expected, atol=1e-11)
    catalan = 0.915965594177219015
    assert activation("lobachevsky", np.pi / 4) == pytest.approx(catalan / 2, abs=1e-15)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_activations_stay_bounded_and_pass_nan_on(name):
    assert np.abs(activation(name, np.logspace(0, 300, 301))).max() <= 1 + 1e-15
    assert np.isnan(activation(name, np.nan))


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_an_esn_uses_its_activation(name):
    esn = ESN(20, leak_rate=1.0, activation=name)
    kernel = esn.build(Scaling.identity(1))
    expected = activation(name, 0.7 * kernel.input_weights[0] + kernel.bias)
    np.testing.assert_allclose(esn.states([0.7])[0], expected, atol=1e-14)


def test_an_unknown_activation_lists_the_known_ones():
    with pytest.raises(ValueError, match=r"activation must be one of 'tanh'.*got 'relu'"):
        ESN(activation="relu").states([0.0])
