"""Diffusion-map coordinates of short windows, coloured by one reservoir unit."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from rcwidgets._validation import Array
from rcwidgets.coldstart import DiffusionMaps, StartingMap
from rcwidgets.explorers._cold_start import setting
from rcwidgets.explorers._scatter import add_coloured_points
from rcwidgets.widgets import Choice, Explorer, LogSlider, Slider, panel, theme

WINDOWS = {"Lorenz": 7, "Brusselator": 5}
N_MODES, N_POINTS = 6, 900


@lru_cache(maxsize=4)
def _examples(system: str, seed: int) -> tuple[Array, Array]:
    model, training, _ = setting(system, seed)
    start = StartingMap(WINDOWS[system], washout=20, max_windows=N_POINTS)
    windows, states, _ = start.examples(training, model)
    unit = states[:, 0]
    return windows, (unit - unit.mean()) / unit.std()


@lru_cache(maxsize=64)
def _modes(system: str, scale: float, seed: int) -> tuple[DiffusionMaps, Array]:
    windows, _ = _examples(system, seed)
    maps = DiffusionMaps(scale=scale, n_candidates=N_MODES).fit(windows)
    return maps, maps.all_modes(windows)


def experiment(scale: float, mode: int, system: str, seed: int) -> dict[str, Any]:
    maps, modes = _modes(system, scale, seed)
    return {
        "points": {"x": modes[:, 0], "y": modes[:, mode - 1], "colour": _examples(system, seed)[1]},
        "residuals": {"mode": np.arange(1, N_MODES + 1), "residual": maps.residuals_},
        "chosen": {"mode": [mode], "residual": [maps.residuals_[mode - 1]]},
        "summary": f"Independent modes: {', '.join(map(str, maps.modes_))}. "
        f"Mode {mode} has a residual of {maps.residuals_[mode - 1]:.2f}.",
    }


def plot(sources: dict[str, Any]) -> list[Any]:
    points = panel("The windows", "mode 1", "chosen mode", height=340)
    add_coloured_points(
        points, sources["points"], "one reservoir unit (standardized)", -2, 2, size=4
    )
    ranges = {"x_range": (0.4, N_MODES + 0.6), "y_range": (0, 1.25), "height": 340}
    residuals = panel("What is new in each mode", "mode", "residual", **ranges)
    for table, colour in [("residuals", theme.MUTED), ("chosen", theme.FORECAST)]:
        residuals.vbar("mode", 0.7, "residual", source=sources[table], color=colour)
    residuals.hspan([0.5], color=theme.MUTED, line_dash="dashed", legend_label="cut-off")
    return [[points, residuals]]


def diffusion_modes(scale: float = 4.0, seed: int = 0) -> Explorer:
    """The kernel's scale, and which modes are new directions.

    A figure of chapter 7.

    Examples
    --------
    >>> diffusion_modes().settings
    {'scale': 4.0, 'mode': 3, 'system': 'Lorenz'}
    """
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [
            LogSlider("scale", 0.02, 20.0, 0.1, scale, label="Kernel scale", stops=11),
            Slider("mode", 2, N_MODES, value=3, label="Vertical mode"),
            Choice("system", list(WINDOWS)),
        ],
        title="Coordinates that the data chooses",
        description=(
            "Each dot is a short window, placed by two diffusion modes. Some modes only trace a "
            "curve against the first; one opens the dots into a sheet over which the colour varies "
            "smoothly. A narrower kernel pushes that mode further down the list."
        ),
        presets={"A harmonic": {"mode": 2}, "Brusselator": {"system": "Brusselator"}},
    )
