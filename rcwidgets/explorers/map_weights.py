"""A chaotic map's parameter moves its orbit, the weights that it writes, and the error."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np
from bokeh.models import LinearColorMapper
from bokeh.models.annotations.legends import ColorBar
from bokeh.palettes import Viridis256

from rcwidgets._validation import Array
from rcwidgets.explorers import _mackey_glass
from rcwidgets.reservoirs import TCRC, chebyshev_weights, logistic_weights
from rcwidgets.widgets import Explorer, Slider, panel, theme

N_DELAYS, FACTOR = 24, 8
N_INPUTS = 2 * N_DELAYS + 1
_ORBIT_ROWS = 120


@dataclass(frozen=True)
class _Map:
    expansion: Any
    parameter: str
    weights: Callable[[int, int, float], Array]
    values: tuple[float, float, float]  # low, high and step
    n_rows: int  # of the weights, to compute and to show
    n_shown: int
    lowest: float

    def score(self, value: float, seed: int) -> _mackey_glass.Score:
        tcrc = TCRC(N_DELAYS, 1, self.expansion).set_params(**{self.parameter: value})
        return _mackey_glass.score(tcrc, 17, seed)


LOGISTIC = _Map("logistic", "r", logistic_weights, (1.0, 4.0, 0.1), FACTOR, FACTOR, 0)
CHEBYSHEV = _Map("chebyshev", "k", chebyshev_weights, (0.2, 3.0, 0.1), FACTOR * N_INPUTS, 40, -1)


@lru_cache(maxsize=8)
def _overview(chaos: _Map, seed: int) -> dict[str, Any]:
    low, high, step = chaos.values
    fine, coarse = np.linspace(low, high, 200), np.arange(low, high + step / 2, step).round(2)
    orbits = [chaos.weights(1, 280, value)[200:, 0] for value in fine]
    # The browser repaints at each move, and one picture is far quicker than thousands of points.
    counts = [np.histogram(orbit, _ORBIT_ROWS, (chaos.lowest, 1))[0] for orbit in orbits]
    errors = [chaos.score(value, seed).drawn_error for value in coarse]
    return {
        "orbits": {"visited": [(np.transpose(counts) > 0).astype(np.uint8)]},
        "errors": {"value": coarse, "error": errors},
    }


def experiment(chaos: _Map, value: float, seed: int) -> dict[str, Any]:
    score = chaos.score(value, seed)
    weights = chaos.weights(N_INPUTS, chaos.n_rows, value)
    return {
        **_overview(chaos, seed),
        "matrix": {"weights": weights[None, : chaos.n_shown]},
        "here": {"value": [value], "error": [score.drawn_error]},
        "summary": score.verdict,
    }


def plot(chaos: _Map, sources: dict[str, Any]) -> list[Any]:
    name, span = chaos.parameter, (chaos.values[0] - 0.05, chaos.values[1] + 0.05)
    y_range = (chaos.lowest - 0.04, 1.04)
    orbits = panel("Where the map settles", name, "value", x_range=span, y_range=y_range)
    low, high, _ = chaos.values
    ink = LinearColorMapper(palette=["#00000000", theme.RESERVOIR], low=0, high=1)
    box = low, chaos.lowest, high - low, 1 - chaos.lowest
    orbits.image("visited", *box, source=sources["orbits"], color_mapper=ink)
    orbits.vspan("value", source=sources["here"], **theme.line(theme.FORECAST))

    ranges = {"x_range": (-0.5, N_INPUTS - 0.5), "y_range": (-0.5, chaos.n_shown - 0.5)}
    matrix = panel("The weights", "entry of z", "iteration", **ranges)
    colours = LinearColorMapper(palette=Viridis256, low=chaos.lowest, high=1)
    matrix.image(
        "weights",
        -0.5,
        -0.5,
        N_INPUTS,
        chaos.n_shown,
        source=sources["matrix"],
        color_mapper=colours,
    )
    matrix.add_layout(ColorBar(color_mapper=colours, width=10, background_fill_color=None), "right")

    errors = _mackey_glass.error_panel("The forecast's error", name, x_range=span, height=190)
    errors.line("value", "error", source=sources["errors"], **theme.line(theme.MUTED))
    errors.scatter("value", "error", source=sources["here"], color=theme.FORECAST, size=12)
    return [[orbits, matrix], errors]


def _explorer(chaos: _Map, start: float, seed: int, **texts: Any) -> Explorer:
    low, high, step = chaos.values
    reservoir = f'TCRC({N_DELAYS}, 1, "{chaos.expansion}", {chaos.parameter}={{value}})'
    return Explorer(
        partial(experiment, chaos=chaos, seed=seed),
        partial(plot, chaos),
        [Slider("value", low, high, step / 2, start, label=chaos.parameter, stops=31, play=True)],
        code=_mackey_glass.code(reservoir),
        **texts,
    )


def logistic_map(r: float = 3.7, seed: int = 0) -> Explorer:
    """The logistic map's r, beside the weights that it gives and their error on Mackey-Glass.

    A figure of chapter 9.

    Examples
    --------
    >>> logistic_map().settings
    {'value': 3.7}
    """
    return _explorer(
        LOGISTIC,
        r,
        seed,
        title="Weights from the logistic map",
        description=(
            "As r grows, the map's one resting value splits into two, four and then a chaotic "
            "band. The first eight iterations of each chain are the weights. The error is "
            "large at the smallest r, and falls well before the map turns chaotic."
        ),
    )


def chebyshev_map(k: float = 2.0, seed: int = 0) -> Explorer:
    """The Chebyshev map's k, beside the weights that it gives and their error on Mackey-Glass.

    A figure of chapter 9.

    Examples
    --------
    >>> chebyshev_map().settings
    {'value': 2.0}
    """
    return _explorer(
        CHEBYSHEV,
        k,
        seed,
        title="Weights from the Chebyshev map",
        description=(
            "Up to k = 1 the map settles, the rows of the matrix repeat, and the forecast is poor. "
            "Beyond it the map is chaotic, the matrix looks random, and the error falls."
        ),
    )
