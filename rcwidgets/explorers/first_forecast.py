"""The opening figure: a random network continues the Lorenz system."""

from functools import partial
from typing import Any

import numpy as np

from rcwidgets import metrics
from rcwidgets.explorers import _lorenz
from rcwidgets.explorers._forecast_panel import (
    add_threshold,
    divergence_note,
    forecast_panel,
    forecast_tables,
    quietly,
)
from rcwidgets.forecasting import Forecaster
from rcwidgets.reservoirs import ESN
from rcwidgets.widgets import Explorer, LogSlider, panel, theme

PRESENT, HORIZON = 6400, 1500

CODE = """\
from rcwidgets import ESN, Forecaster, metrics, systems

u = systems.Lorenz().simulate(12_000, random_state={seed})
past, future = u[6400 - {n_samples} : 6400], u[6400:7900]
esn = ESN({n_units}, spectral_radius=0.1, leak_rate=1.0, random_state={seed})
forecast = Forecaster(esn, ridge=1e-20).fit(past).forecast(past, 1500)
valid = metrics.valid_time(future, forecast, dt=0.02 * 0.906, reference=u)
print(f"{{valid:.1f}} Lyapunov times")"""


def experiment(n_units: int, n_samples: int, seed: int) -> dict[str, Any]:
    u = _lorenz.orbit(seed)
    past, future = u[PRESENT - n_samples : PRESENT], u[PRESENT : PRESENT + HORIZON]
    esn = ESN(n_units, spectral_radius=0.1, leak_rate=1.0, random_state=seed)
    forecast = quietly(Forecaster(esn, ridge=1e-20).fit(past).forecast, past, HORIZON)
    valid = metrics.valid_time(future, forecast, dt=_lorenz.STEP, reference=u)
    times = _lorenz.STEP * np.arange(HORIZON)
    errors = metrics.error_curve(future, forecast, reference=u)
    return {
        **forecast_tables(times, future[:, 0], forecast[:, 0], valid),
        "portrait": {"x": forecast[:, 0], "z": forecast[:, 2]},
        "attractor": {"x": future[:, 0], "z": future[:, 2]},
        "error": {"time": times[::5], "error": errors[::5]},
        "summary": f"The forecast stays close for {valid:.1f} Lyapunov times (shaded)."
        + divergence_note(forecast[:, 0]),
    }


def plot(sources: dict[str, Any]) -> list[Any]:
    span = (0, HORIZON * _lorenz.STEP)
    series = forecast_panel(sources, "The future", _lorenz.TIME_LABEL, "x", span, _lorenz.X_RANGE)
    shape = panel("The same paths in space", "x", "z", x_range=_lorenz.X_RANGE, y_range=(0, 50))
    shape.line("x", "z", source=sources["attractor"], color=theme.TRUTH, alpha=0.6)
    shape.line("x", "z", source=sources["portrait"], color=theme.FORECAST, alpha=0.8)
    error = panel(
        "The error",
        _lorenz.TIME_LABEL,
        "normalized error",
        x_range=series.x_range,
        y_range=(1e-13, 10),
        y_axis_type="log",
    )
    error.line("time", "error", source=sources["error"], **theme.line(theme.FORECAST))
    add_threshold(error)
    return [series, [shape, error]]


def first_forecast(n_units: int = 100, n_samples: int = 3200, seed: int = 0) -> Explorer:
    """Reservoir size and training length against the length of a Lorenz forecast.

    The book's opening figure.

    Examples
    --------
    >>> first_forecast().settings
    {'n_units': 100, 'n_samples': 3200}
    """
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [
            LogSlider("n_units", 10, 320, 0.1, n_units, label="Units in the network", stops=9),
            LogSlider("n_samples", 100, 6400, 0.1505, n_samples, label="Training samples", stops=7),
        ],
        title="A random network forecasts chaos",
        description=(
            "The forecast of the Lorenz variable x lies on top of the truth, then parts from it. "
            "Its error climbs steadily on a log scale. More units and more data tend to lower "
            "the starting error and so lengthen the forecast. The smallest models fail at once."
        ),
        presets={
            "Too small": {"n_units": 10},
            "Too little data": {"n_samples": 100},
            "Largest": {"n_units": 320, "n_samples": 6400},
        },
        code=CODE,
    )
