import math

import numpy as np
import pandas as pd
import pytest

from rcwidgets import ESN, NGRC, TCRC, DivergenceWarning, Forecaster, Hybrid, StartingMap, systems
from rcwidgets.analysis import lyapunov_spectrum, readout_shares
from rcwidgets.baselines import KnowledgeOnly, fitted_knowledge
from rcwidgets.evaluation import valid_steps

MODES = ["input", "output", "full"]
WRONG = systems.Lorenz(rho=30)


@pytest.mark.parametrize("with_input", [False, True])
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("inner", [ESN(20, input_scaling=0.02), NGRC(1, 1, 2), TCRC(2)], ids=repr)
def test_features_match_the_definition(lorenz, inner, mode, with_input):
    u = lorenz[:50]
    estimates = WRONG.step(u)
    parts = [inner.features(u if mode == "output" else np.c_[u, estimates])]
    parts += [u] * with_input + [estimates] * (mode != "input")
    features = Hybrid(inner, WRONG.step, mode, with_input).features(u)
    np.testing.assert_allclose(features, np.hstack(parts), atol=1e-12)


@pytest.mark.parametrize("mode", MODES)
def test_a_python_function_gives_what_the_compiled_model_does(lorenz, mode):
    def scribbling(state):
        state[:] = WRONG.step(state)
        return state

    u = lorenz[:600]
    compiled, called = (
        Forecaster(Hybrid(ESN(30), k, mode), 1e-6).fit(u) for k in (WRONG.step, scribbling)
    )
    np.testing.assert_allclose(called.forecast(u, 30), compiled.forecast(u, 30), atol=1e-7)
    assert isinstance(compiled.kernel_.knowledge, tuple)


def test_a_subclass_s_own_step_is_the_one_used(lorenz):
    class Halved(systems.Lorenz):
        def step(self, state):
            return state / 2

    features = Hybrid(ESN(2), Halved().step).features(lorenz[:5])
    np.testing.assert_array_equal(features[:, 2:], lorenz[:5] / 2)


def test_a_perfect_model_is_used_alone_in_the_user_s_units(lorenz):
    table = pd.DataFrame(lorenz[:2000], columns=list("xyz"))
    model = Forecaster(Hybrid(ESN(50), systems.Lorenz().step), ridge=0).fit(table)
    np.testing.assert_allclose(model.forecast(table, 50), lorenz[2000:2050], atol=1e-11)
    shares = readout_shares(model, table)
    np.testing.assert_allclose(shares.loc[["x", "y", "z"], "knowledge"], 1, atol=1e-10)


def test_shares_follow_the_two_parts_of_the_readout(lorenz):
    u, hybrid = lorenz[:1000], Hybrid(ESN(20, input_scaling=0.02), WRONG.step)
    model = Forecaster(hybrid, 1e-4, standardize=False).fit(u)
    features, weights = hybrid.features(u)[model.washout_ :], model.readout_.weights
    own, known = (
        (features[:, part] @ weights[:, part].T).std(axis=0)
        for part in (slice(20), slice(20, None))
    )
    np.testing.assert_allclose(readout_shares(model, u)["knowledge"], known / (own + known))


def test_a_flat_series_gives_the_model_a_number():
    x = [0.3]
    for _ in range(300):
        x.append(math.sin(3 * x[-1]))
    model = Forecaster(Hybrid(ESN(5), lambda u: math.sin(3 * u)), 0).fit(x[:-5])
    np.testing.assert_allclose(model.forecast(x[:-5], 5), x[-5:], atol=1e-10)


def test_the_hybrid_outlasts_both_of_its_parts(lorenz):
    models = [
        Forecaster(Hybrid(ESN(30), WRONG.step)),
        Forecaster(ESN(30)),
        KnowledgeOnly(WRONG.step),
        fitted_knowledge(WRONG.step),
    ]
    scores = [
        np.median(
            [
                valid_steps(model, lorenz[t - 200 : t], lorenz[t : t + 1500])
                for t in range(4000, 9000, 500)
            ]
        )
        for model in (model.fit(lorenz[:3000]) for model in models)
    ]
    assert scores[0] > 1.5 * max(scores[1:])


def test_cold_starts_and_exponents_work_on_a_hybrid(lorenz):
    model = Forecaster(Hybrid(ESN(50), WRONG.step)).fit(lorenz[:4000])
    forecast = StartingMap(3).fit(lorenz[:4000], model).forecast(lorenz[5000:5003], 5)
    np.testing.assert_allclose(forecast, lorenz[5003:5008], atol=0.2)
    assert lyapunov_spectrum(model, lorenz[:500], 1, dt=0.02)[0] == pytest.approx(0.9, abs=0.05)


def too_short(u):
    return u[:2]


def one_hole(u):
    return u * np.nan if 30 < u[2] < 30.3 else u


def forgetful(u):
    pass


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("inner", [ESN(5), NGRC()], ids=repr)
@pytest.mark.parametrize(
    ("knowledge", "message"),
    [
        (too_short, r"too_short must return real numbers of shape \(3,\).*shape \(2,\)"),
        (one_hole, "one_hole returned NaN"),
        (forgetful, "forgetful must return real numbers"),
        (systems.Brusselator().step, "2 variable.*Brusselator"),
        (WRONG, "knowledge must be a function"),
    ],
)
def test_a_faulty_knowledge_model_is_named(lorenz, inner, mode, knowledge, message):
    with pytest.raises((ValueError, TypeError), match=message):
        Forecaster(Hybrid(inner, knowledge, mode), 1e-3).fit(lorenz[:1000])


def test_knowledge_that_fails_during_a_forecast_is_named():
    def countdown(u):
        return u - 1 if u > -3 else np.nan

    model = KnowledgeOnly(countdown).fit([3, 2, 1])
    with pytest.warns(DivergenceWarning, match="step 4.*countdown"):
        np.testing.assert_array_equal(model.forecast([3, 2, 1], 5), [0, -1, -2, -3, np.nan])
