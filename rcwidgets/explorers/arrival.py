"""Forecasts of the Brusselator, against the length of the history that starts them."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from rcwidgets import metrics
from rcwidgets._validation import Array
from rcwidgets.explorers._cold_start import ORIGIN, setting, starting_map
from rcwidgets.explorers._forecast_panel import (
    divergence_note,
    forecast_panel,
    forecast_tables,
    median_position,
    quietly,
)
from rcwidgets.widgets import Choice, Explorer, Slider, panel, theme
from rcwidgets.widgets.controls import format_number

HORIZON, WINDOW = 150, 5
LENGTHS = range(WINDOW, ORIGIN + 1)


@lru_cache(maxsize=2)
def _forecasts(seed: int) -> dict[str, Array]:
    """For each start, ``(history lengths, trajectories, time)``."""
    model, _, tests = setting("Brusselator", seed)
    histories = [past[-length:] for length in LENGTHS for past in tests[:, :ORIGIN]]
    zero = quietly(model.rollout, np.array(model.synchronize(histories)), HORIZON)
    states = starting_map("Brusselator", WINDOW, seed).state(list(tests[:, :ORIGIN]))
    mapped = quietly(model.rollout, np.array(states), HORIZON)
    shape = len(LENGTHS), len(tests), HORIZON
    return {"zero": zero.reshape(shape), "mapped": np.broadcast_to(mapped, shape)}


@lru_cache(maxsize=4)
def _errors(start: str, seed: int) -> Array:
    truths = list(setting("Brusselator", seed).tests[:, ORIGIN:])
    return np.array([metrics.mse(truths, list(runs)) for runs in _forecasts(seed)[start]])


def experiment(history_length: int, start: str, seed: int) -> dict[str, Any]:
    row = history_length - WINDOW
    medians = {name: np.median(_errors(name, seed), axis=1) for name in ("zero", "mapped")}
    shown = median_position(_errors(start, seed)[row])
    past, truth = np.split(setting("Brusselator", seed).tests[shown], [ORIGIN])
    forecast = _forecasts(seed)[start][row, shown]
    return {
        **forecast_tables(np.arange(HORIZON), truth, forecast, metrics.valid_time(truth, forecast)),
        "history": {"time": np.arange(-history_length, 0), "value": past[-history_length:]},
        "errors": {"length": np.array(LENGTHS), **medians},
        "chosen": {"length": [history_length], "error": [medians[start][row]]},
        "summary": f"The median forecast's mean squared error is "
        f"{format_number(medians[start][row], 2)}.{divergence_note(forecast)}",
    }


def plot(sources: dict[str, Any]) -> list[Any]:
    span = (-ORIGIN - 2, HORIZON)
    series = forecast_panel(sources, "The median forecast", "step", "concentration", span, (0, 2.2))
    errors = panel(
        "The median error",
        "history length",
        "mean squared error",
        x_range=(WINDOW - 1, ORIGIN + 1),
        y_range=(1e-6, 10),
        y_axis_type="log",
    )
    line = partial(errors.line, "length", source=sources["errors"])
    line("zero", legend_label="from zero", **theme.line(theme.ALTERNATIVE, "dashed"))
    line("mapped", legend_label="map of the last 5", **theme.line(theme.FORECAST))
    errors.scatter("length", "error", source=sources["chosen"], color=theme.FORECAST, size=11)
    return [series, errors]


def arrival(seed: int = 0) -> Explorer:
    """How long a washout must be to match the starting map, on a periodic system.

    A figure of chapter 6.

    Examples
    --------
    >>> arrival().settings
    {'history_length': 5, 'start': 'zero'}
    """
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [
            Slider("history_length", WINDOW, ORIGIN, stops=ORIGIN, play=True),
            Choice("start", {"at zero": "zero", "by the map": "mapped"}),
        ],
        title="Walking there, or jumping",
        description=(
            "Started at zero with five samples, the forecast of the Brusselator misses the truth. "
            "Its error falls as the history grows. The map achieves "
            "from five samples what the washout needs tens of samples for."
        ),
        presets={"Mapped start": {"start": "mapped"}, "Long washout": {"history_length": ORIGIN}},
    )
