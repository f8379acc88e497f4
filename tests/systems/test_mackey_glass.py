import numpy as np
import pytest
from scipy.integrate import solve_ivp

from rcwidgets.systems import MackeyGlass


@pytest.mark.parametrize(("tau", "exponent"), [(17, 10), (6.283, 9.65)])
def test_matches_the_method_of_steps(tau, exponent):
    pieces = [lambda t: [1.2]]
    for k in range(5):

        def velocity(t, x, earlier=pieces[-1]):
            delayed = earlier(t - tau)[0]
            return 0.2 * delayed / (1 + delayed**exponent) - 0.1 * x

        span, start = (k * tau, (k + 1) * tau), pieces[-1](k * tau)
        options = {"dense_output": True, "rtol": 1e-12, "atol": 1e-12}
        pieces.append(solve_ivp(velocity, span, start, "DOP853", **options).sol)
    expected = [pieces[int(t / tau) + 1](t) for t in range(int(5 * tau))]
    path = MackeyGlass(tau, exponent=exponent).simulate(len(expected), initial=1.2)
    np.testing.assert_allclose(path, expected, atol=1e-8)


def test_step_is_accurate_given_the_whole_delay():
    x = MackeyGlass().simulate(300)[:, 0]
    windows = np.lib.stride_tricks.sliding_window_view(x, 20)[:, ::-1]
    np.testing.assert_allclose(MackeyGlass().step(windows[:-1]), windows[1:], atol=1e-5)


def test_step_from_one_sample_assumes_a_constant_past():
    level = 2 * 0.8 / (1 + 0.8**10)
    np.testing.assert_allclose(MackeyGlass().step([0.8]), [level + (0.8 - level) * np.exp(-0.1)])
