"""The studies behind figures 7-10, 12, 13 and Table 1 of Nakano, Baur and Räth.

They use a shared readout, a 48 by 48 medium and 10,000 training steps, and take about half an hour.
The table is written where chapter 11 reads it. An interrupted run resumes from
_build/barkley-studies. Figure 11 is about time, and belongs to barkley_speed.py.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

import rcwidgets
from rcwidgets import Sections, sweep, systems
from rcwidgets.analysis import readout_shares
from rcwidgets.baselines import fitted_knowledge, local_esn
from rcwidgets.evaluation import valid_steps

TABLE = Path(rcwidgets.__file__).parent / "explorers/barkley_studies.csv"
SECTIONS = Sections(training=10_200, horizon=8000, n_predictions=2, history=200)
MODES = ["input", "output", "full"]
INITIAL = {"n_units": 500, "spectral_radius": 1.0, "patch": 5, "noise": 1e-4, "ridge": 1e-6}
EXAMINED = {
    "n_units": [200, 400, 500, 600],
    "spectral_radius": [0.1, 0.3, 0.5, 0.6, 0.7, 0.8, 1.0, 1.2, 1.5],
    "patch": [3, 5, 7],
    "noise": [1e-6, 1e-5, 1e-4],
    "ridge": [1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2],
}


def contender(mode, n_units, error):
    knowledge = systems.Barkley(epsilon=0.08 * (1 + error)).step
    if mode == "fitted":
        return fitted_knowledge(knowledge, 3, 1e-6).set_params(reservoir__reservoir__progress=False)
    model = local_esn(n_units, None if mode == "none" else knowledge, mode, progress=False)
    return model if error else model.set_params(ridge=0, noise=0)


def varied(parameter, value):
    """Table 1: a reservoir alone, with one setting moved from the paper's initial ones."""
    n_units, radius, patch, noise, ridge = (INITIAL | {parameter: value}).values()
    model = local_esn(n_units, progress=False).set_params(noise=noise, ridge=ridge)
    return model.set_params(reservoir__patch=patch, reservoir__reservoir__spectral_radius=radius)


def shares(model, history, future):
    known = readout_shares(model, future[:400])["knowledge"]
    return {"share_u": known[0], "share_v": known[1]}


def main():
    run = partial(
        sweep,
        series=systems.Barkley(48).simulate(SECTIONS.length),
        sections=SECTIONS,
        seeds=range(3),
        score=partial(valid_steps, threshold=0.2, normalization="rms"),
        n_jobs=-1,
        folder="_build/barkley-studies",
    )
    grids = [
        {"mode": ["none", *MODES], "n_units": [50, 100, 300, 500], "error": [0.1]},
        {"mode": MODES, "n_units": [100, 300, 500], "error": [1, 10, 100]},
        {"mode": ["fitted"], "n_units": [0], "error": [0.1, 1, 10, 100]},
    ]
    tables = [run(contender, grid=grid).assign(study="ranking") for grid in grids]
    grid = {"mode": ["output"], "n_units": [400], "error": [0, 0.1, 5, 100]}
    tables.append(run(contender, grid=grid, score=shares).assign(study="shares"))
    once = {"sections": replace(SECTIONS, n_predictions=1), "seeds": [0]}  # as in the paper
    for parameter, values in EXAMINED.items():
        table = run(partial(varied, parameter), grid={"value": values}, **once)
        tables.append(table.assign(study=parameter))

    table = pd.concat(tables)
    table = table.drop(columns=["training", "fit_seconds", "score_seconds", "failure"]).set_index(
        "study"
    )
    table.to_csv(TABLE, float_format="%.4g")
    medians = table.groupby(["study", "mode", "n_units", "error", "value"], dropna=False).median()
    print(medians.drop(columns=["seed", "prediction"]).to_string())


if __name__ == "__main__":
    main()
