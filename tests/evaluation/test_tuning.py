import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from rcwidgets import ESN, NGRC, TCRC, Forecaster, Hybrid, metrics, tune

QUIET = {"progress": False}


@pytest.mark.parametrize(
    "reservoir",
    [
        ESN(40),
        NGRC(),
        *(TCRC(4, 1, expansion) for expansion in (None, "random", "chebyshev", "logistic")),
        TCRC(4, 1, None, form="literal"),
    ],
    ids=repr,
)
def test_the_best_trial_is_returned_fitted_on_everything(lorenz, reservoir):
    u, model = lorenz[:900], Forecaster(reservoir, ridge=1e-3)
    best = tune(model, u, 10, 8, max_features=900, **QUIET)
    winner = best.trials_.loc[best.trials_["loss"].idxmin()].drop(["loss", "seconds", "failure"])
    assert {name: best.get_params()[name] for name in winner.index} == winner.to_dict()
    assert best.trials_["loss"].notna().sum() > 1
    np.testing.assert_array_equal(best.predict(u), clone(best).fit(u).predict(u))
    assert not hasattr(model, "kernel_")
    assert model.ridge == 1e-3


def test_the_loss_is_the_closed_loop_error_after_the_training_part(lorenz):
    u, model = lorenz[:1000], Forecaster(NGRC(1, 1, 2), 1e-4)
    loss = tune(model, u, 181, 1, **QUIET).trials_["loss"][0]
    ends, scale = range(800, 820), u[:800].std(axis=0)
    forecasts = model.fit(u[:800]).forecast([u[:end] for end in ends], 181)
    errors = metrics.mse([u[e : e + 181] / scale for e in ends], [f / scale for f in forecasts])
    assert loss == pytest.approx(np.exp(np.log(errors).mean()))


def test_tuning_improves_forecasts_of_unseen_data(lorenz):
    model = Forecaster(ESN(100))
    best = tune(model, lorenz[:3000], n_trials=25, **QUIET)
    starts = range(4000, 9000, 500)
    histories, futures = [lorenz[t - 500 : t] for t in starts], [lorenz[t : t + 50] for t in starts]
    before, after = (
        np.median(metrics.mse(futures, fitted.forecast(histories, 50)))
        for fitted in (model.fit(lorenz[:3000]), best)
    )
    assert after < before / 100


def test_one_seed_gives_one_search(wave):
    runs = [tune(Forecaster(ESN(20)), wave, 20, 13, seed, **QUIET).trials_ for seed in (0, 0, 1)]
    first, again, other = (trials.drop(columns="seconds") for trials in runs)
    pd.testing.assert_frame_equal(first, again)
    assert not first.equals(other)


def test_diverged_and_refused_trials_are_failures(lorenz):
    space = {"reservoir__degree": [0, 2, 12], "reservoir__stride": [1, 30]}
    model = Forecaster(NGRC(1, 1, 1), 1e-9)
    trials = tune(model, lorenz[:1500], 250, 12, space=space, **QUIET).trials_
    assert (trials["loss"].isna() == (trials["failure"] != "")).all()
    reasons = " ".join(trials["failure"])
    assert all(word in reasons for word in ("diverged", "degree must", "max_features"))


def test_several_trajectories_and_dates_work(wave):
    days = pd.date_range("2020-01-01", periods=100)
    pieces = [pd.Series(piece, days) for piece in wave.reshape(7, 100)]
    best = tune(Forecaster(NGRC(1, 1, 1)), pieces, 10, 3, **QUIET)
    assert best.trials_["loss"].min() < 1e-12
    assert best.forecast(pieces[0], 1).index[0] == days[-1] + pd.Timedelta(days=1)


def test_progress_is_shown(wave, capsys):
    tune(Forecaster(NGRC()), wave, 10, 2)
    assert "Tuning" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"horizon": 500}, "horizon=500 does not fit in the 140"),
        ({"space": {"leak_rate": (0.1, 1.0)}}, "space names 'leak_rate'"),
        ({"space": {"ridge": (0, 1, "log")}}, "low end of ridge"),
        ({"space": {"ridge": 3}}, "must be a list of values"),
        ({"model": ESN()}, "must be a Forecaster"),
        ({"model": Forecaster(ESN(leak_rate=5))}, "leak_rate"),
    ],
)
def test_bad_input_names_its_cause(wave, arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        tune(**{"model": Forecaster(), "series": wave} | arguments | QUIET)


def test_the_size_limit_reaches_inside_a_hybrid(lorenz):
    model = Forecaster(Hybrid(NGRC(1, 1, 1), np.sin, "full"), 1e-3)
    space = {"reservoir__reservoir__degree": [2]}
    trials = tune(model, lorenz[:500], 5, 2, space=space, max_features=89, **QUIET).trials_
    assert trials["failure"][1].startswith("90 features")


def test_two_jobs_run_every_trial_repeatably_and_return_the_best(lorenz):
    model = Forecaster(ESN(30))
    first, second = (tune(model, lorenz[:1000], 20, 6, n_jobs=2, progress=False) for _ in range(2))
    assert len(first.trials_) == 6
    np.testing.assert_array_equal(first.trials_["loss"], second.trials_["loss"])
    best = first.trials_.loc[first.trials_["loss"].idxmin()]
    assert first.reservoir.leak_rate == best["reservoir__leak_rate"]
