"""Two scores of a recipe on a series, for each of several penalties. Lower is better."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rcwidgets._blas import threads_for
from rcwidgets._validation import Array
from rcwidgets.forecasting.closed_loop import free_run
from rcwidgets.forecasting.gaps import bridge, segments
from rcwidgets.forecasting.penalty import candidate_penalties, loss_table
from rcwidgets.forecasting.recipe import Loop, Preparation, Recipe, prepare
from rcwidgets.forecasting.rolling import futures, origins_between
from rcwidgets.forecasting.training import washed_out
from rcwidgets.readouts.ridge import Factorization

#: A trial sees the latest rows only, so its cost does not grow with the series.
MAX_ROWS = 6000
MAX_TRAJECTORIES = 8
HELD_OUT_SHARE = 0.3
N_STARTS = 32
MAX_HORIZON = 24
# A penalty that is this much more surprising than the best is not worth forecasting with.
_HOPELESS = 3.0


class Trial:
    """Each score is None if the series is too short for the recipe."""

    def __init__(self, data: Sequence[Array]):
        kept = sorted(data, key=len)[-MAX_TRAJECTORIES:]
        self._data = [values[-MAX_ROWS:] for values in kept if 2 * len(values) >= len(kept[-1])]
        splits = [len(values) - int(HELD_OUT_SHARE * len(values)) for values in self._data]
        self._training = [values[:split] for values, split in zip(self._data, splits, strict=True)]
        self._horizon = int(np.clip((len(self._data[0]) - splits[0]) // 2, 1, MAX_HORIZON))
        self._origins = [
            origins_between(values, split, len(values), N_STARTS // len(self._data))
            for values, split in zip(self._data, splits, strict=True)
        ]
        starts = zip(self._data, self._origins, strict=True)
        self._truth = np.concatenate([futures(*start, self._horizon) for start in starts])
        spans = np.fmax.reduce(self._data[-1]) - np.fmin.reduce(self._data[-1])
        self._unit = np.where(spans > 0, spans, 1.0)

    def surprises(self, recipe: Recipe) -> pd.Series | None:
        """How improbable the one-step errors are, over all rows and in the data's own units."""
        if not (result := _fitted(recipe, self._data)):
            return None
        prepared, fitted = result
        usual = candidate_penalties(fitted)
        penalties = [100 * usual[0], 10 * usual[0], *usual]
        penalties = penalties if recipe.ridge is None else [recipe.ridge]
        units = np.log(prepared.lesson.scaling.scale)
        if prepared.differenced:
            units += np.log(prepared.differenced[1].scale)
        # Recipes lose different rows to their warm-up. This is the luck that it could bring.
        luck = np.sqrt(2 / fitted.n_rows - 2 / sum(map(len, self._data)))
        with threads_for(prepared.kernel.n_features):
            surprises = fitted.surprise(penalties)
        losses = loss_table(penalties, (surprises + 2 * units).mean(axis=1) + luck)
        return losses[losses <= losses.min() + _HOPELESS]

    def forecast_losses(self, recipe: Recipe, penalties: Sequence[float] | None) -> Array | None:
        """The log of the mean squared error on the last rows, averaged over steps and channels."""
        if not (np.isfinite(self._truth).any() and (result := _fitted(recipe, self._training))):
            return None
        prepared, fitted = result
        usual = candidate_penalties(fitted)
        penalties = usual[:9] if penalties is None else penalties
        with threads_for(prepared.kernel.n_features):
            bridging, *readouts = fitted.path([usual[2], *penalties])
        states = self._starts(prepared.loop(bridging))
        loops = map(prepared.loop, readouts)
        runs = (loop.scaling.undo(free_run(*loop[:3], states, self._horizon)) for loop in loops)
        return np.array([self._loss(forecasts) for forecasts in runs])

    def check_differences(self) -> None:
        if max(map(len, segments(self._data))) < 3:
            raise ValueError(
                "The series trends, but learning its changes takes three complete rows running, "
                "and its gaps leave only two. Resample it to a longer step, or interpolate it."
            )

    def persistence_loss(self) -> float:
        latest = [
            values[origins - 1] for values, origins in zip(self._data, self._origins, strict=True)
        ]
        return self._loss(np.concatenate(latest)[:, None])

    def _loss(self, forecasts: Array) -> float:
        known = np.isfinite(self._truth)
        errors = np.nan_to_num((forecasts - self._truth) / self._unit, nan=1e15)
        squares, counts = np.square(errors * known).sum(axis=0), known.sum(axis=0)
        return float(np.log(squares[counts > 0] / counts[counts > 0] + 1e-32).mean())

    def _starts(self, loop: Loop) -> Array:
        states = []
        for values, origins in zip(self._data, self._origins, strict=True):
            scaled, state = loop.scaling.apply(values), None
            for start, origin in zip([0, *origins], origins, strict=False):
                state = bridge(*loop[:3], scaled[start:origin], state)[1]
                states.append(state)
        return np.array(states)


def _fitted(recipe: Recipe, data: list[Array]) -> tuple[Preparation, Factorization] | None:
    try:
        prepared = prepare(recipe, data, data[0].shape[1:])
    except ValueError:  # any fault in the settings shows again in the fit itself
        return None
    stops = [len(values) - 1 for values in prepared.lesson.trajectories]
    pairs = washed_out(prepared.kernel, prepared.lesson).pairs(stops)
    with threads_for(prepared.kernel.n_features):
        return prepared, Factorization(recipe.intercept).add(pairs)
