import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import PolynomialFeatures

from rcwidgets import NGRC, Forecaster, ShortHistoryWarning


@given(st.integers(0, 3), st.integers(1, 3), st.integers(1, 4), st.integers(1, 3))
def test_features_are_the_monomials_of_the_taps(n_delays, stride, degree, n_channels):
    u = np.random.default_rng(0).normal(size=(12, n_channels))
    taps = u[::-stride][: n_delays + 1].reshape(1, -1)
    expected = PolynomialFeatures(degree, include_bias=False).fit_transform(taps)[0]
    ngrc = NGRC(n_delays, stride, degree)
    np.testing.assert_allclose(ngrc.features(u)[-1], expected)
    assert ngrc.n_features(n_channels) == len(expected)


def test_it_recovers_the_henon_map_exactly():
    x = [0.1, 0.1]
    for _ in range(300):
        x.append(1 - 1.4 * x[-1] ** 2 + 0.3 * x[-2])
    model = Forecaster(NGRC(1, degree=2), ridge=0, standardize=False).fit(x)
    np.testing.assert_allclose(model.readout_.weights[0], [0, 0.3, -1.4, 0, 0], atol=1e-12)
    assert model.readout_.intercept[0] == pytest.approx(1)


def test_the_washout_is_the_window_even_on_a_short_series(wave):
    model = Forecaster(NGRC(2, 20, 1)).fit(wave[:70])
    assert (model.washout_, model.min_history_) == (40, 41)
    np.testing.assert_allclose(model.forecast(wave[:41], 20), wave[41:61], atol=1e-8)
    with pytest.warns(ShortHistoryWarning):
        model.forecast(wave[:40], 1)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"n_delays": 100, "degree": 5}, r"n_delays=100, degree=5.*101,340,875 features"),
        ({"n_delays": 10**9, "degree": 20}, "over 10¹⁵ features"),
        ({"degree": 0}, "degree must be an integer from 1 to 20"),
        ({"stride": 0}, "stride"),
    ],
)
def test_bad_settings_are_refused_by_name(wave, settings, message):
    with pytest.raises(ValueError, match=message):
        Forecaster(NGRC(**settings)).fit(wave)
