"""Valid time against initial error, when the equations are slightly wrong too."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from rcwidgets import metrics
from rcwidgets._validation import Array
from rcwidgets.explorers import _lorenz
from rcwidgets.systems import Lorenz
from rcwidgets.widgets import Explorer, LogSlider, panel, theme

INITIAL_ERRORS = np.logspace(-11, -1, 6)
N_STARTS, HORIZON = 15, 1900


@lru_cache(maxsize=64)
def _valid_times(rho_error: float, seed: int) -> Array:
    u = _lorenz.orbit(seed)
    truths = [u[600 * start :][:HORIZON] for start in range(N_STARTS)] * len(INITIAL_ERRORS)
    errors = np.repeat(INITIAL_ERRORS, N_STARTS)[:, None] * u.std(axis=0)
    measured = np.array([truth[0] for truth in truths]) + errors
    forecasts = Lorenz(rho=28 * (1 + rho_error)).simulate(HORIZON, initial=measured)
    times = metrics.valid_time(truths, forecasts, dt=_lorenz.STEP, reference=u)
    return times.reshape(-1, N_STARTS)


def experiment(rho_error: float, seed: int) -> dict[str, Any]:
    times = _valid_times(rho_error, seed)
    medians = np.median(times, axis=1)
    return {
        "runs": {"error": np.repeat(INITIAL_ERRORS, N_STARTS), "time": times.ravel()},
        "median": {"error": INITIAL_ERRORS, "time": medians},
        "law": {"error": INITIAL_ERRORS, "time": np.log(0.4 / INITIAL_ERRORS)},
        "summary": f"With the best measurement, the median forecast is valid for "
        f"{medians[0]:.1f} Lyapunov times.",
    }


def plot(sources: dict[str, Any]) -> Any:
    figure = panel(
        "Valid time",
        "initial error (more precise to the right)",
        "Lyapunov times",
        x_range=(0.4, 2e-12),
        y_range=(0, 32),
        x_axis_type="log",
        height=270,
    )
    figure.scatter(
        "error",
        "time",
        source=sources["runs"],
        color=theme.FORECAST,
        alpha=0.35,
        size=6,
        legend_label="one start",
    )
    line = partial(figure.line, "error", "time", line_width=theme.LINE_WIDTH)
    line(source=sources["median"], color=theme.FORECAST, legend_label="median")
    line(source=sources["law"], color=theme.MUTED, legend_label="exponential growth")
    return figure


def model_error(rho_error: float = 1e-6, seed: int = 0) -> Explorer:
    """The ceiling that a wrong parameter puts on a forecast.

    A figure of chapter 1.

    Examples
    --------
    >>> model_error().settings
    {'rho_error': 1e-06}
    """
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [
            LogSlider(
                "rho_error",
                1e-12,
                0.1,
                1,
                rho_error,
                zero=True,
                label="Relative error in ρ",
                stops=13,
            )
        ],
        title="Slightly wrong equations",
        description=(
            "Valid time rises in a straight line as the measurement gains digits, then levels "
            "off. The larger the error in the equations, the lower the plateau."
        ),
        presets={"Exact equations": {"rho_error": 0}, "One per cent off": {"rho_error": 0.01}},
    )
