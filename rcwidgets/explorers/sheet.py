"""The set of states that a reservoir visits while it listens to one Lorenz variable."""

from functools import partial
from typing import Any

from rcwidgets import analysis
from rcwidgets.explorers import _lorenz
from rcwidgets.explorers._scatter import (
    add_coloured_points,
    attractor_panel,
    attractor_tables,
    principal_plane,
)
from rcwidgets.reservoirs import ESN
from rcwidgets.widgets import Choice, Explorer, Slider, panel

WASHOUT, N_STEPS = 300, 2300

CODE = """\
from rcwidgets import ESN, analysis, systems

u = systems.Lorenz().simulate(2300, random_state={seed})
signal = u[:, "xyz".index("{observable}")]
esn = ESN(100, spectral_radius={spectral_radius}, leak_rate=0.5, input_scaling=0.09,
          bias_scaling=0, random_state={seed})
exponent = analysis.conditional_exponents(esn, signal, dt=0.02)[0]
false = analysis.false_neighbours(esn.states(signal)[300:], u[300:])
print(f"{{abs(exponent):.1f}} per time unit")
print(f"{{false.mean():.1%}} of")"""


def experiment(spectral_radius: float, observable: str, seed: int) -> dict[str, Any]:
    u = _lorenz.orbit(seed)[:N_STEPS]
    signal = u[:, "xyz".index(observable)]
    esn = ESN(100, spectral_radius, 0.5, 0.09, 0.0, random_state=seed)
    states = esn.states(signal)[WASHOUT:]
    exponent = analysis.conditional_exponents(esn, signal, dt=_lorenz.DT)[0]
    false = analysis.false_neighbours(states, u[WASHOUT:])
    plane = principal_plane(states)(states)
    return {
        **attractor_tables(u[WASHOUT:], false),
        "states": {"x": plane[:, 0], "y": plane[:, 1], "colour": u[WASHOUT:, 2]},
        "summary": f"Small gaps {'grow' if exponent > 0 else 'shrink'} at a rate of "
        f"{abs(exponent):.1f} per time unit. {false.mean():.1%} of neighbours are false.",
    }


def plot(sources: dict[str, Any]) -> list[Any]:
    ranges = {"x_range": (-2.6, 2.6), "y_range": (-3.4, 3.4), "height": 340}
    states = panel("Reservoir states", "first component", "second component", **ranges)
    add_coloured_points(states, sources["states"], "true z", 5, 45)
    return [[states, attractor_panel(sources, 340)]]


def sheet(spectral_radius: float = 0.8, seed: int = 0) -> Explorer:
    """A reservoir's image of the attractor: smooth, wrinkled or scattered.

    A figure of chapter 5.

    Examples
    --------
    >>> sheet().settings
    {'spectral_radius': 0.8, 'observable': 'x'}
    """
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [
            Slider("spectral_radius", 0.2, 4, 0.05, spectral_radius, stops=20),
            Choice("observable", ["x", "y", "z"], label="Variable heard"),
        ],
        title="The attractor inside the reservoir",
        description=(
            "The reservoir's states, projected onto a plane and coloured by the true z, form a "
            "smooth image of the Lorenz attractor. As the radius grows the image wrinkles, "
            "then its colours mix, and false neighbours spread over the true attractor."
        ),
        presets={"Wrinkled": {"spectral_radius": 1.8}, "Scattered": {"spectral_radius": 4}},
        code=CODE,
    )
