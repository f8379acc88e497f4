import numpy as np
import pytest
from scipy.integrate import solve_ivp

from rcwidgets.systems import Brusselator, Lorenz, Rossler

EQUATIONS = {
    Lorenz: lambda x, y, z: (10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z),
    Rossler: lambda x, y, z: (-y - z, x + 0.2 * y, 0.2 + z * (x - 5.7)),
    Brusselator: lambda u, v: (1 + u * u * v - 3.1 * u, 2.1 * u - u * u * v),
}


def exact(kind, start, times):
    def velocity(_, point):
        return EQUATIONS[kind](*point)

    return solve_ivp(velocity, (0, times[-1]), start, "DOP853", times, rtol=1e-13, atol=1e-13).y.T


@pytest.mark.parametrize("kind", EQUATIONS)
def test_matches_a_high_order_solver(kind):
    path = kind().simulate(100)
    np.testing.assert_allclose(path, exact(kind, path[0], kind().dt * np.arange(100)), atol=1e-5)


def test_converges_at_fourth_order():
    start = Lorenz().simulate(1)[0]
    truth = exact(Lorenz, start, [0, 0.2])[-1]
    errors = [
        np.linalg.norm(Lorenz(dt=0.2 / n).simulate(n + 1, initial=start)[-1] - truth)
        for n in (100, 200)
    ]
    assert np.log2(errors[0] / errors[1]) == pytest.approx(4, abs=0.3)


@pytest.mark.parametrize("kind", EQUATIONS)
def test_step_is_one_sample_of_simulate(kind):
    path = kind().simulate(50)
    np.testing.assert_array_equal(kind().step(path[:-1]), path[1:])
    np.testing.assert_array_equal(kind().step(path[3]), path[4])


def test_a_fixed_point_stays_put():
    np.testing.assert_allclose(Brusselator(a=2, b=3).step([2, 1.5]), [2, 1.5])


def test_blowing_up_is_an_error():
    with pytest.raises(FloatingPointError, match="blew up by step"):
        Lorenz(beta=-500).simulate(500, initial=[1, 1, 1])
