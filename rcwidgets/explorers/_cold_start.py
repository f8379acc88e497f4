"""The two systems of Grigoryeva et al., with reservoirs small enough for sliders."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rcwidgets._validation import Array
from rcwidgets.coldstart import StartingMap
from rcwidgets.forecasting import Forecaster
from rcwidgets.reservoirs import ESN
from rcwidgets.systems import Brusselator, Lorenz

#: Every test forecast begins here, so that starts of any length are scored on the same future.
ORIGIN = 50


class Setting(NamedTuple):
    model: Forecaster
    training: list[Array]
    tests: Array  # (trajectories, time)


@lru_cache(maxsize=4)
def setting(system: str, seed: int) -> Setting:
    if system == "Lorenz":
        training = Lorenz().simulate(100, seed, n_trajectories=200)
        tests = Lorenz().simulate(ORIGIN + 400, seed + 1000, n_trajectories=21)
        esn = ESN(300, 0.8, 0.5, 0.0895, 0.0, degree=None, random_state=seed)
        model = Forecaster(esn, ridge=1e-8, washout=50, standardize=False)
    else:
        training = Brusselator().simulate(150, seed, n_trajectories=100, transient=0)
        tests = Brusselator().simulate(ORIGIN + 150, seed + 1000, n_trajectories=15, transient=0)
        esn = ESN(200, 0.98, 0.51, 0.064, 0.0, degree=None, random_state=seed)
        model = Forecaster(esn, ridge=1e-6, washout=30, standardize=False)
    observed = [u[:, 0] for u in training]
    return Setting(model.fit(observed), observed, np.array(tests)[..., 0])


@lru_cache(maxsize=16)
def starting_map(system: str, window: int, seed: int) -> StartingMap:
    model, training, _ = setting(system, seed)
    return StartingMap(window).fit(training, model)
