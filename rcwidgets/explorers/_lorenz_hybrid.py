"""The hybrid that the figures of chapter 10 share."""

from typing import Any

from rcwidgets.forecasting import Forecaster
from rcwidgets.reservoirs import ESN, Hybrid
from rcwidgets.systems import Lorenz

N_TRAINING, RIDGE = 2000, 1e-6


def wrong_step(error: float) -> Any:
    return Lorenz(rho=28 * (1 + error)).step


def hybrid(n_units: int, error: float, mode: Any, seed: int) -> Forecaster:
    return Forecaster(Hybrid(ESN(n_units, random_state=seed), wrong_step(error), mode), RIDGE)
