"""A cloud of nearby starts, carried along by a chaotic system or a periodic one."""

from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from rcwidgets._validation import Array
from rcwidgets.systems import Brusselator, Lorenz, Rossler
from rcwidgets.widgets import Choice, Explorer, Slider, panel, theme
from rcwidgets.widgets.controls import format_number

N_POINTS, N_LOOPS, SPREAD = 400, 40, 1e-4


class View(NamedTuple):
    system: Any
    samples_per_loop: int
    axes: list[int]


VIEWS = {
    "Lorenz": View(Lorenz(), 38, [0, 2]),
    "Rossler": View(Rossler(), 59, [0, 1]),
    "Brusselator": View(Brusselator(), 32, [0, 1]),
}


@lru_cache(maxsize=6)
def _paths(system: str, seed: int) -> tuple[Array, Array]:
    """The attractor and the cloud at each loop, in standard deviations from the mean."""
    model, per_loop, _ = VIEWS[system]
    attractor = model.simulate(60 * per_loop, random_state=seed)
    mean, std = attractor.mean(axis=0), attractor.std(axis=0)
    offsets = np.random.default_rng(seed).normal(0, SPREAD, (N_POINTS, len(std)))
    by_loops = type(model)(dt=model.dt * per_loop)
    clouds = np.stack(by_loops.simulate(N_LOOPS + 1, initial=attractor[-1] + offsets * std), axis=1)
    return (attractor - mean) / std, (clouds - mean) / std


def experiment(system: str, loop: int, seed: int) -> dict[str, Any]:
    attractor, clouds = _paths(system, seed)
    horizontal, vertical = VIEWS[system].axes
    widths = np.sqrt(clouds.var(axis=1).mean(axis=1))
    growth = format_number(widths[loop] / widths[0], 2)
    return {
        "attractor": {"x": attractor[:, horizontal], "y": attractor[:, vertical]},
        "cloud": {"x": clouds[loop, :, horizontal], "y": clouds[loop, :, vertical]},
        "width": {"loop": np.arange(N_LOOPS + 1), "width": widths},
        "now": {"loop": [loop], "width": [widths[loop]]},
        "summary": f"The cloud is {growth} times as wide as when it started.",
    }


def plot(sources: dict[str, Any]) -> list[Any]:
    square = {"x_range": (-3, 3), "y_range": (-3, 3), "height": 290}
    space = panel("The states", "first variable (standardized)", "other (standardized)", **square)
    space.line("x", "y", source=sources["attractor"], color=theme.TRUTH, alpha=0.35)
    space.scatter(
        "x", "y", source=sources["cloud"], color=theme.FORECAST, size=5, legend_label="cloud"
    )
    width = panel(
        "The cloud's width",
        "time (typical loops)",
        "width / attractor's",
        x_range=(-1, N_LOOPS + 1),
        y_range=(1e-5, 3),
        y_axis_type="log",
        height=290,
    )
    width.line("loop", "width", source=sources["width"], **theme.line(theme.FORECAST))
    width.scatter("loop", "width", source=sources["now"], color=theme.FORECAST, size=11)
    return [[space, width]]


def cloud(seed: int = 0) -> Explorer:
    """Four hundred almost equal starts, loop by loop.

    A figure of chapter 1.

    Examples
    --------
    >>> cloud().settings
    {'system': 'Lorenz', 'loop': 12}
    """
    systems = {"Lorenz": "Lorenz", "Rössler": "Rossler", "Brusselator": "Brusselator"}
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [
            Choice("system", systems),
            Slider("loop", 0, N_LOOPS, value=12, label="Loop", stops=N_LOOPS + 1, play=True),
        ],
        title="Four hundred forecasts at once",
        description=(
            "A tight cloud of points moves over an attractor. On the Lorenz and Rössler systems "
            "it stretches into a thread and spreads over the attractor. On the Brusselator it "
            "stays a speck."
        ),
        presets={"At the start": {"loop": 0}, "At the end": {"loop": N_LOOPS}},
    )
