"""Movies of the Barkley medium, the same way in every figure."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from bokeh.palettes import Magma256, Viridis256

from rcwidgets._progress import progress_between, report_progress
from rcwidgets._validation import Array
from rcwidgets.explorers._forecast_panel import add_threshold
from rcwidgets.metrics.errors import error_scale, mean_square_errors
from rcwidgets.widgets import panel, picture, theme

THRESHOLD = 0.2
#: Steps between the frames that are kept, and between the points of an error curve.
FRAME, POINT = 50, 10


def as_image(values: Array) -> Any:
    """One byte a site, for values from 0 to 1."""
    return np.rint(255 * np.clip(np.nan_to_num(values), 0, 1)).astype(np.uint8)


class Recording(NamedTuple):
    """Training data, and what a forecast from its end is compared with."""

    training: Array
    future: Array  # one step in `POINT`
    scale: Array

    @classmethod
    def of(cls, system: Any, n_training: int, horizon: int, seed: int) -> "Recording":
        training = system.simulate(n_training, seed)
        rest = system.simulate(horizon + 2, initial=training[-1])
        future = rest[1::POINT].copy()
        return cls(training, future, error_scale([future], "rms", "future"))


class Movie(NamedTuple):
    truth: Any
    forecast: Any
    miss: Any
    errors: Array

    @classmethod
    def of(cls, model: Any, recording: Recording) -> "Movie":
        with progress_between(0, 0.3):
            model.fit(recording.training)
        truth, forecast = recording.future, np.full_like(recording.future, np.nan)
        n_steps = POINT * (len(truth) - 1) + 1
        pieces: Iterator[Array] = model.stream(recording.training, n_steps, 10 * POINT)
        for number, piece in enumerate(pieces):
            forecast[10 * number : 10 * number + 10] = piece[::POINT]
            report_progress(0.3 + 0.7 * 10 * number / len(truth))
        true_u, our_u = (fields[:: FRAME // POINT, ..., 0] for fields in (truth, forecast))
        errors = np.sqrt(mean_square_errors(truth, forecast, recording.scale))
        return cls(as_image(true_u), as_image(our_u), as_image(np.abs(our_u - true_u)), errors)

    @property
    def verdict(self) -> str:
        failed = np.flatnonzero(self.errors > THRESHOLD)
        if not len(failed):
            return f"valid for all {POINT * (len(self.errors) - 1):,} steps"
        note = ", and later diverges" * bool(np.isinf(self.errors[-1]))
        return f"valid for about {POINT * failed[0]:,} steps{note}"

    def tables(self, step: int) -> dict[str, Any]:
        """What the pictures show at ``step``. A diverged forecast has no picture, and says so."""
        frame = round(step / FRAME)
        lost = bool(np.isinf(self.errors[frame * FRAME // POINT]))
        shown = slice(frame, frame + (not lost))
        return {
            "truth": {"u": self.truth[[frame]]},
            "forecast": {"u": self.forecast[shown], "miss": self.miss[shown]},
            "lost": {"text": ["diverged" * lost]},
            "now": {"step": [step]},
        }

    def steps(self) -> Any:
        return POINT * np.arange(len(self.errors))


def movie_panels(sources: dict[str, Any], size: int) -> list[Any]:
    ours = [
        picture("Forecast", sources["forecast"], "u", size, Viridis256),
        picture("Difference", sources["forecast"], "miss", size, Magma256),
    ]
    for figure in ours:
        style = {"text_align": "center", "text_baseline": "middle", "text_color": theme.FORECAST}
        figure.text(size / 2, size / 2, "text", source=sources["lost"], **style)
    return [picture("True U", sources["truth"], "u", size, Viridis256), *ours]


def error_panel(sources: dict[str, Any], horizon: int, lines: dict[str, tuple[str, str]]) -> Any:
    """``lines`` gives each column's label and colour."""
    ranges = {"x_range": (0, horizon), "y_range": (1e-5, 3), "y_axis_type": "log"}
    figure = panel(
        "The error of the whole field", "steps ahead", "normalized error", height=200, **ranges
    )
    for column, (label, colour) in lines.items():
        figure.line(
            "step", column, source=sources["errors"], legend_label=label, **theme.line(colour)
        )
    add_threshold(figure, THRESHOLD)
    figure.vspan("step", source=sources["now"], **theme.line(theme.MUTED))
    return figure
