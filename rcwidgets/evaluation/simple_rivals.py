"""The simple forecasts that a model must beat to be worth its trouble."""

import numpy as np
import scipy.linalg
from numpy.lib.stride_tricks import sliding_window_view

from rcwidgets._validation import Array
from rcwidgets.forecasting import Forecaster
from rcwidgets.forecasting.gaps import complete_rows
from rcwidgets.forecasting.traits import standardized
from rcwidgets.reservoirs import NGRC

MAX_ORDER = 60
_ROWS_FOR_ORDER = 5000


def repeating(history: Array, period: int, horizon: int) -> Array:
    """The latest known value at the same point of the period. A period of 1 is persistence."""
    n_periods = -(-len(history) // period)
    padded = np.full((n_periods * period, history.shape[1]), np.nan)
    padded[-len(history) :] = history
    newest_first = padded.reshape(n_periods, period, -1)[::-1]
    latest = np.take_along_axis(newest_first, np.isnan(newest_first).argmin(axis=0)[None], 0)[0]
    if period > 1:
        latest = np.where(np.isnan(latest), repeating(history, 1, 1), latest)
    return latest[np.arange(horizon) % period]


def autoregression(values: Array) -> Forecaster:
    """Least squares on one channel's latest samples, as many as Akaike's criterion prefers."""
    return Forecaster(NGRC(_order(values) - 1, degree=1), 0.0, difference=0).fit(values)


def _order(values: Array) -> int:
    values = standardized(values[-_ROWS_FOR_ORDER:, None]).ravel()  # empty if it is constant
    # The longest order that the gaps leave four rows a coefficient for.
    for most in range(min(MAX_ORDER, len(values) // 5), 1, -1):
        windows = sliding_window_view(values, most + 1)[:, ::-1]
        if len(windows := windows[complete_rows(windows)]) >= 4 * most:
            break
    else:
        return 1
    # The last column of R shows what each further lag takes off the residual.
    rows = np.c_[np.ones(len(windows)), windows[:, 1:], windows[:, 0]]
    squares = scipy.linalg.qr(rows, mode="r")[0][: most + 2][:, -1] ** 2
    residuals = np.cumsum(squares[::-1])[::-1][2:]
    criterion = len(rows) * np.log(residuals + 1e-20 * len(rows)) + 2 * np.arange(most)
    return int(criterion.argmin()) + 1
