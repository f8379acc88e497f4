import numpy as np
import pytest

from rcwidgets import ESN, metrics


def test_one_linear_unit_matches_the_closed_form():
    unit = ESN(1, spectral_radius=0.8, leak_rate=1, input_scaling=1e-4, bias_scaling=0)
    expected = (1 - 0.8**2) * 0.8 ** (2 * np.arange(1, 11))
    np.testing.assert_allclose(metrics.memory_curve(unit, 10, 200_000), expected, atol=0.005)


def test_a_linear_network_uses_all_its_units():
    # The sum from delay 0 is the number of units, and the latest input takes one of them.
    linear = ESN(10, 0.8, leak_rate=1, input_scaling=1e-6, bias_scaling=0)
    assert metrics.memory_capacity(linear, 60, 40_000) == pytest.approx(9, abs=0.15)


def test_a_network_without_connections_remembers_nothing():
    assert metrics.memory_capacity(ESN(50, spectral_radius=0, leak_rate=1)) < 0.02
