"""One signal plotted against its own past."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from rcwidgets import analysis
from rcwidgets._validation import Array
from rcwidgets.explorers import _lorenz
from rcwidgets.explorers._scatter import add_coloured_points
from rcwidgets.widgets import Choice, Explorer, Slider, panel, theme

MAX_LAG, N_SHOWN = 40, 2000


@lru_cache(maxsize=6)
def _signal(observable: str, seed: int) -> tuple[Array, Array]:
    signal = _lorenz.orbit(seed)[:, "xyz".index(observable)]
    return (signal - signal.mean()) / signal.std(), analysis.mutual_information(signal, MAX_LAG)


def experiment(lag: int, observable: str, seed: int) -> dict[str, Any]:
    signal, bits = _signal(observable, seed)
    shown = slice(MAX_LAG, MAX_LAG + N_SHOWN)
    pairs = analysis.delay_embed(signal[MAX_LAG - lag : shown.stop], 2, lag)
    hidden = _signal("x" if observable == "z" else "z", seed)[0]
    return {
        "pairs": {"x": pairs[:, 0], "y": pairs[:, 1], "colour": hidden[shown]},
        "information": {"lag": np.arange(MAX_LAG + 1), "bits": bits},
        "chosen": {"lag": [lag], "bits": [bits[lag]]},
        "summary": f"At lag {lag} the two coordinates share {bits[lag]:.2f} bits, "
        f"of the {bits[0]:.2f} in each.",
    }


def plot(sources: dict[str, Any]) -> list[Any]:
    square = {"x_range": (-3, 3), "y_range": (-3, 3), "height": 340}
    pairs = panel("The signal against its past", "now (standardized)", "one lag ago", **square)
    pairs.line("x", "y", source=sources["pairs"], color=theme.MUTED, alpha=0.3)
    add_coloured_points(pairs, sources["pairs"], "hidden: z, or x if z is measured", -2, 2, size=3)
    shared = panel(
        "Mutual information",
        "lag (samples)",
        "bits",
        x_range=(0, MAX_LAG + 1),
        y_range=(0, 4),
        height=340,
    )
    shared.line("lag", "bits", source=sources["information"], **theme.line(theme.TRUTH))
    shared.scatter("lag", "bits", source=sources["chosen"], color=theme.FORECAST, size=11)
    return [[pairs, shared]]


def delays(lag: int = 5, seed: int = 0) -> Explorer:
    """The lag that unfolds one Lorenz variable into the attractor.

    A figure of chapter 4.

    Examples
    --------
    >>> delays().settings
    {'lag': 5, 'observable': 'x'}
    """
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [
            Slider("lag", 1, MAX_LAG, value=lag, label="Lag (samples)", stops=21, play=True),
            Choice("observable", ["x", "y", "z"], label="Variable measured"),
        ],
        title="An attractor from one signal",
        description=(
            "A signal is plotted against its own earlier value. At a lag of one the points lie "
            "along the diagonal. At a few samples they open into the two wings of the Lorenz "
            "attractor, and at long lags they tangle. The variable z gives only one wing."
        ),
        presets={"Too short": {"lag": 1}, "Too long": {"lag": MAX_LAG}},
    )
