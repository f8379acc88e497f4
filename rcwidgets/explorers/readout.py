"""The one-step error of a readout, against the length of its closed-loop forecast."""

from functools import lru_cache, partial
from typing import Any

from rcwidgets._validation import Array
from rcwidgets.explorers import _lorenz
from rcwidgets.explorers._forecast_panel import (
    add_threshold,
    divergence_note,
    forecast_panel,
    forecast_tables,
)
from rcwidgets.explorers._scoring import TIMES, Scores, score
from rcwidgets.forecasting import Forecaster
from rcwidgets.reservoirs import ESN
from rcwidgets.widgets import Choice, Explorer, LogSlider, panel, theme
from rcwidgets.widgets.controls import format_number

CODE = """\
import numpy as np
from rcwidgets import ESN, Forecaster, metrics, systems

x = systems.Lorenz().simulate(12_000, random_state={seed})[:, 0]
model = Forecaster(ESN(random_state={seed}), ridge={ridge}, noise={noise}).fit(x[:2000])
starts = range(5000, 11_300, 300)
forecasts = model.forecast([x[t - 150 : t] for t in starts], 600)
truths = [x[t : t + 600] for t in starts]
valid = metrics.valid_time(truths, forecasts, dt=0.02 * 0.906, reference=x)
print(f"{{np.median(valid):.1f}} Lyapunov times")"""


def _scores(ridge: float, noise: float, seed: int) -> Scores:
    x = _lorenz.orbit(seed)[:, 0]
    return score(Forecaster(ESN(random_state=seed), ridge=ridge, noise=noise), x, x, 2000)


@lru_cache(maxsize=8)
def _plain_errors(seed: int) -> Array:
    return _scores(0.0, 0.0, seed).errors


def experiment(ridge: float, noise: float, seed: int) -> dict[str, Any]:
    scores = _scores(ridge, noise, seed)
    shown = scores.typical
    forecast, valid = scores.forecasts[shown], scores.valid_times[shown]
    return {
        **forecast_tables(TIMES, scores.truths[shown], forecast, valid),
        "error": {
            "time": TIMES[::2],
            "chosen": scores.errors[::2],
            "plain": _plain_errors(seed)[::2],
        },
        "first": {"time": [0], "error": scores.errors[:1]},
        "summary": f"One-step error {format_number(scores.errors[0], 2)}; valid for {valid:.1f} "
        f"Lyapunov times (shaded). Both are medians over 21 starts.{divergence_note(forecast)}",
    }


def plot(sources: dict[str, Any]) -> list[Any]:
    span = (-0.15, TIMES[-1])
    series = forecast_panel(
        sources, "The median forecast", _lorenz.TIME_LABEL, "x", span, _lorenz.X_RANGE
    )
    error = panel(
        "The median error",
        _lorenz.TIME_LABEL,
        "normalized error",
        x_range=series.x_range,
        y_range=(1e-8, 10),
        y_axis_type="log",
    )
    line = partial(error.line, "time", source=sources["error"], line_width=theme.LINE_WIDTH)
    line("chosen", color=theme.FORECAST, legend_label="this setting")
    line("plain", color=theme.ALTERNATIVE, line_dash="dashed", legend_label="no penalty or noise")
    error.scatter(
        "time",
        "error",
        source=sources["first"],
        color=theme.FORECAST,
        size=10,
        legend_label="one step",
    )
    add_threshold(error)
    return [series, error]


def readout(ridge: float = 1e-14, noise: float = 1e-5, seed: int = 0) -> Explorer:
    """Ridge penalty and training noise, on forecasts of Lorenz's x alone.

    A figure of chapter 3.

    Examples
    --------
    >>> readout().settings
    {'ridge': 1e-14, 'noise': 1e-05, 'seed': 0}
    """
    return Explorer(
        experiment,
        plot,
        [
            LogSlider("ridge", 1e-16, 100.0, 0.5, ridge, zero=True, label="Ridge penalty"),
            LogSlider("noise", 1e-7, 0.1, 0.5, noise, zero=True, label="Training noise", stops=8),
            Choice("seed", range(seed, seed + 3), label="Seed of data and reservoir"),
        ],
        title="The best fit is not the best forecast",
        description=(
            "Forecast error grows with time. With no penalty and no noise it starts lowest but "
            "usually climbs faster. With a little noise it starts higher, grows more slowly "
            "and usually crosses the threshold later. A large penalty spoils even the first step."
        ),
        presets={"Best fit": {"ridge": 0, "noise": 0}, "Too stiff": {"ridge": 1, "noise": 0}},
        code=CODE,
    )
