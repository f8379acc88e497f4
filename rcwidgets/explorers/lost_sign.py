"""One TCRC, given a history and its mirror image."""

from functools import partial
from typing import Any

import numpy as np

from rcwidgets import metrics
from rcwidgets.explorers import _mackey_glass
from rcwidgets.forecasting import Forecaster
from rcwidgets.reservoirs import TCRC
from rcwidgets.widgets import Choice, Explorer, Slider, panel, theme

SHOWN = slice(2500, 2700)

CODE = """\
import numpy as np
from rcwidgets import TCRC, Forecaster, metrics, systems

x = systems.MackeyGlass(17).simulate(8000, random_state={seed})[:, 0]
x = (x - x.mean()) / (6 * x.std()) + {shift}
tcrc = TCRC(20, 2, None, "tanh", form={form!r})
model = Forecaster(tcrc, 1e-8, standardize=False).fit(x[:2000])
print(f"{{metrics.nrmse(x[2001:], model.predict(x)[2000:-1]):.2%}}")"""


def experiment(form: Any, shift: float, seed: int) -> dict[str, Any]:
    x = _mackey_glass.series(17, seed) / 6 + shift  # small, so that tanh does not saturate
    model = Forecaster(TCRC(20, 2, None, "tanh", form=form), 1e-8, standardize=False).fit(x[:2000])
    estimates, mirrored = (np.r_[np.nan, model.predict(given)[:-1]] for given in (x, -x))
    error = metrics.nrmse(x[2001:], estimates[2001:])
    same = np.array_equal(estimates[SHOWN], mirrored[SHOWN])
    return {
        "series": {
            "time": np.arange(SHOWN.stop - SHOWN.start),
            "given": x[SHOWN],
            "estimate": estimates[SHOWN],
            "mirror": -x[SHOWN],
            "mirror_estimate": mirrored[SHOWN],
        },
        "summary": f"One-step error on the series: {error:.2%} of its spread. "
        f"The two predictions are {'identical' if same else 'different'}.",
    }


def plot(sources: dict[str, Any]) -> list[Any]:
    panels = []
    for title, given, estimate in [
        ("The series x", "given", "estimate"),
        ("Its mirror image −x, given to the same model", "mirror", "mirror_estimate"),
    ]:
        figure = panel(title, "step", "value", x_range=(0, 199), y_range=(-1.05, 1.05), height=190)
        line = partial(figure.line, "time", source=sources["series"])
        line(given, color=theme.TRUTH, line_width=4, alpha=0.68, legend_label="input")
        line(estimate, color=theme.FORECAST, line_width=1.7, legend_label="one-step prediction")
        panels.append(figure)
    return panels


def lost_sign(seed: int = 0) -> Explorer:
    """Why the literal TCRC struggles with a series that is centred on zero.

    A figure of chapter 8.

    Examples
    --------
    >>> lost_sign().settings
    {'shift': 0.0, 'form': 'literal'}
    """
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [
            Slider("shift", 0, 0.6, 0.02, 0, label="Shift of the data"),
            Choice("form", ["literal", "extended"]),
        ],
        title="Products forget the sign",
        description=(
            "The literal model predicts the same curve for a series and for its mirror image, and "
            "follows the centred series only roughly. Shifting the data away from zero helps. The "
            "extended form follows the series closely at every shift."
        ),
        code=CODE,
    )
