"""The test that chapter 12's figures share: Lorenz forecasts from noisy measurements."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from rcwidgets import metrics
from rcwidgets._validation import Array
from rcwidgets.explorers import _lorenz
from rcwidgets.explorers._forecast_panel import quietly
from rcwidgets.forecasting import Forecaster
from rcwidgets.reservoirs import Reservoir

HORIZON = 1000
VALID_LABEL = "valid time (Lyapunov times)"


@lru_cache(maxsize=16)
def _unit_noise(seed: int) -> Array:
    truth = _lorenz.orbit(seed)
    return truth.std(axis=0) * np.random.default_rng(seed).normal(size=truth.shape)


def valid_times(
    reservoir: Reservoir, seed: int, noise: float, n_training: int, starts: Sequence[int]
) -> Array:
    truth = _lorenz.orbit(seed)
    seen = truth + noise * _unit_noise(seed)
    model = Forecaster(reservoir, difference=0).fit(seen[:n_training])
    forecasts = quietly(model.forecast, [seen[t - 100 : t] for t in starts], HORIZON)
    futures = [truth[t : t + HORIZON] for t in starts]
    return metrics.valid_time(futures, forecasts, dt=_lorenz.STEP, reference=truth)
