"""What ``ridge="auto"`` sees, on measurements with more or less noise."""

from functools import partial
from typing import Any

import numpy as np

from rcwidgets.explorers import _lorenz
from rcwidgets.explorers._forecast_panel import divergence_note, forecast_panel, forecast_tables
from rcwidgets.explorers._scoring import TIMES, score
from rcwidgets.forecasting import Forecaster
from rcwidgets.reservoirs import ESN
from rcwidgets.widgets import Explorer, LogSlider, panel, theme
from rcwidgets.widgets.controls import format_number


def experiment(measurement_noise: float, n_samples: int, seed: int) -> dict[str, Any]:
    u = _lorenz.orbit(seed)
    errors = np.random.default_rng(seed).normal(0, measurement_noise * u.std(axis=0), u.shape)
    model = Forecaster(ESN(150, leak_rate=0.5, random_state=seed), difference=0)
    scores = score(model, u + errors, u, n_samples)
    shown, losses = scores.typical, model.validation_
    assert losses is not None
    best = float(losses.idxmin())
    forecast, valid = scores.forecasts[shown][:, 0], scores.valid_times[shown]
    beyond = "at least " if valid > TIMES[-1] else ""
    return {
        **forecast_tables(TIMES, scores.truths[shown][:, 0], forecast, valid),
        "losses": {"ridge": losses.index, "loss": losses},
        "best": {"ridge": [best], "loss": [losses.min()]},
        "summary": f"Validation picks a penalty of {format_number(best)}. On unseen data "
        f"the median forecast is valid for {beyond}{valid:.1f} Lyapunov times (shaded)."
        + divergence_note(forecast),
    }


def plot(sources: dict[str, Any]) -> list[Any]:
    losses = panel(
        "Validation",
        "ridge penalty",
        "log₁₀ of squared error",
        x_range=(1e-28, 1e6),
        x_axis_type="log",
    )
    source = sources["losses"]
    losses.line("ridge", "loss", source=source, color=theme.MUTED)
    losses.scatter("ridge", "loss", source=source, color=theme.MUTED, size=5, legend_label="tried")
    losses.scatter(
        "ridge",
        "loss",
        source=sources["best"],
        color=theme.FORECAST,
        size=12,
        legend_label="chosen",
    )
    series = forecast_panel(
        sources, "Test", _lorenz.TIME_LABEL, "x", (0, TIMES[-1]), _lorenz.X_RANGE, height=230
    )
    return [[losses, series]]


def validation(measurement_noise: float = 1e-2, seed: int = 0) -> Explorer:
    """The penalty that closed-loop validation picks, as the data gets noisier.

    A figure of chapter 3.

    Examples
    --------
    >>> validation().settings
    {'measurement_noise': 0.01, 'n_samples': 500}
    """
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [
            LogSlider("measurement_noise", 1e-8, 0.1, 0.5, measurement_noise, zero=True, stops=9),
            LogSlider("n_samples", 250, 4000, 0.1505, 500, label="Training samples", stops=5),
        ],
        title="Letting the data choose the penalty",
        description=(
            "Validation loss is plotted against the ridge penalty, with the lowest point marked. "
            "As measurement noise grows the loss rises, the chosen penalty tends to grow, and the "
            "test forecast beside it parts from the truth sooner."
        ),
        presets={"Clean": {"measurement_noise": 0}, "10% noise": {"measurement_noise": 0.1}},
    )
