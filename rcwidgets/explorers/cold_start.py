"""A Lorenz forecast from a few samples: started at zero, and by the starting map."""

from functools import partial
from typing import Any

import numpy as np

from rcwidgets import metrics
from rcwidgets._blas import threads_for
from rcwidgets.explorers import _lorenz
from rcwidgets.explorers._cold_start import ORIGIN, setting, starting_map
from rcwidgets.explorers._forecast_panel import (
    forecast_panel,
    forecast_tables,
    quietly,
)
from rcwidgets.widgets import Explorer, LogSlider

HORIZON = 360
# A map needs no more than this, and keeping to one long window keeps the slider quick.
LONGEST_WINDOW = 12
STARTS = {
    "zero": "Started at zero",
    "mapped": f"Started by the map, from up to {LONGEST_WINDOW} samples",
}


@threads_for(300)
def experiment(history_length: int, noise: float, seed: int) -> dict[str, Any]:
    model, _, tests = setting("Lorenz", seed)
    errors = np.random.default_rng(seed).normal(0, noise * tests.std(), (len(tests), ORIGIN))
    histories = list((tests[:, :ORIGIN] + errors)[:, -history_length:])
    start = starting_map("Lorenz", min(history_length, LONGEST_WINDOW), seed)
    states = model.synchronize(histories) + start.state(histories)
    forecasts = np.split(quietly(model.rollout, np.array(states), HORIZON), 2)

    truths = tests[:, ORIGIN : ORIGIN + HORIZON]
    valid = [metrics.valid_time(list(truths), list(f), reference=list(tests)) for f in forecasts]
    # Show the trajectory that is nearest to the median for both starts.
    shown = int(
        np.abs(np.log1p(valid) - np.log1p(np.median(valid, axis=1))[:, None]).sum(axis=0).argmin()
    )
    result: dict[str, Any] = {
        "history": {"time": np.arange(-history_length, 0), "value": histories[shown]},
        "summary": f"Median over {len(tests)} trajectories: valid for {np.median(valid[0]):.0f} "
        f"steps from zero, and {np.median(valid[1]):.0f} from the map.",
    }
    for name, forecast, steps in zip(STARTS, forecasts, valid, strict=True):
        result |= forecast_tables(
            np.arange(HORIZON), truths[shown], forecast[shown], steps[shown], name
        )
    return result


def plot(sources: dict[str, Any]) -> list[Any]:
    span = (-ORIGIN - 2, HORIZON)
    return [
        forecast_panel(sources, title, "step", "x", span, _lorenz.X_RANGE, 180, name)
        for name, title in STARTS.items()
    ]


def cold_start(history_length: int = 7, seed: int = 0) -> Explorer:
    """History length and noise, for two ways of starting the same model.

    A figure of chapter 6.

    Examples
    --------
    >>> cold_start().settings
    {'history_length': 7, 'noise': 0.0}
    """
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [
            LogSlider("history_length", 1, ORIGIN, 0.1, history_length, stops=18),
            LogSlider("noise", 1e-4, 0.1, 0.5, 0, zero=True, label="Noise on the history", stops=5),
        ],
        title="Seven samples to go on",
        description=(
            "Two forecasts by one model from the same short history. Started at zero it fails "
            "at once, and needs about fifty samples to do well. Started by the learned map it "
            "follows the truth for hundreds of steps from a handful, and suffers less from noise."
        ),
        presets={
            "Long washout": {"history_length": ORIGIN},
            "Long but noisy": {"history_length": ORIGIN, "noise": 0.01},
        },
    )
