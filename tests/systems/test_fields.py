import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.ndimage import laplace

from rcwidgets.systems import Barkley, DeadMediumWarning, KuramotoSivashinsky


def plain_step(field, epsilon, a, b, diffusion, power=3):
    u, v = field[..., 0], field[..., 1]
    spread = diffusion * laplace(u, mode="nearest") / 0.1**2
    du = spread + u * (1 - u) * (u - (v + b) / a) / epsilon
    return field + 0.01 * np.stack([du, u**power - v], axis=-1)


@pytest.mark.parametrize("grid", [(7, 12), (1, 5), (5, 1), (2, 2)])
@pytest.mark.parametrize("cubic", [True, False])
def test_barkley_matches_a_plain_step_with_parameters_that_vary(grid, cubic):
    rng = np.random.default_rng(0)
    field = rng.uniform(size=(*grid, 2))
    epsilon, a, b, diffusion = (
        value * rng.uniform(0.5, 1.5, grid) for value in (0.08, 0.75, 0.06, 0.02)
    )
    system = Barkley(grid, epsilon, a=a, b=b, diffusion=diffusion, cubic=cubic)
    expected = plain_step(field, epsilon, a, b, diffusion, 3 if cubic else 1)
    np.testing.assert_allclose(system.step(field), expected, atol=1e-15)


def test_a_run_is_repeated_steps_and_a_prefix_of_a_longer_one():
    system = Barkley(48)
    fields = system.simulate(1200)
    np.testing.assert_array_equal(system.step(fields[:-1]), fields[1:])
    np.testing.assert_array_equal(system.simulate(5), fields[:5])
    np.testing.assert_array_equal(
        system.simulate(1, initial=fields[0], transient=0.07), fields[7:8]
    )
    np.testing.assert_array_equal(system.simulate(5, n_trajectories=2)[0], fields[:5])


@pytest.mark.parametrize("seed", range(4))
def test_random_starts_stay_alive(seed):
    u = Barkley().simulate(1, seed, transient=400)[0, ..., 0]
    assert 0.02 < (u > 0.5).mean() < 0.9


def test_a_dead_or_blown_up_medium_is_announced():
    with pytest.raises(ValueError, match="died out from all"):
        Barkley(8).simulate(10)
    with pytest.warns(DeadMediumWarning, match=r"died out by step \d+"):
        Barkley(8).simulate(3000, initial=np.random.default_rng(0).uniform(0, 0.2, (8, 8, 2)))
    with pytest.raises(FloatingPointError, match="blew up"):
        Barkley(32, diffusion=1.0).simulate(10)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"epsilon": 0}, "epsilon"),
        ({"size": 4, "b": np.zeros((5, 5))}, r"b has shape \(5, 5\), but the grid is \(4, 4\)"),
        ({"size": 4, "a": -np.ones((4, 4))}, "Each value of a"),
        ({"size": 10**5}, "limit"),
    ],
)
def test_bad_parameters_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        Barkley(**settings).simulate(1)


def test_a_faint_ripple_on_the_flame_grows_at_the_linear_rate():
    system, k = KuramotoSivashinsky(64, 32.0), 2 * np.pi * 3 / 32
    ripple = 1e-9 * np.cos(k * np.arange(64) / 2)
    expected = ripple * np.exp((k**2 - k**4) * 2.5)
    np.testing.assert_allclose(system.simulate(11, initial=ripple)[-1], expected, atol=1e-16)


def test_the_flame_matches_a_general_solver():
    system, k = KuramotoSivashinsky(32, 22.0, dt=0.02), 2 * np.pi / 22 * np.arange(17)
    u = system.simulate(101)

    def velocity(_, x):
        return np.fft.irfft((k**2 - k**4) * np.fft.rfft(x) - 0.5j * k * np.fft.rfft(x * x))

    exact = solve_ivp(velocity, (0, 2), u[0], rtol=1e-10, atol=1e-12).y[:, -1]
    np.testing.assert_allclose(u[-1], exact, atol=1e-5)
    assert u.std() > 0.5
