"""False neighbours among delay vectors, as their dimension grows."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from rcwidgets import analysis
from rcwidgets.explorers import _lorenz
from rcwidgets.explorers._scatter import attractor_panel, attractor_tables
from rcwidgets.widgets import Choice, Explorer, Slider, panel, theme

MAX_DIMENSION, MAX_LAG = 7, 31
ROWS = slice(200, 2700)


@lru_cache(maxsize=64)
def _false_by_dimension(lag: int, observable: str, seed: int) -> np.ndarray:
    u = _lorenz.orbit(seed)
    signal = u[ROWS.start - (MAX_DIMENSION - 1) * lag : ROWS.stop, "xyz".index(observable)]
    vectors = analysis.delay_embed(signal, MAX_DIMENSION, lag)
    return np.array(
        [analysis.false_neighbours(vectors[:, : m + 1], u[ROWS]) for m in range(MAX_DIMENSION)]
    )


def experiment(dimension: int, lag: int, observable: str, seed: int) -> dict[str, Any]:
    false = _false_by_dimension(lag, observable, seed)
    shares = 100 * false.mean(axis=1)
    return {
        **attractor_tables(_lorenz.orbit(seed)[ROWS], false[dimension - 1]),
        "curve": {"dimension": np.arange(1, MAX_DIMENSION + 1), "share": shares},
        "chosen": {"dimension": [dimension], "share": [shares[dimension - 1]]},
        "summary": f"{shares[dimension - 1]:.1f}% of the nearest neighbours are false.",
    }


def plot(sources: dict[str, Any]) -> list[Any]:
    ranges = {"x_range": (0.7, MAX_DIMENSION + 0.3), "y_range": (-3, 100), "height": 280}
    curve = panel("False neighbours", "dimension", "share (%)", **ranges)
    curve.line("dimension", "share", source=sources["curve"], **theme.line(theme.FORECAST))
    curve.scatter("dimension", "share", source=sources["chosen"], color=theme.FORECAST, size=11)
    return [[attractor_panel(sources, 280), curve]]


def unfolding(seed: int = 0) -> Explorer:
    """How many delays it takes to tell Lorenz states apart.

    A figure of chapter 4.

    Examples
    --------
    >>> unfolding().settings
    {'dimension': 2, 'lag': 9, 'observable': 'x'}
    """
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [
            Slider("dimension", 1, MAX_DIMENSION, value=2),
            Slider("lag", 1, MAX_LAG, value=9, stops=11),
            Choice("observable", ["x", "y", "z"], label="Variable measured"),
        ],
        title="Where the reconstruction is confused",
        description=(
            "On the true attractor, dots mark states whose nearest delay vector belongs to a "
            "distant state. For x they are everywhere in one dimension, few in two and almost gone "
            "in three. For z about half remain in every dimension."
        ),
        presets={"One sample": {"dimension": 1}, "Blind spot": {"dimension": 7, "observable": "z"}},
    )
