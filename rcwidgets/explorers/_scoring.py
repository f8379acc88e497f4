"""The test that the readout figures share: Lorenz forecasts from unseen starts."""

from typing import Any, NamedTuple

import numpy as np

from rcwidgets import metrics
from rcwidgets._validation import Array
from rcwidgets.explorers import _lorenz
from rcwidgets.explorers._forecast_panel import median_position, quietly

N_HISTORY, HORIZON = 150, 600
STARTS = range(5000, 11_300, 300)
TIMES = _lorenz.STEP * np.arange(HORIZON)


class Scores(NamedTuple):
    truths: list[Array]
    forecasts: list[Array]
    valid_times: Array
    errors: Array  # the median over starts, at each step

    @property
    def typical(self) -> int:
        """The start whose valid time is the median."""
        return median_position(self.valid_times)


def score(model: Any, observed: Array, truth: Array, n_training: int) -> Scores:
    """Fit on the start of ``observed``, and forecast from its later parts."""
    model.fit(observed[:n_training])
    forecasts = quietly(model.forecast, [observed[t - N_HISTORY : t] for t in STARTS], HORIZON)
    truths = [truth[t : t + HORIZON] for t in STARTS]
    valid_times = metrics.valid_time(truths, forecasts, dt=_lorenz.STEP, reference=truth)
    errors = np.median(metrics.error_curve(truths, forecasts, reference=truth), axis=0)
    return Scores(truths, forecasts, valid_times, errors)
