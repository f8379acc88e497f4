"""Two runs of the exact equations, from starts a tiny distance apart."""

from functools import partial
from typing import Any

import numpy as np

from rcwidgets import metrics
from rcwidgets.explorers import _lorenz
from rcwidgets.explorers._forecast_panel import add_threshold, forecast_panel, forecast_tables
from rcwidgets.systems import Lorenz
from rcwidgets.widgets import Explorer, LogSlider, Slider, panel, theme

HORIZON, SPACING = 2200, 500

CODE = """\
from rcwidgets import metrics, systems

lorenz = systems.Lorenz()
u = lorenz.simulate(12_000, random_state={seed})
truth = u[500 * {start} :][:2200]
measured = truth[0] + {initial_error} * u.std(axis=0)
forecast = lorenz.simulate(2200, initial=measured)
valid = metrics.valid_time(truth, forecast, dt=0.02 * 0.906, reference=u)
print(f"{{valid:.1f}} Lyapunov times")"""


def experiment(initial_error: float, start: int, seed: int) -> dict[str, Any]:
    u = _lorenz.orbit(seed)
    truth = u[SPACING * start :][:HORIZON]
    forecast = Lorenz().simulate(HORIZON, initial=truth[0] + initial_error * u.std(axis=0))
    valid = metrics.valid_time(truth, forecast, dt=_lorenz.STEP, reference=u)
    times = _lorenz.STEP * np.arange(HORIZON)
    errors = metrics.error_curve(truth, forecast, reference=u)
    return {
        **forecast_tables(times[::2], truth[::2, 0], forecast[::2, 0], valid),
        "error": {"time": times[::4], "error": errors[::4]},
        "law": {"time": [0, np.log(10 / initial_error)], "error": [initial_error, 10]},
        "summary": f"Valid for {valid:.1f} Lyapunov times (shaded). "
        f"Steady exponential growth would give {np.log(0.4 / initial_error):.1f}.",
    }


def plot(sources: dict[str, Any]) -> list[Any]:
    span = (0, HORIZON * _lorenz.STEP)
    series = forecast_panel(sources, "The two runs", _lorenz.TIME_LABEL, "x", span, _lorenz.X_RANGE)
    error = panel(
        "The distance between them",
        _lorenz.TIME_LABEL,
        "normalized error",
        x_range=series.x_range,
        y_range=(1e-14, 10),
        y_axis_type="log",
    )
    line = partial(error.line, "time", "error", line_width=theme.LINE_WIDTH)
    line(source=sources["error"], color=theme.FORECAST, legend_label="measured")
    line(source=sources["law"], color=theme.MUTED, legend_label="exponential growth")
    add_threshold(error)
    return [series, error]


def butterfly(initial_error: float = 1e-4, seed: int = 0) -> Explorer:
    """How long a perfect model forecasts, given an imperfect measurement.

    A figure of chapter 1.

    Examples
    --------
    >>> butterfly().settings
    {'initial_error': 0.0001, 'start': 1}
    """
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [
            LogSlider(
                "initial_error", 1e-12, 0.1, 0.25, initial_error, label="Initial error", stops=12
            ),
            Slider("start", 1, 8, label="Starting point"),
        ],
        title="Perfect equations, an imperfect measurement",
        description=(
            "Two runs of the Lorenz system overlap, then separate. On a log scale their distance "
            "climbs along a straight line, so each tenfold cut in the initial error delays the "
            "separation by about the same time."
        ),
        presets={
            "Two digits": {"initial_error": 1e-2},
            "Six digits": {"initial_error": 1e-6},
            "Twelve digits": {"initial_error": 1e-12},
        },
        code=CODE,
    )
