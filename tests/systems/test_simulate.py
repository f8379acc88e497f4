import numpy as np
import pytest

from rcwidgets import systems

SERIES = [systems.Brusselator, systems.Lorenz, systems.MackeyGlass, systems.Rossler]
each_system = pytest.mark.parametrize(
    "kind", [*SERIES, systems.Barkley, systems.KuramotoSivashinsky]
)


@each_system
def test_a_short_run_is_a_prefix_of_a_long_one(kind):
    np.testing.assert_array_equal(kind().simulate(50), kind().simulate(500)[:50])


@pytest.mark.parametrize(
    ("kind", "order"), [(systems.Barkley, 1), (systems.KuramotoSivashinsky, 4)]
)
def test_a_field_whose_sample_is_one_step_converges_at_its_order(kind, order):
    start, dt = kind().simulate(1)[0], kind().dt
    ends = [
        kind(dt=dt / parts).simulate(4 * parts + 1, initial=start)[-1] for parts in (64, 128, 256)
    ]
    coarse, fine = (np.abs(difference).max() for difference in np.diff(ends, axis=0))
    assert np.log2(coarse / fine) == pytest.approx(order, abs=0.3)


@pytest.mark.parametrize("kind", SERIES)
def test_two_step_sizes_agree_at_shared_times(kind):
    fine = kind(dt=kind().dt / 3).simulate(150)
    np.testing.assert_allclose(kind().simulate(50), fine[::3], atol=1e-5)


@each_system
def test_many_trajectories_are_each_a_single_run(kind):
    paths = kind().simulate(30, random_state=4, n_trajectories=3)
    assert [path.shape for path in paths] == [paths[0].shape] * 3
    np.testing.assert_array_equal(paths[0], kind().simulate(30, random_state=4))
    assert not np.allclose(paths[0], paths[1])


@each_system
def test_given_starts_are_row_zero(kind):
    starts = kind().simulate(4)
    np.testing.assert_array_equal([p[0] for p in kind().simulate(5, initial=starts)], starts)


def test_random_starts_begin_on_the_attractor():
    first = np.array(systems.Brusselator().simulate(1, n_trajectories=30))[:, 0]
    cycle = systems.Brusselator(dt=0.002).simulate(4000, transient=2000)
    assert np.linalg.norm(first[:, None] - cycle, axis=2).min(axis=1).max() < 2e-3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: systems.Lorenz(dt=0).simulate(5), r"dt must be a number in \(0"),
        (lambda: systems.Lorenz(rho=(1, 2)).simulate(5), "rho must be"),
        (lambda: systems.MackeyGlass(tau=-1).simulate(5), "tau must be"),
        (lambda: systems.Lorenz().simulate(2.5), "n_steps must be an integer"),
        (lambda: systems.Lorenz().simulate(10**12), "limit is 8 GiB"),
        (lambda: systems.Lorenz().simulate(5, initial=[1, 2]), "3 variable"),
        (lambda: systems.Lorenz().simulate(5, initial=[1, 2, np.nan]), "missing or infinite"),
        (lambda: systems.Lorenz().simulate(5, initial=[1, 2, 3], n_trajectories=2), "not both"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
