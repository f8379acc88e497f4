import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.neighbors import KNeighborsRegressor
from sklearn.svm import SVR

from rcwidgets import ESN, Forecaster, StartingMap, UnfamiliarHistoryError, metrics, systems
from rcwidgets.coldstart import diffusion_harmonics, pca_network

pytestmark = pytest.mark.filterwarnings("ignore::rcwidgets.DivergenceWarning")


@pytest.fixture(scope="module")
def small(lorenz):
    return Forecaster(ESN(12), ridge=1e-6, washout=40).fit(lorenz[:2000, 0])


@pytest.mark.parametrize("max_windows", [10_000, 100])
def test_each_window_is_paired_with_the_state_at_its_end(lorenz, max_windows):
    pieces = [lorenz[:300], lorenz[300:320], lorenz[400:700], lorenz[700:3300]]
    model = Forecaster(ESN(300), ridge=1).fit(lorenz[:500])
    start = StartingMap(4, washout=25, max_windows=max_windows)
    windows, states, scaling = start.examples(pieces, model)
    ends = [(piece, t) for piece in pieces for t in range(26, len(piece) + 1)]
    ends = ends[:: -(-len(ends) // max_windows)]
    np.testing.assert_array_equal(windows, [scaling.apply(u[t - 4 : t]).ravel() for u, t in ends])
    np.testing.assert_array_equal(states[::9], model.synchronize([u[:t] for u, t in ends[::9]]))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(
    "regressor",
    [
        None,
        diffusion_harmonics(),
        pca_network(8, epochs=40),
        KNeighborsRegressor(),
        SVR(epsilon=0.01),
    ],
)
def test_every_regressor_beats_a_zero_start(lorenz, small, regressor):
    x = lorenz[:, 0]
    start = StartingMap(5, regressor).fit(x[:2000], small)
    ends = range(3000, 6000, 100)
    truth = np.array(small.synchronize([x[t - 200 : t] for t in ends]))
    short = [x[t - 5 : t] for t in ends]
    mapped, zero = (np.abs(f(short) - truth).mean() for f in (start.state, small.synchronize))
    assert mapped < zero / 3


def test_seven_samples_match_a_washout_and_survive_noise():
    results = []
    for seed in range(7):
        training = [u[:, 0] for u in systems.Lorenz().simulate(100, seed, n_trajectories=200)]
        esn = ESN(300, 0.8, 0.5, 0.0895, 0.0, degree=None, random_state=seed)
        model = Forecaster(esn, 1e-8, washout=50, standardize=False).fit(training)
        start = StartingMap(7).fit(training, model)
        tests = np.array(systems.Lorenz().simulate(450, seed + 1000, n_trajectories=100))[..., 0]
        past, truths = tests[:, :50], list(tests[:, 50:])
        noisy = np.random.default_rng(seed).normal(past, 0.01 * tests.std())
        starts = [model.synchronize(list(past)), model.synchronize(list(past[:, -7:]))]
        starts += [start.state(list(past)), start.state(list(noisy))]
        runs = [model.rollout(states, 400) for states in starts]
        results.append([np.median(metrics.valid_time(truths, r, reference=truths)) for r in runs])
    washout, zero, clean, with_noise = np.median(results, axis=0)
    assert clean >= 0.85 * washout
    assert with_noise >= 100
    assert zero < 25


def test_a_window_just_off_the_training_sheet_gets_a_sane_state():
    # Trained on the limit cycle alone, and asked about orbits that are still settling onto it.
    cycle = systems.Brusselator().simulate(3000)[:, 0]
    model = Forecaster(ESN(50)).fit(cycle)
    runs = [u[:, 0] for u in systems.Brusselator().simulate(120, n_trajectories=30, transient=0)]
    gaps = np.subtract(StartingMap(5).fit(cycle, model).state(runs), model.synchronize(runs))
    assert np.abs(gaps).max() < 0.15


def test_units_and_forms_do_not_matter(lorenz):
    def mapped(series):
        model = Forecaster(ESN(20), ridge=1e-6).fit(series[:3000])
        return StartingMap(3).fit(series[:3000], model), series[4000:4003]

    start, history = mapped(lorenz)
    other, table = mapped(pd.DataFrame(lorenz * [1e6, 1, 1e-3] + 5, columns=list("xyz")))
    np.testing.assert_allclose(other.state(table[list("zyx")]), start.state(history), atol=1e-6)
    np.testing.assert_array_equal(start.state(lorenz[3900:4003]), start.state(history))


def test_forecast_is_dated_and_survives_a_refit_of_the_model(wave):
    series = pd.Series(wave, pd.date_range("2020-01-01", periods=len(wave)))
    model = Forecaster(ESN(50)).fit(series[:600])
    start = StartingMap(3).fit(series[:600], model)
    expected = model.rollout(start.state(series[650:653]), 10)
    model.set_params(reservoir__random_state=1).fit(series[:600])
    forecast = start.forecast(series[650:653], 10)
    np.testing.assert_array_equal(forecast, expected)
    pd.testing.assert_series_equal(forecast, series[653:663], atol=1e-3)


def test_short_and_unfamiliar_histories_are_refused(lorenz, small):
    x = lorenz[:2000, 0]
    start = StartingMap(7).fit(x, small)
    with pytest.raises(ValueError, match=r"6 sample.*window is 7"):
        start.state(x[:6])
    for strange in (x[:7] + 100, 10 * (-1.0) ** np.arange(7)):
        with pytest.raises(UnfamiliarHistoryError, match=r"history\[1\] is .* standard deviations"):
            start.state([x[:7], strange])
    assert clone(start).set_params(tolerance=None).fit(x, small).state(x[:7] + 100).shape == (12,)


def test_mistakes_in_fitting_are_named(lorenz, small):
    x = lorenz[:2000, 0]
    with pytest.raises(NotFittedError):
        StartingMap().fit(x, Forecaster())
    with pytest.raises(TypeError, match="fitted Forecaster"):
        StartingMap().fit(small, x)
    with pytest.raises(TypeError, match="regressor must be"):
        StartingMap(regressor="linear").fit(x, small)
    with pytest.raises(ValueError, match="Give more data"):
        StartingMap().fit(x[:45], small)
