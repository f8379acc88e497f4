"""TCRC's layers as a diagram, and its feature count beside NG-RC's."""

from functools import partial
from typing import Any

import numpy as np

from rcwidgets.reservoirs import NGRC, TCRC
from rcwidgets.widgets import Explorer, Slider, panel, theme

MAX_DELAYS, MAX_LAYERS = 12, 4
DELAYS = np.arange(MAX_LAYERS, 41)

CODE = """\
from rcwidgets import NGRC, TCRC

tcrc = TCRC({n_delays}, {n_layers}, "logistic" if {copies} else None, form="literal",
            expansion_factor=max({copies}, 1))
print(f"{{tcrc.n_features():,}} features")
print(f"{{NGRC({n_delays}, degree=2**{n_layers}).n_features():,}}")"""


def _counts(n_delays: int, n_layers: int, copies: int) -> tuple[int, int]:
    """TCRC's features, and those of the NG-RC that reaches the same degree."""
    expansion: Any = "logistic" if copies else None
    tcrc = TCRC(n_delays, n_layers, expansion, form="literal", expansion_factor=max(copies, 1))
    return tcrc.n_features(), NGRC(n_delays, degree=2**n_layers).n_features()


def experiment(n_delays: int, n_layers: int, copies: int) -> dict[str, Any]:
    nodes = [(layer, i) for layer in range(1, n_layers + 1) for i in range(n_delays + 1 - layer)]
    layers, positions = np.array(nodes).T
    lags = positions + layers / 2
    feeds_the_top = np.tile(positions + layers <= n_layers, 2)
    ours, theirs = _counts(n_delays, n_layers, copies)
    growth = np.array([_counts(int(delays), n_layers, copies) for delays in DELAYS], float)
    return {
        "inputs": {"lag": np.arange(n_delays + 1)},
        "products": {"lag": lags, "layer": layers},
        "edges": {
            "lag": np.tile(lags, 2),
            "layer": np.tile(layers, 2),
            "from_lag": np.r_[lags - 0.5, lags + 0.5],
            "from_layer": np.tile(layers - 1, 2),
            "width": np.where(feeds_the_top, 3, 1),
        },
        "copies": {
            "lag": np.repeat(lags, copies),
            "layer": (layers[:, None] + 0.22 + 0.13 * np.arange(copies)).ravel(),
        },
        "growth": {"delays": DELAYS, "tcrc": growth[:, 0], "ngrc": growth[:, 1]},
        "here": {"delays": [n_delays], "tcrc": [ours], "ngrc": [theirs]},
        "summary": f"TCRC has {ours:,} features. Its top layer multiplies {2**n_layers} factors; "
        f"an NG-RC of that degree has {theirs:,}.",
    }


def plot(sources: dict[str, Any]) -> list[Any]:
    ranges = {"x_range": (MAX_DELAYS + 0.5, -0.5), "y_range": (-0.4, MAX_LAYERS + 0.8)}
    diagram = panel("Neighbours are multiplied", "steps ago", "layer", height=260, **ranges)
    diagram.grid.visible = False
    diagram.yaxis.ticker = list(range(MAX_LAYERS + 1))
    diagram.segment(
        "from_lag",
        "from_layer",
        "lag",
        "layer",
        source=sources["edges"],
        color=theme.MUTED,
        line_width="width",
    )
    dots = partial(diagram.scatter, "lag", size=13)
    dots(0, source=sources["inputs"], color=theme.TRUTH, legend_label="sample")
    dots("layer", source=sources["products"], color=theme.RESERVOIR, legend_label="product")
    dots("layer", source=sources["copies"], color=theme.FORECAST, size=5, legend_label="copy")

    growth = panel(
        "The size of the readout",
        "delays",
        "features",
        x_range=(3, DELAYS[-1]),
        y_range=(1, 1e15),
        y_axis_type="log",
        height=200,
    )
    for key, label, colour in (
        ("ngrc", "NG-RC", theme.ALTERNATIVE),
        ("tcrc", "TCRC", theme.FORECAST),
    ):
        growth.line(
            "delays", key, source=sources["growth"], legend_label=label, **theme.line(colour)
        )
        growth.scatter("delays", key, source=sources["here"], color=colour, size=10)
    return [diagram, growth]


def architecture(n_delays: int = 8, n_layers: int = 3) -> Explorer:
    """How delays, layers and copies make up a literal TCRC, and how many features result.

    A figure of chapter 8.

    Examples
    --------
    >>> architecture().settings
    {'n_delays': 8, 'n_layers': 3, 'copies': 0}
    """
    return Explorer(
        experiment,
        plot,
        [
            Slider("n_delays", MAX_LAYERS, MAX_DELAYS, 1, n_delays, label="Delays δ"),
            Slider("n_layers", 1, MAX_LAYERS, 1, n_layers, label="Layers L"),
            Slider("copies", 0, 4, 1, 0, label="Copies n"),
        ],
        title="A pyramid of products",
        description=(
            "A row of past samples carries a pyramid in which each node is the product of the two "
            "below it. Its size grows in proportion to the number of delays, while the number of "
            "NG-RC features of the same degree grows by many powers of ten."
        ),
        code=CODE,
    )
