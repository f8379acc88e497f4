"""The Barkley medium and its forecast, as movies."""

from functools import lru_cache, partial
from typing import Any

from rcwidgets.baselines import KnowledgeOnly, local_esn
from rcwidgets.explorers._medium import FRAME, Movie, Recording, error_panel, movie_panels
from rcwidgets.systems import Barkley
from rcwidgets.widgets import Choice, Explorer, LogSlider, Slider, theme

SIZE, N_TRAINING, HORIZON = 80, 3000, 3000
MODES = {
    "output hybrid": "output",
    "input hybrid": "input",
    "full hybrid": "full",
    "reservoir alone": None,
}


@lru_cache(maxsize=1)
def _recording(seed: int) -> Recording:
    return Recording.of(Barkley(SIZE), N_TRAINING, HORIZON, seed)


@lru_cache(maxsize=128)
def _movie(mode: Any, n_units: int, error: float | None, seed: int) -> Movie:
    """No error means no knowledge model, and no units no reservoir."""
    knowledge = None if error is None else Barkley(epsilon=0.08 * (1 + error)).step
    if knowledge and not n_units:
        return Movie.of(KnowledgeOnly(knowledge), _recording(seed))
    model = local_esn(n_units, knowledge, mode, random_state=seed, progress=False)
    return Movie.of(model.set_params(ridge=1e-5), _recording(seed))


def experiment(step: int, error: float, n_units: int, mode: Any, seed: int) -> dict[str, Any]:
    reservoir, knowledge = _movie(None, n_units, None, seed), _movie(None, 0, error, seed)
    shown = _movie(mode, n_units, error, seed) if mode else reservoir
    return {
        **shown.tables(step),
        "errors": {
            "step": shown.steps(),
            "shown": shown.errors,
            "reservoir": reservoir.errors,
            "knowledge": knowledge.errors,
        },
        "summary": f"This forecast is {shown.verdict}. The knowledge model alone is "
        f"{knowledge.verdict}.",
    }


def plot(sources: dict[str, Any]) -> list[Any]:
    lines = {
        "knowledge": ("knowledge alone", theme.ALTERNATIVE),
        "reservoir": ("reservoir alone", theme.RESERVOIR),
        "shown": ("this forecast", theme.FORECAST),
    }
    return [movie_panels(sources, SIZE), error_panel(sources, HORIZON, lines)]


def spirals(error: float = 0.1, n_units: int = 100, seed: int = 0) -> Explorer:
    """Truth, forecast and error on 80 by 80 sites. Every control but time retrains, once.

    A figure of chapter 11.

    Examples
    --------
    >>> spirals().settings
    {'step': 2600, 'error': 0.1, 'n_units': 100, 'mode': 'output'}
    """
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [
            Slider("step", 0, HORIZON, FRAME, 2600, label="Step", stops=16, play=True),
            LogSlider("error", 0.1, 10.0, 0.5, error, label="Model error e", stops=3),
            Slider("n_units", 25, 100, 25, n_units, label="Units a site", stops=2),
            Choice("mode", MODES, label="Model"),
        ],
        title="Forecasting spiral chaos",
        description=(
            "Three square pictures show the true waves, the forecast and their difference. The "
            "output hybrid's waves match the true ones for thousands of steps, and differences "
            "appear first as thin lines along wave fronts. A small reservoir alone, or the wrong "
            "equations alone, lose the pattern much sooner."
        ),
    )
