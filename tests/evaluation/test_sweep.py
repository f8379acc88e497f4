import subprocess
import sys
import types
from functools import partial

import numpy as np
import pandas as pd
import pytest

from rcwidgets import ESN, NGRC, Forecaster, Hybrid, Sections, metrics, sweep, systems
from rcwidgets._progress import reporting_to
from rcwidgets.evaluation import sweeping, valid_steps

SECTIONS = Sections(600, 200, n_trainings=2, n_predictions=2, history=100, gap=10)
GRID = {"reservoir__n_units": [10, 40], "ridge": [1e-6]}
run = partial(sweep, sections=SECTIONS, progress=False)


def untimed(table):
    return table.drop(columns=["fit_seconds", "score_seconds"])


@pytest.fixture
def fits(monkeypatch):
    """The runs that are really computed."""
    numbers, original = [], sweeping._run
    monkeypatch.setattr(sweeping, "_run", lambda n, *rest: numbers.append(n) or original(n, *rest))
    return numbers


def test_sections_tile_the_series_without_overlap():
    used = np.zeros(SECTIONS.length, int)
    for number in range(2):
        used[SECTIONS.training_rows(number)] += 1
        for history, future in SECTIONS.predictions(number):
            assert history.stop == future.start
            used[history.start : future.stop] += 1
    assert (used.max(), used[-1], (used == 0).sum()) == (1, 1, 6 * 10)


def test_each_row_is_the_plain_experiment(lorenz):
    table = run(Forecaster(), lorenz, GRID, seeds=[3, 4])
    assert len(table) == 2 * 2 * 2 * 2
    for row in table.itertuples():
        model = Forecaster(ESN(row.reservoir__n_units, random_state=row.seed), 1e-6)
        model.fit(lorenz[SECTIONS.training_rows(row.training)])
        history, future = SECTIONS.predictions(row.training)[row.prediction]
        forecast = np.vstack(list(model.stream(lorenz[history], 200, 200)))
        assert row.valid_steps == metrics.valid_time(lorenz[future], forecast)


def test_two_processes_give_the_same_table(lorenz):
    def make(error):
        return Forecaster(Hybrid(ESN(10), systems.Lorenz(rho=28 * (1 + error)).step), 1e-6)

    serial, parallel = (
        run(make, pd.DataFrame(lorenz), {"error": [0.1, 1]}, n_jobs=n) for n in (1, 2)
    )
    pd.testing.assert_frame_equal(untimed(serial), untimed(parallel))


def test_one_failed_run_does_not_lose_the_others(lorenz):
    with pytest.warns(RuntimeWarning, match="4 of 8 rows failed"):
        table = run(Forecaster(ESN(10)), lorenz, {"reservoir__leak_rate": [5, 0.5]})
    assert table["failure"].str.contains("leak_rate").tolist() == [True] * 4 + [False] * 4
    assert table["valid_steps"].notna().tolist() == [False] * 4 + [True] * 4


@pytest.mark.parametrize("on_disk", [False, True])
def test_an_interrupted_sweep_resumes(lorenz, tmp_path, fits, on_disk):
    def interrupt(fraction):
        if fraction >= 0.5:
            raise KeyboardInterrupt

    options = {"folder": tmp_path / "runs"} if on_disk else {}
    with reporting_to(interrupt), pytest.raises(KeyboardInterrupt):
        run(Forecaster(), lorenz, GRID, **options)
    resumed = run(Forecaster(), lorenz, GRID, **options)
    assert fits == [0, 1, 2, 3]
    pd.testing.assert_frame_equal(untimed(resumed), untimed(run(Forecaster(), lorenz, GRID)))


def test_a_new_process_finds_the_saved_runs(tmp_path):
    code = """
from rcwidgets import *
hybrid = Hybrid(ESN(5), lambda u: u if "a" in {"a", "b", "c"} else 0)
table = sweep(Forecaster(hybrid, 1e-3), systems.Lorenz().simulate(500), folder=".", progress=False)
print(table["fit_seconds"][0])"""
    command = [sys.executable, "-c", code]
    first, second = (subprocess.check_output(command, cwd=tmp_path) for _ in range(2))
    assert first == second


def test_saved_runs_are_not_reused_after_a_change(lorenz, tmp_path, fits):
    def scaled_by(factor):
        return lambda model, history, future: {
            "steps": factor * valid_steps(model, history, future)
        }

    model = Forecaster(ESN(10), 1e-3)
    once = run(model, lorenz, score=scaled_by(1), folder=tmp_path)
    twice = run(model, lorenz, score=scaled_by(2), folder=tmp_path)
    assert (twice["steps"] == 2 * once["steps"]).all()
    run(model, lorenz[1:], score=scaled_by(2), folder=tmp_path)
    run(model, lorenz, score=scaled_by(1), folder=tmp_path)
    assert len(fits) == 6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"grid": {"n_unit": [1]}}, "n_unit"),
        ({"grid": {"ridge": 1.0}}, "must be a list"),
        ({"grid": {"reservoir__random_state": [1]}, "seeds": [0]}, "seeds would overwrite"),
        ({"seeds": 3}, "seeds must be a list"),
        ({"score": metrics.mse}, r"score must take \(model, history, future\)"),
        ({"grid": {"ridge": []}}, "nothing to run"),
        ({"sections": Sections(10**6, 1)}, "20,000 samples, but the sections need"),
    ],
)
def test_bad_input_is_refused_before_any_run(lorenz, fits, arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        run(Forecaster(), lorenz, **arguments)
    assert not fits


def test_an_edited_class_or_module_is_not_mistaken_for_the_old_one(lorenz, tmp_path):
    def score_from(source):
        mine = types.ModuleType("mine")
        exec(source, vars(mine))
        return eval("lambda model, history, future: mine.Score()()", {"mine": mine})

    source = "class Score:\n def __init__(self): self.f = lambda: 0\n def __call__(self): return {}"
    for value in (1, 2):
        score = score_from(source.format(value))
        assert (
            run(Forecaster(NGRC()), lorenz, score=score, folder=tmp_path)["score"] == value
        ).all()


def test_seeds_reach_the_training_noise_of_a_model_without_weights(lorenz):
    table = run(
        Forecaster(NGRC(), 1e-6, noise=0.01),
        lorenz,
        seeds=[0, 1],
        score=lambda m, h, f: m.readout_.intercept[0],
    )
    assert table["score"].nunique() == 2 * 2
