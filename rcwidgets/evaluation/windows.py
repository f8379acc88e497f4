"""Scoring a trial on windows at the end of the data."""

import time
import warnings
from typing import Any

import numpy as np
from sklearn.base import clone

from rcwidgets._validation import Array, check_integer, check_number
from rcwidgets.forecasting import DivergenceWarning, ShortHistoryWarning
from rcwidgets.forecasting.gaps import complete_rows
from rcwidgets.forecasting.penalty import last_rows
from rcwidgets.forecasting.recipe import statistics_of
from rcwidgets.forecasting.washout import MAX_WASHOUT
from rcwidgets.reservoirs import NGRC, TCRC, Hybrid, LocalStates
from rcwidgets.reservoirs.fields import split_shape

N_WINDOWS = 20
N_FIELD_WINDOWS = 2  # each already averages over many sites


def count_features(model: Any, data: list[Array]) -> int:
    """The features of an `NGRC` or `TCRC`, at any depth within ``model``; otherwise 0."""
    reservoir, n_channels = getattr(model, "reservoir", None), data[0][0].size
    doubling = 1
    while isinstance(reservoir, (Hybrid, LocalStates)):
        if isinstance(reservoir, LocalStates):
            grid, n_variables = split_shape(data[0].shape[1:])
            n_channels = n_variables * check_integer("patch", reservoir.patch, 1) ** len(grid)
        elif reservoir.mode != "output":
            doubling *= 2
        reservoir = reservoir.reservoir
    return reservoir.n_features(doubling * n_channels) if isinstance(reservoir, (NGRC, TCRC)) else 0


def _between_known_rows(values: Array, origins: np.ndarray) -> np.ndarray:
    complete = complete_rows(values.reshape(len(values), -1))
    return origins[complete[origins - 1] & complete[origins]]


class Windows:
    """Training data, and histories and futures that lie after it."""

    def __init__(
        self, data: list[Array], horizon: int, held_out: float, max_features: int, fields: bool
    ):
        self._max_features = max_features
        self._horizon = horizon = check_integer("horizon", horizon, 1)
        lengths = np.array(list(map(len, data)))
        n_held = int(check_number("held_out", held_out, 0, 0.9, above=True) * lengths.sum())
        splits = lengths - last_rows(lengths, n_held)
        # A stub that is much shorter than the other trajectories might not outlast the washout.
        splits[1:] *= 2 * splits[1:] >= lengths.min()
        firsts = np.where(splits == 0, lengths // 2, splits)
        self._training = [values[:end] for values, end in zip(data, splits, strict=True) if end]
        possible = [
            np.arange(first, len(values) - horizon + 1)
            for values, first in zip(data, firsts, strict=True)
        ]
        if not fields:
            possible = list(map(_between_known_rows, data, possible))
        counts = np.array(list(map(len, possible)))
        if not (counts.any() and self._training):
            raise ValueError(
                f"horizon={horizon} does not fit in the {n_held} held-out sample(s). "
                "Give more data, a shorter horizon or a larger held_out. Of a trajectory that is "
                "held out whole, the first half is history."
            )
        picks = np.unique(
            np.linspace(0, counts.sum() - 1, N_FIELD_WINDOWS if fields else N_WINDOWS).astype(int)
        )
        owners = np.searchsorted(np.cumsum(counts), picks, side="right")
        ends = np.concatenate(possible)[picks]
        starts = [(data[owner], end) for owner, end in zip(owners, ends, strict=True)]
        self._histories = [values[max(end - MAX_WASHOUT, 0) : end] for values, end in starts]
        self._futures = np.array([values[end : end + horizon] for values, end in starts])
        rows, shape = (
            [values.reshape(len(values), -1) for values in self._training],
            data[0].shape[1:],
        )
        self._scale = statistics_of(rows, shape, fields).standardizing().scale.reshape(shape)

    def score(self, model: Any, refusals: tuple[type[Exception], ...]) -> dict[str, Any]:
        caught: tuple[type[Exception], ...] = (DivergenceWarning, ShortHistoryWarning, *refusals)
        began, loss, failure = time.perf_counter(), np.nan, ""
        try:
            if (count := count_features(model, self._training)) > self._max_features:
                raise ValueError(f"{count:,} features are more than max_features.")
            with warnings.catch_warnings():
                warnings.simplefilter("error", DivergenceWarning)
                warnings.simplefilter("error", ShortHistoryWarning)
                fitted = clone(model).fit(self._training)
                length = max(2 * fitted.washout_, fitted.min_history_, 100)
                forecasts = fitted.forecast([h[-length:] for h in self._histories], self._horizon)
            errors = np.square((np.array(forecasts) - self._futures) / self._scale)
            means = np.nanmean(errors.reshape(len(errors), -1), axis=1)  # the NaN are gaps
            loss = float(np.exp(np.log(means + 1e-32).mean()))
        except caught as error:
            failure = str(error)
        return {"loss": loss, "seconds": time.perf_counter() - began, "failure": failure}
