import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.utils.estimator_checks import parametrize_with_checks

from rcwidgets.coldstart import DiffusionMaps, GeometricHarmonics, LocalPolynomial

RNG = np.random.default_rng(0)
SQUARE = RNG.uniform(-1, 1, (600, 2))


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks([DiffusionMaps(), GeometricHarmonics(), LocalPolynomial()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_a_local_polynomial_is_exact_for_its_degree(degree):
    def polynomial(points):
        return (1 + 2 * points[:, 0] - points[:, 1]) ** degree

    fitted = LocalPolynomial(degree, noise=0).fit(SQUARE, polynomial(SQUARE))
    np.testing.assert_allclose(fitted.predict(SQUARE / 2), polynomial(SQUARE / 2), atol=1e-6)


def test_assumed_noise_shrinks_a_slope_as_a_wiener_filter_does():
    x = np.linspace(0, 1, 30)
    weights = np.exp(-2 * x**2)  # seen from 0, with the farthest neighbour at 1
    mean = np.average(x, weights=weights)
    variance = np.average((x - mean) ** 2, weights=weights)
    fitted = LocalPolynomial(1, noise=0.2).fit(x[:, None], x)
    assert fitted.predict([[0]])[0] == pytest.approx(mean - mean * variance / (variance + 0.2**2))


def test_automatic_noise_is_near_the_best_setting_on_clean_and_noisy_queries(lorenz):
    windows = np.lib.stride_tricks.sliding_window_view(lorenz[:, 0], 7)
    z = lorenz[6:, 2]

    def error(assumed, actual):
        fitted = LocalPolynomial(noise=assumed).fit(windows[:15_000], z[:15_000])
        queries = np.random.default_rng(0).normal(windows[15_000::10], actual)
        return np.median(np.abs(fitted.predict(queries) - z[15_000::10]))

    for actual in (0.0, 0.1):
        assert error("auto", actual) < 1.5 * error(actual, actual)
    assert error(0.0, 0.1) > 10 * error("auto", 0.1)


@pytest.mark.parametrize("density", [0, 1])
def test_diffusion_modes_are_eigenvectors_of_the_walk(density):
    points = SQUARE[:150] * [1, 0.6]
    maps = DiffusionMaps([1, 2, 3], scale=0.1, density=density).fit(points)
    kernel = np.exp(-cdist(points, points, "sqeuclidean") / (2 * maps.kernel_.epsilon))
    kernel /= np.outer(kernel.sum(axis=1), kernel.sum(axis=1)) ** density
    walk, modes = kernel / kernel.sum(axis=1, keepdims=True), maps.transform(points)
    np.testing.assert_allclose(np.sort(np.linalg.eigvals(walk).real)[::-1][1:7], maps.eigenvalues_)
    np.testing.assert_allclose(walk @ modes, modes * maps.eigenvalues_[:3], atol=1e-10)


def test_harmonics_of_a_strip_are_passed_over():
    # On a strip 2.5 times as long as wide, the modes are cos x, cos 2x, and then cos y.
    strip = RNG.uniform(0, [2.5, 1], (3000, 2))
    maps = DiffusionMaps(scale=0.01, density=1).fit(strip)
    assert maps.modes_ == [1, 3]
    for mode, cosine in zip(
        maps.transform(strip).T, np.cos(np.pi * strip / [2.5, 1]).T, strict=True
    ):
        assert abs(np.corrcoef(mode, cosine)[0, 1]) > 0.95


def test_geometric_harmonics_match_the_projection_and_its_extension():
    points, new, y = SQUARE[:200], SQUARE[200:220], np.sin(3 * SQUARE[:200]) + 5
    fitted = GeometricHarmonics(n_harmonics=25).fit(points, y)

    def kernel(rows):
        return np.exp(-cdist(rows, points, "sqeuclidean") / (2 * fitted.kernel_.epsilon))

    values, vectors = (part[..., -25:] for part in np.linalg.eigh(kernel(points)))
    expected = kernel(new) @ (vectors / values) @ vectors.T @ (y - y.mean(axis=0)) + y.mean(axis=0)
    np.testing.assert_allclose(fitted.predict(new), expected, atol=1e-9)


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (DiffusionMaps(scale=0), "scale must be"),
        (DiffusionMaps(scale=1e-7), "falls into pieces"),
        (DiffusionMaps(modes=2), "modes must be"),
        (DiffusionMaps(modes=[0]), "modes must be"),
        (GeometricHarmonics(n_harmonics=0), "n_harmonics must be"),
        (LocalPolynomial(noise="some"), "noise must be"),
    ],
)
def test_bad_parameters_are_named(estimator, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(SQUARE, SQUARE)
