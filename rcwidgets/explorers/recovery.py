"""Reading a hidden Lorenz variable out of a reservoir that hears another."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from rcwidgets import metrics
from rcwidgets._validation import Array
from rcwidgets.explorers import _lorenz
from rcwidgets.explorers._forecast_panel import add_truth_and_estimate
from rcwidgets.forecasting import Forecaster, StateRecovery
from rcwidgets.reservoirs import ESN
from rcwidgets.widgets import Choice, Explorer, LogSlider, panel
from rcwidgets.widgets.controls import format_number

N_TRAINING, SHOWN = 3000, slice(200, 600)


@lru_cache(maxsize=32)
def _recovered(bias_scaling: float, observable: str, seed: int) -> Array:
    u = _lorenz.orbit(seed)
    signal = u[:, "xyz".index(observable)]
    esn = ESN(100, 0.8, 0.5, 0.09, bias_scaling, random_state=seed)
    model = Forecaster(esn, ridge=1e-8, standardize=False).fit(signal[:N_TRAINING])
    recovery = StateRecovery().fit(signal[:N_TRAINING], u[:N_TRAINING], model)
    return recovery.predict(signal[N_TRAINING : 2 * N_TRAINING])


def experiment(bias_scaling: float, observable: str, seed: int) -> dict[str, Any]:
    truth = _lorenz.orbit(seed)[N_TRAINING : 2 * N_TRAINING]
    recovered = _recovered(bias_scaling, observable, seed)
    times = _lorenz.STEP * np.arange(SHOWN.stop - SHOWN.start)
    errors = [metrics.nrmse(truth[SHOWN.start :, k], recovered[SHOWN.start :, k]) for k in range(3)]
    listed = ", ".join(f"{v} {format_number(e, 2)}" for v, e in zip("xyz", errors, strict=True))
    return {
        "x": {"time": times, "truth": truth[SHOWN, 0], "estimate": recovered[SHOWN, 0]},
        "z": {"time": times, "truth": truth[SHOWN, 2], "estimate": recovered[SHOWN, 2]},
        "summary": f"Normalized errors on unseen data: {listed}. Guessing the mean scores 1.",
    }


def plot(sources: dict[str, Any]) -> list[Any]:
    span: Any = (0, _lorenz.STEP * (SHOWN.stop - SHOWN.start))
    panels = []
    for name, limits in [("x", _lorenz.X_RANGE), ("z", (0, 50))]:
        figure = panel(
            f"The variable {name}",
            _lorenz.TIME_LABEL,
            name,
            x_range=span,
            y_range=limits,
            height=180,
        )
        add_truth_and_estimate(figure, sources[name], "estimate", "recovered")
        span = figure.x_range
        panels.append(figure)
    return panels


def recovery(seed: int = 0) -> Explorer:
    """What a linear readout can recover, with and without a bias.

    A figure of chapter 5.

    Examples
    --------
    >>> recovery().settings
    {'bias_scaling': 0.0, 'observable': 'x'}
    """
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [
            LogSlider("bias_scaling", 1e-7, 1.0, 0.25, 0, zero=True, stops=16),
            Choice("observable", ["x", "y", "z"], label="Variable heard"),
        ],
        title="Reading out what was never measured",
        description=(
            "With no bias, a reservoir that hears x gives back x but fails on z. A small bias "
            "makes z appear. A reservoir that hears z never gives back x."
        ),
        presets={
            "With a bias": {"bias_scaling": 1},
            "Blind spot": {"bias_scaling": 1, "observable": "z"},
        },
    )
