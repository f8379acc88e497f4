"""How far back a linear readout can recall a reservoir's input."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from rcwidgets._validation import Array
from rcwidgets.metrics.memory import recall, recovered_share
from rcwidgets.reservoirs import ESN
from rcwidgets.widgets import Explorer, LogSlider, Slider, panel, theme

N_UNITS, MAX_DELAY, N_SHOWN = 100, 60, 40

CODE = """\
from rcwidgets import ESN, metrics

esn = ESN(100, spectral_radius={spectral_radius}, leak_rate=1.0,
          input_scaling={input_scaling}, bias_scaling=0, random_state={seed})
curve = metrics.memory_curve(esn, max_delay=60)
print(f"{{curve.sum():.1f}} steps")
print(f"{{curve[{delay} - 1]:.0%}}")"""


@lru_cache(maxsize=16)
def _recall(radius: float, input_scaling: float, seed: int) -> tuple[Array, Array, Array]:
    esn = ESN(N_UNITS, radius, 1.0, input_scaling, 0.0, random_state=seed)
    truth, recalled = recall(esn, MAX_DELAY)
    return truth[:N_SHOWN], recalled[:N_SHOWN], recovered_share(truth, recalled)


def experiment(
    spectral_radius: float, input_scaling: float, delay: int, seed: int
) -> dict[str, Any]:
    truth, recalled, curve = _recall(spectral_radius, input_scaling, seed)
    return {
        "curve": {"delay": np.arange(1, MAX_DELAY + 1), "share": curve},
        "chosen": {"delay": [delay], "share": [curve[delay - 1]]},
        "trace": {
            "step": np.arange(N_SHOWN),
            "truth": truth[:, delay - 1],
            "recalled": recalled[:, delay - 1],
        },
        "summary": f"Memory capacity: {curve.sum():.1f} steps. "
        f"At delay {delay} the readout recovers {curve[delay - 1]:.0%} of the variance.",
    }


def plot(sources: dict[str, Any]) -> list[Any]:
    curve = panel(
        "The memory curve",
        "delay (steps)",
        "share recovered",
        x_range=(0, MAX_DELAY),
        y_range=(-0.04, 1.05),
    )
    curve.varea("delay", 0, "share", source=sources["curve"], color=theme.RESERVOIR, alpha=0.2)
    curve.line("delay", "share", source=sources["curve"], **theme.line(theme.RESERVOIR))
    curve.scatter("delay", "share", source=sources["chosen"], color=theme.FORECAST, size=11)
    trace = panel("Recall", "step", "delayed input", x_range=(-1, N_SHOWN), y_range=(-1.3, 1.3))
    source = sources["trace"]
    trace.line("step", "truth", source=source, legend_label="true", **theme.line(theme.TRUTH))
    trace.scatter(
        "step", "recalled", source=source, color=theme.FORECAST, size=6, legend_label="recalled"
    )
    return [[curve, trace]]


def memory(input_scaling: float = 0.1, seed: int = 0) -> Explorer:
    """Memory capacity against spectral radius and input scaling.

    A figure of chapter 2.

    Examples
    --------
    >>> memory().settings
    {'spectral_radius': 0.9, 'input_scaling': 0.1, 'delay': 15}
    """
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [
            Slider("spectral_radius", 0.1, 1.6, 0.05, 0.9, stops=16),
            LogSlider("input_scaling", 0.001, 10, 0.25, input_scaling, stops=5),
            Slider("delay", 1, 50, value=15, stops=11),
        ],
        title="What was the input some steps ago?",
        description=(
            "The share of a past input that can be recovered stays near one for short delays, "
            "then drops to zero. The drop comes latest with weak input and a spectral radius "
            "near one. Beside it, recalled values are plotted over the true ones."
        ),
        presets={
            "Long memory": {"spectral_radius": 1.0, "input_scaling": 0.001},
            "Saturated": {"input_scaling": 10},
        },
        code=CODE,
    )
