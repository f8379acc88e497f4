"""Forecasts from many origins within one series."""

import warnings
from typing import Any

import numpy as np

from rcwidgets._validation import Array
from rcwidgets.forecasting.closed_loop import DivergenceWarning
from rcwidgets.forecasting.gaps import complete_rows


def spread(length: int, most: int) -> np.ndarray:
    """Up to ``most`` positions. Golden-ratio steps are even, yet never in step with a season."""
    if length <= most:
        return np.arange(length)
    return np.unique((np.arange(most) * 0.6180339887 % 1 * length).astype(int))


def origins_between(values: Array, start: int, stop: int, most: int) -> np.ndarray:
    """Up to ``most`` rows in [start, stop) that follow a complete row."""
    possible = start + np.flatnonzero(complete_rows(values[start - 1 : stop - 1]))
    return possible[spread(len(possible), most)]


def rolling_forecasts(model: Any, values: Array, origins: np.ndarray, horizon: int) -> Array:
    """``(origins, horizon, channels)``, each from the rows before it. Divergence shows as NaN."""
    shaped = values.reshape(len(values), *model.layout_.shape)
    lead, heard = max(4 * model.washout_, 500), 0
    states: list[Array] = []
    for origin in origins:
        # Near origins share their history; a distant one needs only its own recent past.
        state = states[-1] if states and origin - heard <= lead else None
        start = heard if state is not None else max(origin - lead, 0)
        states.append(model.synchronize(shaped[start:origin], state))
        heard = origin
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DivergenceWarning)
        return model.rollout(np.array(states), horizon).reshape(len(origins), horizon, -1)


def futures(values: Array, origins: np.ndarray, horizon: int) -> Array:
    """What `rolling_forecasts` estimates; NaN past the end."""
    rows = origins[:, None] + np.arange(horizon)
    return np.where((rows < len(values))[..., None], values[rows.clip(max=len(values) - 1)], np.nan)
