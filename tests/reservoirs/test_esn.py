import numpy as np
import pytest

from rcwidgets import ESN
from rcwidgets.reservoirs import Scaling


@pytest.mark.parametrize("degree", [3, 6, None])
def test_states_follow_the_equation(degree):
    esn = ESN(40, 0.9, leak_rate=0.3, input_scaling=0.7, bias_scaling=0.4, degree=degree)
    kernel = esn.build(Scaling.identity(2))
    inputs = np.random.default_rng(0).normal(size=(61, 2))
    state = start = np.linspace(-1, 1, 40)
    expected = []
    for u in inputs:
        total = kernel.recurrent.toarray() @ state + u @ kernel.input_weights + kernel.bias
        state = 0.7 * state + 0.3 * np.tanh(total)
        expected.append(state)
    np.testing.assert_allclose(esn.states(inputs, initial=start), expected, atol=1e-13)


def test_weights_fill_their_stated_ranges():
    kernel = ESN(2000, input_scaling=0.3, bias_scaling=2.0).build(Scaling.identity(1))
    for weights, limit in [(kernel.input_weights, 0.3), (kernel.bias, 2.0)]:
        assert np.abs(weights).max() <= limit
        assert (weights.min(), weights.max()) == pytest.approx((-limit, limit), rel=0.01)


def test_squared_features():
    kernel = ESN(3, squared=True).build(Scaling.identity(1))
    features = np.empty((1, kernel.n_features))
    kernel.observe(np.array([[1.0, -2.0, 3.0]]), features)
    assert features.tolist() == [[1, -2, 3, 1, 4, 9]]


def test_no_seed_draws_afresh():
    esn = ESN(10, random_state=None)
    assert not np.array_equal(esn.states([1.0]), esn.states([1.0]))


@pytest.mark.parametrize(
    ("name", "value", "allowed"),
    [
        ("leak_rate", 5, r"\(0, 1\]"),
        ("leak_rate", 0, r"\(0, 1\]"),
        ("spectral_radius", (0.5, 1), r"\[0, inf\)"),
        ("spectral_radius", np.nan, r"\[0, inf\)"),
        ("input_scaling", "big", "auto"),
        ("bias_scaling", -1, r"\[0, inf\)"),
        ("n_units", 10.5, "at least 1"),
        ("n_units", 10**6, "limit"),
        ("degree", 0, "at least 1"),
        ("squared", "no", "True or False"),
        ("random_state", np.random.default_rng(0), "integer"),
    ],
)
def test_a_bad_parameter_is_named_with_its_range(name, value, allowed):
    with pytest.raises((TypeError, ValueError), match=f"{name}.*{allowed}"):
        ESN(**{name: value}).states([0.0])
