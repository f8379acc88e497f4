"""Forecast error against the size of a deliberate error in the starting state."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from rcwidgets import metrics
from rcwidgets._validation import Array
from rcwidgets.explorers import _lorenz
from rcwidgets.explorers._cold_start import ORIGIN, setting, starting_map
from rcwidgets.explorers._forecast_panel import (
    forecast_panel,
    forecast_tables,
    median_position,
    quietly,
)
from rcwidgets.widgets import Explorer, LogSlider, Slider, panel, theme
from rcwidgets.widgets.controls import format_number

LONGEST = 200
VARIANCES = LogSlider(
    "variance", 1e-14, 0.01, 1, 1e-8, label="Variance of the perturbation", stops=13
)


@lru_cache(maxsize=64)
def _forecasts(variance: float, seed: int) -> Array:
    """``(trajectories, time)``."""
    model, _, tests = setting("Lorenz", seed)
    states = np.array(starting_map("Lorenz", 7, seed).state(list(tests[:, :ORIGIN])))
    nudges = np.random.default_rng(seed).normal(size=states.shape)
    return quietly(model.rollout, states + variance**0.5 * nudges, LONGEST)


def experiment(variance: float, horizon: int, seed: int) -> dict[str, Any]:
    tests = setting("Lorenz", seed).tests
    truths, forecasts = tests[:, ORIGIN : ORIGIN + LONGEST], _forecasts(variance, seed)
    errors, *others = (
        metrics.mse([*truths[:, :horizon]], [*_forecasts(each, seed)[:, :horizon]])
        for each in [variance, *VARIANCES.values]
    )
    shown = median_position(errors)
    valid = metrics.valid_time(truths[shown], forecasts[shown], reference=list(tests))
    return {
        **forecast_tables(np.arange(LONGEST), truths[shown], forecasts[shown], valid),
        "runs": {"variance": np.repeat(VARIANCES.values, len(tests)), "error": np.ravel(others)},
        "median": {"variance": VARIANCES.values, "error": np.median(others, axis=1)},
        "chosen": {"variance": [variance], "error": [np.median(errors)], "horizon": [horizon]},
        "summary": f"The median of the mean squared errors over {horizon} steps is "
        f"{format_number(np.median(errors), 2)}.",
    }


def plot(sources: dict[str, Any]) -> list[Any]:
    errors = panel(
        "The cost of a wrong start",
        "variance of the perturbation",
        "mean squared error",
        x_range=(3e-15, 0.03),
        y_range=(1e-8, 1e4),
        x_axis_type="log",
        y_axis_type="log",
        height=260,
    )
    points = partial(errors.scatter, "variance", "error", color=theme.FORECAST)
    points(source=sources["runs"], alpha=0.3, size=5)
    errors.line(
        "variance",
        "error",
        source=sources["median"],
        legend_label="median",
        **theme.line(theme.FORECAST),
    )
    errors.line([1e-12, 1e-4], [1e-7, 10], legend_label="slope 1", **theme.line(theme.MUTED))
    points(source=sources["chosen"], size=12)
    series = forecast_panel(
        sources, "The median run", "step", "x", (0, LONGEST), _lorenz.X_RANGE, 180
    )
    series.vspan(
        "horizon",
        source=sources["chosen"],
        color=theme.MUTED,
        line_dash="dashed",
        legend_label="horizon",
    )
    return [errors, series]


def perturbation(seed: int = 0) -> Explorer:
    """How exact a starting map has to be.

    A figure of chapter 7.

    Examples
    --------
    >>> perturbation().settings
    {'variance': 1e-08, 'horizon': 100}
    """
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [VARIANCES, Slider("horizon", 20, LONGEST, 10, 100, label="Horizon (steps)", stops=10)],
        title="Spoiling the start on purpose",
        description=(
            "On log scales, forecast error against the variance of a random nudge to the start is "
            "flat for tiny nudges, rises with slope one, then more slowly once all is lost. "
            "A longer horizon raises the whole curve."
        ),
        presets={"Harmless": {"variance": 1e-14}, "Ruinous": {"variance": 0.01}},
    )
