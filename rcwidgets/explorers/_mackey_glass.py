"""The test that the TCRC figures share: 286 steps of Mackey-Glass, from ten unseen starts."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from rcwidgets import metrics
from rcwidgets._validation import Array
from rcwidgets.explorers._forecast_panel import (
    divergence_note,
    forecast_panel,
    forecast_tables,
    median_position,
    quietly,
)
from rcwidgets.forecasting import Forecaster
from rcwidgets.reservoirs import Reservoir
from rcwidgets.systems import MackeyGlass
from rcwidgets.widgets import panel

N_TRAINING, HORIZON, RIDGE = 2000, 286, 1e-14
# Without a trace of noise, many settings fit well and then diverge, which hides the trends.
NOISE = 1e-4
STARTS = range(2500, 7500, 500)
#: Errors are drawn within these, so that a diverged forecast sits at the top.
ERROR_RANGE = (1e-12, 10.0)


def code(reservoir: str, tau: str = "17") -> str:
    """The template that reproduces `score` for a reservoir written as text."""
    return f"""\
import numpy as np
from rcwidgets import TCRC, Forecaster, metrics, systems

x = systems.MackeyGlass({tau}).simulate(8000, random_state={{seed}})[:, 0]
x = (x - x.mean()) / x.std()
tcrc = {reservoir}
model = Forecaster(tcrc, ridge=1e-14, noise=1e-4).fit(x[:2000])
starts = range(2500, 7500, 500)
forecasts = model.forecast([x[t - 100 : t] for t in starts], 286)
errors = metrics.mse([x[t : t + 286] for t in starts], forecasts)
print(f"{{{{np.sort(errors)[5]:.0e}}}}")"""


@lru_cache(maxsize=16)
def series(tau: float, seed: int) -> Array:
    x = MackeyGlass(tau).simulate(8000, random_state=seed)[:, 0]
    x = (x - x.mean()) / x.std()
    x.flags.writeable = False
    return x


class Score(NamedTuple):
    """The forecast whose error is the median."""

    truth: Array
    forecast: Array
    error: float

    @property
    def drawn_error(self) -> float:
        return float(np.clip(self.error, *ERROR_RANGE))

    @property
    def verdict(self) -> str:
        return f"Median MSE over ten starts: {self.error:.0e}.{divergence_note(self.forecast)}"

    def tables(self) -> dict[str, Any]:
        valid = metrics.valid_time(self.truth, self.forecast)
        return forecast_tables(np.arange(HORIZON), self.truth, self.forecast, valid)


def score(reservoir: Reservoir, tau: float, seed: int) -> Score:
    x = series(tau, seed)
    model = Forecaster(reservoir, RIDGE, noise=NOISE).fit(x[:N_TRAINING])
    forecasts = quietly(model.forecast, [x[t - 100 : t] for t in STARTS], HORIZON)
    truths = [x[t : t + HORIZON] for t in STARTS]
    errors = metrics.mse(truths, forecasts)
    typical = median_position(errors)
    return Score(truths[typical], forecasts[typical], errors[typical])


def series_panel(sources: dict[str, Any]) -> Any:
    title = "The median forecast, shaded while valid"
    return forecast_panel(sources, title, "steps ahead", "x", (0, HORIZON), (-3.2, 2.6), 180)


def error_panel(title: str, x_label: str, **options: Any) -> Any:
    y_range = (ERROR_RANGE[0] / 4, 4 * ERROR_RANGE[1])
    return panel(title, x_label, "MSE", y_range=y_range, y_axis_type="log", **options)
