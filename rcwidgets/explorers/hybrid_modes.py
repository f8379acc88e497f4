"""A small reservoir and a wrong Lorenz model, apart and joined."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from rcwidgets.baselines import KnowledgeOnly
from rcwidgets.explorers import _lorenz
from rcwidgets.explorers._forecast_panel import add_threshold, forecast_panel, forecast_tables
from rcwidgets.explorers._lorenz_hybrid import N_TRAINING, RIDGE, hybrid, wrong_step
from rcwidgets.explorers._scoring import TIMES, Scores, score
from rcwidgets.forecasting import Forecaster
from rcwidgets.reservoirs import ESN
from rcwidgets.widgets import Choice, Explorer, LogSlider, panel, theme

CODE = """\
import numpy as np
from rcwidgets import ESN, Forecaster, Hybrid, metrics, systems

u = systems.Lorenz().simulate(12_000, random_state={seed})
wrong = systems.Lorenz(rho=28 * (1 + {error}))
hybrid = Hybrid(ESN({n_units}, random_state={seed}), wrong.step, {mode!r})
model = Forecaster(hybrid, ridge=1e-6).fit(u[:2000])
starts = range(5000, 11_300, 300)
forecasts = model.forecast([u[t - 150 : t] for t in starts], 600)
truths = [u[t : t + 600] for t in starts]
valid = metrics.valid_time(truths, forecasts, dt=0.02 * 0.906, reference=u)
print(f"hybrid {{np.median(valid):.1f}}")"""


def _scores(model: Any, seed: int) -> Scores:
    return score(model, _lorenz.orbit(seed), _lorenz.orbit(seed), N_TRAINING)


@lru_cache(maxsize=64)
def _reservoir_alone(n_units: int, seed: int) -> Scores:
    return _scores(Forecaster(ESN(n_units, random_state=seed), RIDGE), seed)


@lru_cache(maxsize=64)
def _knowledge_alone(error: float, seed: int) -> Scores:
    return _scores(KnowledgeOnly(wrong_step(error)), seed)


def experiment(error: float, n_units: int, mode: Any, seed: int) -> dict[str, Any]:
    joined = _scores(hybrid(n_units, error, mode, seed), seed)
    everyone = {
        "hybrid": joined,
        "reservoir": _reservoir_alone(n_units, seed),
        "knowledge": _knowledge_alone(error, seed),
    }
    shown = joined.typical
    truth, forecast = joined.truths[shown][::2, 0], joined.forecasts[shown][::2, 0]
    medians = (f"{name} {np.median(each.valid_times):.1f}" for name, each in everyone.items())
    return {
        **forecast_tables(TIMES[::2], truth, forecast, joined.valid_times[shown]),
        "errors": {"time": TIMES[::4]}
        | {name: each.errors[::4] for name, each in everyone.items()},
        "summary": f"Valid Lyapunov times, as medians of 21 starts: {', '.join(medians)}.",
    }


def plot(sources: dict[str, Any]) -> list[Any]:
    span, label = (0, TIMES[-1]), _lorenz.TIME_LABEL
    series = forecast_panel(
        sources, "The hybrid's median forecast", label, "x", span, _lorenz.X_RANGE
    )
    errors = panel(
        "The median error",
        label,
        "normalized error",
        x_range=span,
        y_range=(1e-7, 10),
        y_axis_type="log",
    )
    line = partial(errors.line, "time", source=sources["errors"], line_width=theme.LINE_WIDTH)
    line("knowledge", color=theme.ALTERNATIVE, legend_label="knowledge alone")
    line("reservoir", color=theme.RESERVOIR, legend_label="reservoir alone")
    line("hybrid", color=theme.FORECAST, legend_label="hybrid")
    add_threshold(errors)
    return [series, errors]


def hybrid_modes(error: float = 0.1, n_units: int = 20, seed: int = 0) -> Explorer:
    """Model error, reservoir size and the way that the two are joined.

    A figure of chapter 10.

    Examples
    --------
    >>> hybrid_modes().settings
    {'error': 0.1, 'n_units': 20, 'mode': 'output'}
    """
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [
            LogSlider("error", 0.001, 10.0, 0.25, error, label="Model error e", stops=9),
            LogSlider("n_units", 10, 300, 0.1, n_units, label="Units", stops=6),
            Choice("mode", ["output", "input", "full"]),
        ],
        title="Two poor forecasters make a good one",
        description=(
            "A Lorenz model with a wrong parameter loses the truth quickly, and so does a tiny "
            "reservoir. Their hybrid starts with a smaller error than either, and lasts longer. "
            "Its lead shrinks as the reservoir grows."
        ),
        code=CODE,
    )
