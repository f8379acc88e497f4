import numpy as np
import pytest
from scipy.linalg import expm

from rcwidgets import ESN, analysis, systems


@pytest.mark.parametrize(
    ("radius", "merges", "exponent", "false"),
    [
        (0.3, True, (-25, -21), (0.025, 0.06)),
        (0.8, True, (-12, -8), (0, 0.005)),
        (1.5, True, (-4, -0.5), (0.01, 0.2)),
        (2.0, None, (-1, 1.5), (0.15, 0.65)),
        (3.0, False, (2.5, 5), (0.75, 0.95)),
    ],
)
def test_the_regimes_of_a_reservoir_that_hears_x(lorenz, radius, merges, exponent, false):
    x, results = lorenz[:3000, 0], []
    for seed in range(7):
        esn = ESN(200, radius, 0.5, 0.0895, 0.0, degree=None, random_state=seed)
        share = analysis.false_neighbours(esn.states(x)[500:], lorenz[500:3000]).mean()
        rate = analysis.conditional_exponents(esn, x, dt=0.02)[0]
        results.append([analysis.two_copy_gap(esn, x)[-1], rate, share])
    gap, rate, share = np.median(results, axis=0)
    assert merges is None or merges == (gap < 1e-12)
    assert exponent[0] <= rate <= exponent[1]
    assert false[0] <= share <= false[1]


def test_z_synchronizes_but_folds_the_wings_together(lorenz):
    esn, z = ESN(200, 0.8, 0.5, 0.0895, 0.0), lorenz[:4000, 2]
    assert analysis.two_copy_gap(esn, z)[-1] < 1e-12
    false = analysis.false_neighbours(esn.states(z)[500:], lorenz[500:4000])
    assert false.mean() == pytest.approx(0.5, abs=0.1)


def test_with_no_recurrence_the_gap_shrinks_by_the_leak(wave):
    gaps = analysis.two_copy_gap(ESN(10, 0, leak_rate=0.1), wave[:100])
    np.testing.assert_allclose(gaps[1:] / gaps[:-1], 0.9)


def test_the_contraction_condition_at_a_fixed_point():
    jacobian = np.array([[-10, 10, 0], [0.5, -1, 0], [0, 0, -8 / 3]])
    test = analysis.contraction_condition(ESN(10, 0, leak_rate=0.5), systems.Lorenz(rho=0.5), 10)
    assert test == pytest.approx((0.5, 0.5, np.linalg.svdvals(expm(0.02 * jacobian)).min()))
    assert test.holds


def test_the_condition_fails_at_the_papers_settings():
    test = analysis.contraction_condition(ESN(200, 0.8, 0.5, degree=None), systems.Lorenz())
    assert test.limit < 1 < test.at_least <= test.at_most
