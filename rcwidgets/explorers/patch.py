"""What one site's reservoir hears."""

from functools import lru_cache, partial
from typing import Any

import numpy as np
from bokeh.palettes import Viridis256

from rcwidgets.explorers._medium import as_image
from rcwidgets.systems import Barkley
from rcwidgets.widgets import Explorer, Slider, panel, picture, theme

SIZE, N_STEPS, EVERY, ROW = 80, 500, 10, 40


@lru_cache(maxsize=2)
def _history(seed: int) -> Any:
    return Barkley(SIZE).simulate(N_STEPS + 1, seed)[::EVERY, ..., 0].copy()


def experiment(column: int, side: int, seed: int) -> dict[str, Any]:
    u, half = _history(seed), side // 2
    padded = np.pad(u, [(0, 0), (half, half), (half, half)], "symmetric")
    heard = padded[:, ROW : ROW + side, column : column + side].reshape(len(u), -1)
    steps = np.arange(-N_STEPS, 1, EVERY)
    left, right = max(column - half, 0), min(column + half + 1, SIZE)
    return {
        "field": {"u": as_image(u[-1:])},
        "box": {"left": [left], "right": [right], "bottom": [ROW - half], "top": [ROW + half + 1]},
        "neighbours": {"step": np.tile(steps, (side**2, 1)), "u": heard.T},
        "site": {"step": steps, "u": u[:, ROW, column]},
        "summary": f"This site's reservoir hears {2 * side**2} of the field's {2 * SIZE**2:,} "
        "numbers, U and V, and predicts 2."
        + " Beyond the edge, the patch is mirrored."
        * (right - left < side),
    }


def plot(sources: dict[str, Any]) -> list[Any]:
    field = picture("U now, and one patch", sources["field"], "u", SIZE, Viridis256)
    box = partial(
        field.quad, "left", "right", "top", "bottom", source=sources["box"], fill_color=None
    )
    box(line_color="white", line_width=5)
    box(line_color=theme.FORECAST, line_width=2.5)
    ranges = {"x_range": (-N_STEPS, 0), "y_range": (-0.03, 1.03)}
    heard = panel("What it has heard", "step", "U", height=290, **ranges)
    heard.multi_line(
        "step",
        "u",
        source=sources["neighbours"],
        color=theme.MUTED,
        alpha=0.6,
        legend_label="the patch",
    )
    heard.line(
        "step",
        "u",
        source=sources["site"],
        color=theme.TRUTH,
        line_width=3,
        legend_label="the site",
    )
    return [[field, heard]]


def patch(seed: int = 0) -> Explorer:
    """A patch on the Barkley medium, and the signals within it.

    A figure of chapter 11.

    Examples
    --------
    >>> patch().settings
    {'column': 39, 'side': 3}
    """
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [
            Slider("column", 0, SIZE - 1, 1, 39, label="Column of the site", stops=9),
            Slider("side", 1, 7, 2, 3, label="Side of the patch"),
        ],
        title="One site's view",
        description=(
            "A small box on the field marks a patch. Beside it, the signal at its centre rises and "
            "falls as waves pass, and the neighbours' signals do so a little earlier or later."
        ),
    )
