import numpy as np

from rcwidgets.reservoirs.activations import tanh


def test_tanh_is_within_a_few_units_in_the_last_place():
    rng = np.random.default_rng(0)
    x = np.r_[rng.uniform(-25, 25, 20_000), rng.normal(size=20_000), np.logspace(-300, 300, 601)]
    np.testing.assert_array_max_ulp([tanh(value) for value in x], np.tanh(x), maxulp=4)


def test_tanh_of_special_values():
    special = np.array([np.nan, np.inf, -np.inf, 0.0, 5e-324])
    np.testing.assert_array_equal([tanh(value) for value in special], np.tanh(special))
    assert np.signbit(tanh(-0.0))
