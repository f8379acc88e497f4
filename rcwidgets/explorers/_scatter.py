"""Point clouds, drawn the same way in every figure."""

from typing import Any

import numpy as np
from bokeh.models.annotations.legends import ColorBar
from bokeh.palettes import Viridis256
from bokeh.transform import linear_cmap
from scipy.linalg import blas, eigh

from rcwidgets._validation import Array
from rcwidgets.widgets import panel, theme

# The ends of viridis vanish on a dark page and on a light one.
_COLOURS = Viridis256[50:236]


def add_coloured_points(
    figure: Any, source: Any, label: str, low: float, high: float, size: float = 3.5
) -> None:
    """Draw columns x and y, coloured by the column "colour"."""
    colours: Any = linear_cmap("colour", _COLOURS, low, high)
    figure.scatter("x", "y", source=source, color=colours, size=size, line_color=None)
    key = ColorBar(
        color_mapper=colours.transform,
        title=label,
        title_text_font_style="normal",
        height=8,
        padding=2,
        background_fill_color=None,
        major_tick_line_color=None,
    )
    figure.add_layout(key, "above")


def attractor_tables(u: Array, false: Any) -> dict[str, Any]:
    """The tables for `attractor_panel`."""
    return {"attractor": {"x": u[:, 0], "z": u[:, 2], "size": 5 * false.astype(np.uint8)}}


def attractor_panel(sources: dict[str, Any], height: int) -> Any:
    """The true Lorenz attractor, with the points whose neighbour is false marked."""
    figure = panel("True states", "x", "z", x_range=(-22, 22), y_range=(0, 50), height=height)
    source = sources["attractor"]
    figure.line("x", "z", source=source, color=theme.TRUTH, alpha=0.45)
    marks = {"color": theme.FORECAST, "line_color": None, "alpha": 0.8}
    figure.scatter("x", "z", source=source, size="size", legend_label="false neighbour", **marks)
    return figure


def principal_plane(states: Array) -> Any:
    """The map from states to their two leading principal components, each of variance 1."""
    mean = states.mean(axis=0)
    size = len(mean)
    gram = blas.dsyrk(1 / len(states), (states - mean).T, lower=True)
    variances, axes = eigh(gram, subset_by_index=(size - 2, size - 1))
    axes = axes[:, ::-1] / np.sqrt(variances[::-1])
    # An eigenvector's sign is arbitrary. Tying it to the first state stops the picture flipping.
    axes *= np.sign((states[0] - mean) @ axes)
    return lambda rows: np.einsum("ti,ij->tj", rows - mean, axes)
