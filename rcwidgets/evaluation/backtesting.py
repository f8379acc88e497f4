"""Forecasts from many past origins, scored against what followed and against simple rivals."""

from itertools import pairwise
from typing import Any, Literal

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import clone

from rcwidgets._series import Trajectory, read_trajectory
from rcwidgets._validation import Array, check_integer, check_number, check_size, is_auto
from rcwidgets.evaluation.backtest_result import Backtest
from rcwidgets.evaluation.simple_rivals import autoregression, repeating
from rcwidgets.forecasting import traits
from rcwidgets.forecasting.bands import longest_horizon, measure_widths
from rcwidgets.forecasting.gaps import complete_rows
from rcwidgets.forecasting.model import Model, read_training_series
from rcwidgets.forecasting.rolling import futures, origins_between, rolling_forecasts

MIN_TRAINING = 8
_ROWS_FOR_SEASON = 6000


def backtest(
    model: Any,
    series: Any,
    horizon: int = 12,
    *,
    start: float = 0.5,
    n_refits: int = 4,
    n_origins: int = 200,
    season: int | Literal["auto"] | None = "auto",
    level: float | None = 0.9,
    n_jobs: int | None = None,
) -> Backtest:
    """Score ``model`` from rolling origins, beside persistence, seasonal naive and autoregression.

    No forecast, fit or band uses a sample from its origin on. Gaps are never scored.

    Parameters
    ----------
    model
        It is copied and refitted, and so left unchanged.
    series
        One trajectory, ``(time,)`` or ``(time, channels)``.
    horizon
        Steps in each forecast.
    start
        The share of the complete rows that precedes the first origin.
    n_refits, n_origins
        The rest is cut into ``n_refits`` stretches, with at most ``n_origins`` origins in all.
        Before each stretch, the model and the autoregression are fitted on all that came earlier.
    season
        The period of the seasonal-naive forecast, or None to leave it out. "auto" takes the cycle,
        in the data or in the calendar, that repeated best before the first origin.
    level
        The probability of the `Forecaster.bands` whose coverage is measured, or None for none.
    n_jobs
        joblib's number of processes.

    Returns
    -------
    Backtest
        Every forecast, and tables of their errors.

    Examples
    --------
    >>> from rcwidgets import Forecaster, datasets
    >>> result = backtest(Forecaster(), datasets.el_nino()["nino12"], n_refits=1, level=None)
    >>> result.errors.shape
    (12, 4)
    >>> bool(result.scores["model"] < result.scores["persistence"])
    True
    """
    if not isinstance(model, Model):
        raise TypeError(f"model must be a Forecaster, such as Forecaster(); got {model!r}.")
    horizon = check_integer("horizon", horizon, 1)
    n_refits = check_integer("n_refits", n_refits, 1)
    each = max(check_integer("n_origins", n_origins, 1) // n_refits, 1)
    trajectory = read_trajectory(series, "series", gaps=True)
    values = read_training_series(series)[0].values
    known = np.flatnonzero(complete_rows(values))
    n_before = int(check_number("start", start, 0, 1, above=True) * len(known))
    if n_before < MIN_TRAINING or len(known) - n_before < horizon:
        raise ValueError(
            f"Of {len(known)} complete rows, start={start} leaves {n_before} to train on and "
            f"{len(known) - n_before} to test on; at least {MIN_TRAINING} and horizon={horizon} "
            "are needed."
        )
    first, stop = known[n_before], known[-1] - horizon + 2
    check_size(f"horizon={horizon}", 5 * each * n_refits * horizon * values.shape[1])
    level = None if level is None else check_number("level", level, 0, 0.999, above=True)
    if season is not None:
        automatic = is_auto("season", season)
        season = _season(trajectory, first) if automatic else check_integer("season", season, 2)

    cuts = np.unique(np.linspace(first, stop, n_refits + 1).astype(int))
    folds = [(cut, origins_between(values, cut, end, each)) for cut, end in pairwise(cuts)]
    folds = [(cut, origins) for cut, origins in folds if len(origins)]
    if not folds:
        raise ValueError(f"There is no complete row to forecast from after row {first}.")
    shaped = values.reshape(len(values), *trajectory.layout.shape)
    results = Parallel(n_jobs)(
        delayed(_fold)(model, shaped[: origins[-1]], cut, origins, horizon, season, level)
        for cut, origins in folds
    )
    stacked = {name: np.concatenate([each[name] for each in results]) for name in results[0]}
    widths = stacked.pop("widths")
    origins = np.concatenate([origins for _, origins in folds])
    truth = futures(values, origins, horizon)
    return Backtest(trajectory, origins, truth, stacked, widths, level, season)


def _fold(
    model: Any,
    series: Array,
    cut: int,
    origins: np.ndarray,
    horizon: int,
    season: int | None,
    level: float | None,
) -> dict[str, Array]:
    values, fitted = series.reshape(len(series), -1), clone(model).fit(series[:cut])
    results = {"model": rolling_forecasts(fitted, values, origins, horizon)}
    for name, period in {"persistence": 1, "seasonal naive": season}.items():
        if period:
            histories = (values[max(end - 100 * period, 0) : end] for end in origins)
            results[name] = np.array([repeating(past, period, horizon) for past in histories])
    channels = [
        rolling_forecasts(autoregression(channel[:cut]), channel, origins, horizon)
        for channel in values.T
    ]
    results["autoregression"] = np.concatenate(channels, axis=2)
    results["widths"] = np.full(results["model"].shape, np.nan)
    # Early in a short series there is too little to measure a band's far end on.
    if level and (reach := min(horizon, longest_horizon(values[:cut]))) > 0:
        widths = measure_widths(fitted, values[:cut], reach, level)
        results["widths"][:, :reach] = widths.around(results["model"][:, :reach])
    return results


def _season(trajectory: Trajectory, first: int) -> int | None:
    """Of the data's own cycles and the calendar's, the one that repeated best before ``first``."""
    rows = traits.standardized(trajectory.values[:first][-_ROWS_FOR_SEASON:])
    periods = [*traits.seasons(rows), *traits.seasons(rows, lasting=False)]
    index = trajectory.index
    index = index.to_timestamp() if isinstance(index, pd.PeriodIndex) else index
    if isinstance(index, pd.DatetimeIndex):
        step = (index[-1] - index[0]) / (len(index) - 1) / pd.Timedelta(days=1)
        calendar = [round(days / step) for days in (1, 7, 365.25)]
        periods += [period for period in calendar if 2 <= period < rows.shape[1]]
    return min(periods, key=lambda period: traits.change_over(rows, period), default=None)
