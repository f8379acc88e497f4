"""The activation and its gain: how much of the curve the features see, and the error."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from rcwidgets.explorers import _mackey_glass
from rcwidgets.reservoirs import TCRC, activation
from rcwidgets.reservoirs.activations import ACTIVATIONS
from rcwidgets.widgets import Choice, Explorer, LogSlider, panel, theme

N_DELAYS, GAINS = 24, (0.1, 0.32, 1.0, 3.2, 10.0, 32.0, 100.0)
ARGUMENTS = np.linspace(-4, 8, 600)


def _score(name: Any, gain: float, seed: int) -> _mackey_glass.Score:
    return _mackey_glass.score(TCRC(N_DELAYS, activation=name, gain=gain), 17, seed)


@lru_cache(maxsize=8)
def _curves(seed: int) -> dict[str, Any]:
    return {name: [_score(name, g, seed).drawn_error for g in GAINS] for name in ACTIVATIONS}


def experiment(name: Any, gain: float, seed: int) -> dict[str, Any]:
    score, tcrc = _score(name, gain, seed), TCRC()
    # The largest entry of z is the highest sample, and the largest weight is the map's peak, r/4.
    reach = (
        gain
        * tcrc.r
        / 4
        * (tcrc.input_scaling * _mackey_glass.series(17, seed).max() + tcrc.input_offset)
    )
    return {
        "curve": {"argument": ARGUMENTS, "value": activation(name, ARGUMENTS)},
        "used": {"end": [reach]},
        "others": {"gain": [GAINS] * len(ACTIVATIONS), "error": list(_curves(seed).values())},
        "chosen": {"gain": GAINS, "error": _curves(seed)[name]},
        "here": {"gain": [gain], "error": [score.drawn_error]},
        "summary": f"Arguments reach about {reach:.2g}. {score.verdict}",
    }


def plot(sources: dict[str, Any]) -> list[Any]:
    ranges = {"x_range": (ARGUMENTS[0], ARGUMENTS[-1]), "y_range": (-1.1, 1.1)}
    curve = panel("The activation", "argument s", "f(s)", height=200, **ranges)
    band = {"fill_color": theme.MUTED, "fill_alpha": 0.3, "line_color": None}
    curve.vstrip(0, "end", source=sources["used"], legend_label="the part in use", **band)
    curve.line("argument", "value", source=sources["curve"], **theme.line(theme.RESERVOIR))
    errors = _mackey_glass.error_panel(
        "The forecast's error", "gain g", x_range=(0.08, 125), x_axis_type="log"
    )
    others = {"color": theme.MUTED, "alpha": 0.6, "legend_label": "all five"}
    errors.multi_line("gain", "error", source=sources["others"], **others)
    chosen = {"color": theme.FORECAST, "line_width": 2.5, "legend_label": "this activation"}
    errors.line("gain", "error", source=sources["chosen"], **chosen)
    errors.scatter("gain", "error", source=sources["here"], color=theme.FORECAST, size=12)
    return [curve, errors]


def activations(seed: int = 0) -> Explorer:
    """Five activations in the logistic TCRC, each at any gain.

    A figure of chapter 9.

    Examples
    --------
    >>> activations().settings
    {'name': 'sine_series', 'gain': 1.0}
    """
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [
            Choice("name", ACTIVATIONS, "sine_series", label="Activation"),
            LogSlider("gain", 0.1, 100.0, 0.25, 1.0, label="Gain g", stops=13),
        ],
        title="The curve, and how much of it is used",
        description=(
            "At a gain of 1 the sine series already wiggles within the range in use, and forecasts "
            "well, while tanh is nearly straight there and does not. At a gain of 32 tanh bends, "
            "and does about as well."
        ),
        presets={
            "tanh, gain 1": {"name": "tanh", "gain": 1.0},
            "tanh, gain 32": {"name": "tanh", "gain": 32.0},
        },
        code=_mackey_glass.code(f"TCRC({N_DELAYS}, activation={{name!r}}, gain={{gain}})"),
    )
