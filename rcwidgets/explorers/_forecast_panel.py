"""A forecast drawn over the truth, the same way in every figure."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from rcwidgets._validation import Array
from rcwidgets.forecasting import DivergenceWarning
from rcwidgets.widgets import panel, theme

THRESHOLD = 0.4


def quietly(forecast: Callable[[Any, int], Any], start: Any, n_steps: int) -> Any:
    """Forecast without the warning, since the figure itself shows any divergence."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DivergenceWarning)
        return forecast(start, n_steps)


def median_position(scores: Array) -> int:
    return int(np.argsort(scores, kind="stable")[len(scores) // 2])


def forecast_tables(
    times: Any, truth: Array, forecast: Array, valid: float, prefix: str = ""
) -> dict[str, Any]:
    """The tables for `forecast_panel`, from one channel."""
    lost = times[np.isnan(forecast)][:1]
    return {
        f"{prefix}series": {"time": times, "truth": truth, "forecast": forecast},
        f"{prefix}valid": {"start": [times[0]], "end": [times[0] + valid]},
        f"{prefix}diverged": {"start": lost, "end": times[-1:][: len(lost)]},
    }


def divergence_note(forecast: Array) -> str:
    lost = np.flatnonzero(np.isnan(forecast))
    return f" It diverges at step {lost[0]}." if len(lost) else ""


def forecast_panel(
    sources: dict[str, Any],
    title: str,
    x_label: str,
    y_label: str,
    x_range: tuple[float, float],
    y_range: tuple[float, float],
    height: int = 200,
    prefix: str = "",
) -> Any:
    figure = panel(title, x_label, y_label, x_range=x_range, y_range=y_range, height=height)
    add_truth_and_estimate(figure, sources[f"{prefix}series"], "forecast", "forecast")
    if "history" in sources:
        given = {"source": sources["history"], "color": theme.TRUTH, "legend_label": "history"}
        figure.scatter("time", "value", size=4, **given)
    band = {"level": "underlay", "line_color": None}
    figure.vstrip(
        "start",
        "end",
        source=sources[f"{prefix}valid"],
        fill_color=theme.MUTED,
        fill_alpha=0.16,
        **band,
    )
    figure.vstrip(
        "start",
        "end",
        source=sources[f"{prefix}diverged"],
        fill_alpha=0,
        hatch_pattern="/",
        hatch_color=theme.FORECAST,
        hatch_alpha=0.2,
        hatch_scale=24,
        **band,
    )
    figure.text(
        x="end",
        y=y_range[1],
        text={"value": "diverged "},
        source=sources[f"{prefix}diverged"],
        text_align="right",
        text_baseline="top",
        text_color=theme.FORECAST,
        text_font_size="13px",
        text_font_style="bold",
    )
    return figure


def add_truth_and_estimate(figure: Any, source: Any, column: str, label: str) -> None:
    line = partial(figure.line, "time", source=source)
    # Wide and pale under thin and strong, so that both show where they agree.
    line("truth", color=theme.TRUTH, line_width=4, alpha=0.68, legend_label="truth")
    line(column, color=theme.FORECAST, line_width=1.7, legend_label=label)


def add_threshold(figure: Any, level: float = THRESHOLD) -> None:
    figure.hspan([level], color=theme.MUTED, line_dash="dashed", legend_label="threshold")
