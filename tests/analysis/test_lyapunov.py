import numpy as np
import pytest
from sklearn.linear_model import Ridge

from rcwidgets import ESN, Forecaster, analysis, systems
from rcwidgets.reservoirs import Scaling


def test_lorenz_spectrum():
    first, second, third = analysis.lyapunov_spectrum(systems.Lorenz())
    assert (first, third) == pytest.approx((0.906, -14.57), rel=0.03)
    assert second == pytest.approx(0, abs=0.01)
    assert first + second + third == pytest.approx(-(10 + 1 + 8 / 3), rel=1e-4)


def test_at_a_stable_fixed_point_the_exponents_are_the_eigenvalues():
    expected = np.sort(np.linalg.eigvals([[-10, 10, 0], [0.5, -1, 0], [0, 0, -8 / 3]]))[::-1]
    spectrum = analysis.lyapunov_spectrum(systems.Lorenz(rho=0.5), n_steps=5000)
    np.testing.assert_allclose(spectrum, expected, rtol=1e-4)


def test_mackey_glass_turns_chaotic_with_its_delay():
    periodic, chaotic = (
        analysis.lyapunov_spectrum(systems.MackeyGlass(tau), n_exponents=1, n_steps=10_000)[0]
        for tau in (12, 20)
    )
    assert abs(periodic) < 5e-4
    assert chaotic > 5e-3


@pytest.mark.parametrize("channels", [slice(None), 0])
def test_a_fitted_loop_has_the_systems_rate_of_chaos(lorenz, channels):
    series = lorenz[:10_000, channels]
    model = Forecaster(noise=1e-5).fit(series)
    first, second, _ = analysis.lyapunov_spectrum(model, series, dt=0.02)
    assert first == pytest.approx(0.906, rel=0.1)
    assert second == pytest.approx(0, abs=0.02)


def test_a_python_readout_gives_the_same_exponents(wave):
    models = [Forecaster(ESN(20), 1e-3), Forecaster(ESN(20), readout=Ridge(1e-3))]
    spectra = [analysis.lyapunov_spectrum(model.fit(wave), wave, n_steps=300) for model in models]
    np.testing.assert_allclose(*spectra, atol=1e-5)


@pytest.mark.parametrize(("radius", "leak"), [(0.3, 0.5), (0.8, 0.5), (0.9, 1.0), (1.5, 0.2)])
def test_a_silent_reservoir_matches_the_closed_form(radius, leak):
    esn = ESN(60, radius, leak, bias_scaling=0)
    eigenvalues = np.linalg.eigvals(esn.build(Scaling.identity(1)).recurrent.toarray())
    expected = np.sort(np.log(np.abs(1 - leak + leak * eigenvalues)))[::-1][:3]
    measured = analysis.conditional_exponents(esn, np.zeros(10_000), 3)
    np.testing.assert_allclose(measured, expected, atol=5e-4)


def test_no_memory_at_all_is_minus_infinity(wave):
    assert analysis.conditional_exponents(ESN(5, 0, 1.0), wave).tolist() == [-np.inf]


def test_mistakes_are_named(wave):
    with pytest.raises(ValueError, match="with a history"):
        analysis.lyapunov_spectrum(Forecaster(ESN(5)).fit(wave))
    with pytest.raises(ValueError, match="only 3 entries"):
        analysis.lyapunov_spectrum(systems.Lorenz(), n_exponents=4)
