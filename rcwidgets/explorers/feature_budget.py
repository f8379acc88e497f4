"""Feature count against error, for TCRC and NG-RC on Mackey-Glass."""

from functools import lru_cache, partial
from typing import Any

from rcwidgets.explorers import _mackey_glass
from rcwidgets.reservoirs import NGRC, TCRC
from rcwidgets.widgets import Explorer, Slider, theme


@lru_cache(maxsize=32)
def _ngrc_curve(tau: int, seed: int) -> dict[str, Any]:
    # Seven taps that span the delay. The degree then sets the size.
    models = [NGRC(6, -(-(tau + 1) // 6), degree) for degree in (1, 2, 3, 4)]
    return {
        "features": [model.n_features() for model in models],
        "error": [_mackey_glass.score(model, tau, seed).drawn_error for model in models],
    }


def experiment(tau: int, n_delays: int, n_layers: int, seed: int) -> dict[str, Any]:
    tcrc = TCRC(n_delays, n_layers, None)
    score = _mackey_glass.score(tcrc, tau, seed)
    return {
        **score.tables(),
        "ngrc": _ngrc_curve(tau, seed),
        "tcrc": {"features": [tcrc.n_features()], "error": [score.drawn_error]},
        "summary": f"{tcrc.n_features()} features. {score.verdict}",
    }


def plot(sources: dict[str, Any]) -> list[Any]:
    budget = _mackey_glass.error_panel("What the features buy", "features", x_range=(0, 420))
    ngrc = {"source": sources["ngrc"], "color": theme.ALTERNATIVE}
    label = "NG-RC of degree 1 to 4"
    budget.line("features", "error", line_width=theme.LINE_WIDTH, legend_label=label, **ngrc)
    budget.scatter("features", "error", size=7, **ngrc)
    tcrc = {"source": sources["tcrc"], "color": theme.FORECAST, "legend_label": "this TCRC"}
    budget.scatter("features", "error", size=13, **tcrc)
    return [_mackey_glass.series_panel(sources), budget]


def feature_budget(tau: int = 17, seed: int = 0) -> Explorer:
    """Delays and layers of a TCRC with no expansion, as the system's own delay changes.

    A figure of chapter 8.

    Examples
    --------
    >>> feature_budget().settings
    {'tau': 17, 'n_delays': 32, 'n_layers': 7}
    """
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [
            Slider("tau", 10, 25, 1, tau, label="System's delay τ", stops=4),
            Slider("n_delays", 8, 40, 1, 32, label="Model's delays δ", stops=9),
            Slider("n_layers", 1, 8, 1, 7, label="Layers L", stops=4),
        ],
        title="A forecaster with nothing random in it",
        description=(
            "A forecast of the Mackey-Glass series lies on the truth when the model's window "
            "reaches well past the system's delay and it has several layers. With a short window "
            "or a single layer it fails. Below, its error and size are set beside NG-RC's."
        ),
        presets={"Too short a window": {"n_delays": 8}, "One layer": {"n_layers": 1}},
        code=_mackey_glass.code("TCRC({n_delays}, {n_layers}, expansion=None)", "{tau}"),
    )
