"""A medium whose law varies in space, with one readout or one for each site."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from rcwidgets.baselines import local_esn
from rcwidgets.explorers._medium import FRAME, Movie, Recording, error_panel, movie_panels
from rcwidgets.systems import Barkley
from rcwidgets.widgets import Choice, Explorer, Slider, theme

SIZE, RADIUS, N_TRAINING, HORIZON, N_UNITS = 64, 8, 6000, 2000, 30


def scarred_medium() -> Barkley:
    """A disc in the middle has so high a threshold that waves die in it."""
    inside = np.hypot(*(np.indices((SIZE, SIZE)) - (SIZE - 1) / 2)) < RADIUS
    return Barkley(SIZE, b=np.where(inside, 0.3, 0.06))


@lru_cache(maxsize=2)
def _movies(seed: int) -> dict[bool, Movie]:
    recording = Recording.of(scarred_medium(), N_TRAINING, HORIZON, seed)
    model = partial(local_esn, N_UNITS, Barkley().step, random_state=seed, progress=False)
    # The shared readout fits badly, and without a larger penalty it also blows up.
    models = {True: model().set_params(ridge=1e-2), False: model(shared=False)}
    return {shared: Movie.of(each, recording) for shared, each in models.items()}


def experiment(step: int, shared: bool, seed: int) -> dict[str, Any]:
    movies = _movies(seed)
    one, many = movies[True], movies[False]
    return {
        **movies[shared].tables(step),
        "errors": {"step": one.steps(), "shared": one.errors, "own": many.errors},
        "summary": f"The shared readout is {one.verdict}. One for each site is {many.verdict}.",
    }


def plot(sources: dict[str, Any]) -> list[Any]:
    pictures = movie_panels(sources, SIZE)
    for picture in pictures:
        picture.circle(
            SIZE / 2, SIZE / 2, RADIUS, fill_color=None, line_color="white", line_dash="dashed"
        )
    lines = {
        "shared": ("shared readout", theme.ALTERNATIVE),
        "own": ("one for each site", theme.FORECAST),
    }
    return [pictures, error_panel(sources, HORIZON, lines)]


def scar(seed: int = 0) -> Explorer:
    """Output hybrids whose knowledge model does not know about a scar.

    A figure of chapter 11.

    Examples
    --------
    >>> scar().settings
    {'step': 200, 'shared': True}
    """
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [
            Slider("step", 0, HORIZON, FRAME, 200, label="Step", stops=21, play=True),
            Choice("shared", {"shared": True, "one for each site": False}, label="Readout"),
        ],
        title="A scar in the tissue",
        description=(
            "A dashed circle marks scarred tissue. With a shared readout, the forecast is "
            "lost within a few hundred steps. With a readout for each site, the forecast "
            "follows the truth many times longer."
        ),
    )
