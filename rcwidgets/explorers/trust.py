"""How an output hybrid's readout divides its trust."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from rcwidgets.analysis import readout_shares
from rcwidgets.explorers import _lorenz
from rcwidgets.explorers._lorenz_hybrid import N_TRAINING, hybrid, wrong_step
from rcwidgets.widgets import Explorer, LogSlider, panel, theme

ERRORS = np.logspace(-3, 2, 21)
SHOWN = slice(500, 700)

CODE = """\
from rcwidgets import ESN, Forecaster, Hybrid, analysis, systems

u = systems.Lorenz().simulate(2000, random_state={seed})
wrong = systems.Lorenz(rho=28 * (1 + {error}))
model = Forecaster(Hybrid(ESN({n_units}, random_state={seed}), wrong.step), 1e-6).fit(u)
print(f"{{analysis.readout_shares(model, u)['reservoir'][1]:.2%}}")"""


def _fitted(error: float, n_units: int, seed: int) -> tuple[Any, float]:
    u = _lorenz.orbit(seed)[:N_TRAINING]
    model = hybrid(n_units, error, "output", seed).fit(u)
    return model, readout_shares(model, u)["reservoir"][1]


@lru_cache(maxsize=32)
def _curve(n_units: int, seed: int) -> dict[str, Any]:
    return {"error": ERRORS, "share": [_fitted(error, n_units, seed)[1] for error in ERRORS]}


def experiment(error: float, n_units: int, seed: int) -> dict[str, Any]:
    (model, share), u = _fitted(error, n_units, seed), _lorenz.orbit(seed)[: SHOWN.stop]
    estimates = model.scaling_.apply(wrong_step(error)(u[SHOWN]))
    known = model.scaling_.scale[1] * estimates @ model.readout_.weights[1, -3:]
    rest = model.predict(u)[SHOWN, 1] - known
    return {
        "parts": {
            "step": np.arange(len(known)),
            "knowledge": known - known.mean(),
            "reservoir": rest - rest.mean(),
        },
        "curve": _curve(n_units, seed),
        "here": {"error": [error], "share": [share]},
        "summary": f"The reservoir's share in the prediction of y is {share:.2%}.",
    }


def plot(sources: dict[str, Any]) -> list[Any]:
    parts = panel(
        "The two parts of the predicted y",
        "step",
        "part, less its mean",
        x_range=(0, 199),
        y_range=(-35, 35),
        height=210,
    )
    line = partial(parts.line, "step", source=sources["parts"], line_width=theme.LINE_WIDTH)
    line("knowledge", color=theme.ALTERNATIVE, legend_label="from the knowledge model")
    line("reservoir", color=theme.RESERVOIR, legend_label="from the reservoir")
    curve = panel(
        "The reservoir's share",
        "model error e",
        "share",
        x_range=(7e-4, 140),
        y_range=(5e-4, 1.5),
        y_axis_type="log",
        x_axis_type="log",
        height=200,
    )
    curve.line("error", "share", source=sources["curve"], **theme.line(theme.RESERVOIR))
    curve.scatter("error", "share", source=sources["here"], color=theme.RESERVOIR, size=12)
    return [parts, curve]


def trust(seed: int = 0) -> Explorer:
    """The shares of knowledge model and reservoir, as the model gets worse.

    A figure of chapter 10.

    Examples
    --------
    >>> trust().settings
    {'error': 10.0, 'n_units': 50}
    """
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [
            LogSlider("error", 1e-3, 100.0, 0.25, 10.0, label="Model error e", stops=21, play=True),
            LogSlider("n_units", 10, 100, 0.1, 50, label="Units", stops=3),
        ],
        title="From physics to reservoir",
        description=(
            "With a nearly right model, the prediction is almost wholly the model's, and the "
            "reservoir adds a small correction. As the model gets worse, that part grows."
        ),
        code=CODE,
    )
