"""Two copies of a reservoir, started apart and driven by the same input."""

from functools import partial
from typing import Any

import numpy as np

from rcwidgets.explorers import _lorenz
from rcwidgets.reservoirs import ESN
from rcwidgets.widgets import Choice, Explorer, Slider, panel, theme
from rcwidgets.widgets.controls import format_number

N_UNITS, N_STEPS, MERGED, FLOOR = 100, 300, 1e-6, 1e-16

CODE = """\
import numpy as np
from rcwidgets import ESN, systems

x = systems.Lorenz().simulate(300, random_state={seed})[:, 0] / 8
esn = ESN(100, spectral_radius={spectral_radius}, leak_rate={leak_rate},
          input_scaling={input_scaling}, bias_scaling=0, random_state={seed})
a, b = np.random.default_rng({seed}).uniform(-1, 1, (2, 100))
gap = np.abs(esn.states(x, initial=a) - esn.states(x, initial=b)).max(axis=1)
steps = np.flatnonzero(np.r_[1, gap] > 1e-6)[-1] + 1
print("not merged" if gap[-1] > 1e-6 else f"after {{steps}} steps")"""


def experiment(
    spectral_radius: float, leak_rate: float, input_scaling: float, seed: int
) -> dict[str, Any]:
    x = _lorenz.orbit(seed)[:N_STEPS, 0] / 8
    esn = ESN(N_UNITS, spectral_radius, leak_rate, input_scaling, 0.0, random_state=seed)
    starts = np.random.default_rng(seed).uniform(-1, 1, (2, N_UNITS))
    first, second = (np.vstack([start, esn.states(x, initial=start)]) for start in starts)
    gap = np.abs(first - second).max(axis=1)
    # Show a unit that starts far apart and listens closely to the input.
    listening = ESN(N_UNITS, bias_scaling=0.0, random_state=seed).states([0.1])[0]
    unit = np.abs((starts[0] - starts[1]) * listening).argmax()
    apart = np.flatnonzero(gap > MERGED)
    verdict = (
        f"The copies have not merged: their final gap is {format_number(gap[-1], 2)}."
        if gap[-1] > MERGED
        else f"The copies agree to six decimals after {apart[-1] + 1} steps."
    )
    return {
        "copies": {
            "step": np.arange(N_STEPS + 1),
            "first": first[:, unit],
            "second": second[:, unit],
            "gap": np.maximum(gap, FLOOR),
        },
        "summary": verdict,
    }


def plot(sources: dict[str, Any]) -> list[Any]:
    line = {"source": sources["copies"], "line_width": theme.LINE_WIDTH}
    unit = panel(
        "One of the 100 units",
        "step",
        "state",
        x_range=(0, N_STEPS),
        y_range=(-1.1, 1.1),
        height=200,
    )
    unit.line("step", "first", color=theme.RESERVOIR, legend_label="first copy", **line)
    unit.line(
        "step",
        "second",
        color=theme.ALTERNATIVE,
        line_dash="dashed",
        legend_label="second copy",
        **line,
    )
    gap = panel(
        "The largest gap in any unit",
        "step",
        "gap",
        x_range=unit.x_range,
        y_range=(FLOOR / 5, 10),
        y_axis_type="log",
        height=200,
    )
    gap.line("step", "gap", color=theme.RESERVOIR, **line)
    return [unit, gap]


def echoes(spectral_radius: float = 0.9, leak_rate: float = 0.3, seed: int = 0) -> Explorer:
    """Whether, and how fast, a reservoir forgets where it started.

    A figure of chapter 2.

    Examples
    --------
    >>> echoes().settings
    {'spectral_radius': 0.9, 'leak_rate': 0.3, 'input_scaling': 1.0}
    """
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [
            Slider("spectral_radius", 0, 3, 0.05, spectral_radius, stops=11),
            Slider("leak_rate", 0.1, 1, 0.05, leak_rate, stops=7),
            Choice(
                "input_scaling",
                {"none": 0.0, "weak": 0.3, "moderate": 1.0, "strong": 3.0},
                1.0,
                label="Input",
            ),
        ],
        title="Same input, different starts",
        description=(
            "Two copies of one unit start far apart. At a small spectral radius they merge, and "
            "the gap falls in a straight line on a log scale. At a large radius they never merge. "
            "A low leak rate slows the merging, and a strong input helps it."
        ),
        presets={
            "Forgets at once": {"spectral_radius": 0.3, "leak_rate": 1},
            "Never forgets": {"spectral_radius": 3, "leak_rate": 1},
        },
        code=CODE,
    )
