"""How wide a prediction band must be, judged by errors on data that the model has not seen."""

from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import ndtri, stdtrit
from sklearn.base import clone

from rcwidgets._validation import Array
from rcwidgets.forecasting.gaps import complete_rows
from rcwidgets.forecasting.rolling import futures, origins_between, rolling_forecasts

HELD_OUT_SHARE = 1 / 3
MAX_ORIGINS = 200
MIN_ORIGINS = 5
MAX_HELD_OUT = 20_000
_GROWTHS = np.r_[0, 2.0 ** np.arange(-1, 6)]


class Bands(NamedTuple):
    """A forecast and the edges of its prediction band, each in the form of the history.

    >>> Bands([2.0], [1.0], [3.0]).upper
    [3.0]
    """

    forecast: Any
    lower: Any
    upper: Any


def longest_horizon(values: Array) -> int:
    return int(complete_rows(values).sum()) // 2 - MIN_ORIGINS + 1


class Widths(NamedTuple):
    """Half-widths that may grow with the height of the forecast above each channel's ``floor``."""

    at_floor: Array  # (horizon, channels), counted from a complete row
    floor: Array
    growth: Array

    def around(self, forecasts: Array) -> Array:
        """For ``(..., steps, channels)`` forecasts of the last steps of the horizon."""
        heights = np.fmax(forecasts - self.floor, 0)
        return self.at_floor[-forecasts.shape[-2] :] * (1 + self.growth * heights)


def measure_widths(model: Any, values: Array, horizon: int, level: float) -> Widths:
    """From the errors of a copy of ``model`` that is fitted without the last rows."""
    known = np.flatnonzero(complete_rows(values))
    if horizon > longest_horizon(values):
        raise ValueError(
            f"A band that reaches {horizon} steps past the last complete row is measured on the "
            f"history, which needs {2 * (horizon + MIN_ORIGINS - 1)} samples for that; it has "
            f"{len(known)}."
        )
    share = min(int(HELD_OUT_SHARE * len(known)), max(MAX_HELD_OUT, 10 * horizon))
    n_held = max(share, horizon + MIN_ORIGINS - 1)
    split = known[-n_held]
    origins = origins_between(values, split, known[-1] + 1, MAX_ORIGINS)
    truth = futures(values, origins, horizon)
    if not np.isfinite(truth).any(axis=(0, 1)).all():
        raise ValueError("A band is measured on the history's last third, which is mostly gaps.")
    blind = clone(model).fit(values[:split].reshape(split, *model.layout_.shape))
    forecasts = rolling_forecasts(blind, values, origins, horizon)
    errors, floor = np.abs(forecasts - truth), np.nanmin(values, axis=0)
    # A forecast that diverged counts as having missed by the whole range of the data.
    missed = np.nanmax(values, axis=0) - floor
    errors = np.where(np.isnan(errors) & np.isfinite(truth), missed, errors)
    growth = _growth(model, values, floor, np.where(missed > 0, missed, 1))
    errors /= 1 + growth * np.fmax(forecasts - floor, 0)
    each = [_widths(channel, n_held, level) for channel in np.moveaxis(errors, 2, 0)]
    return Widths(np.transpose(each), floor, growth)


def _growth(model: Any, values: Array, floor: Array, span: Array) -> Array:
    """The g for which one-step errors are most likely in proportion to 1 + g·height.

    The held-out rows span too few heights to show it, so all recent rows are used.
    """
    recent = values[-MAX_HELD_OUT:]
    estimates = model.predict(recent.reshape(len(recent), *model.layout_.shape))
    estimates = estimates.reshape(recent.shape)[model.washout_ : -1]
    errors = np.abs(estimates - recent[model.washout_ + 1 :]) / span
    scored, heights = np.isfinite(errors), np.fmax(estimates - floor, 0) / span
    counts = scored.sum(axis=0)

    def surprise(growth: float) -> Array:  # less the log likelihood, for Laplace's distribution
        scales = 1 + growth * heights
        mean = np.sum(errors / scales, axis=0, where=scored) / np.maximum(counts, 1)
        return counts * np.log(mean + 1e-12) + np.sum(np.log(scales), axis=0, where=scored)

    return _GROWTHS[np.argmin([surprise(growth) for growth in _GROWTHS], axis=0)] / span


def _widths(errors: Array, n_held: int, level: float) -> Array:
    """One channel's, from ``(origins, horizon)`` absolute errors."""
    unit = np.nanmax(errors)
    if not unit:
        return np.zeros(errors.shape[1])
    counts = np.isfinite(errors).sum(axis=0)
    squares = np.nansum((errors / unit) ** 2, axis=0) / np.maximum(counts, 1)
    # Errors do not shrink with the horizon, so any dip is chance.
    spread = unit * np.sqrt(isotonic_regression(squares, weights=counts + 1e-9).x)
    spread = np.maximum(spread, 1e-16 * unit)
    tail = (1 + level) / 2
    shape = np.nanquantile(errors / spread, level)
    # Overlapping forecasts repeat their errors. Student's t allows for how few are independent.
    independent = np.clip(n_held / np.arange(1, len(counts) + 1) ** 0.5, 3, np.maximum(counts, 3))
    return spread * shape * stdtrit(independent, tail) / ndtri(tail)
