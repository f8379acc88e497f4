"""Which of three models wins, as the seed, the noise and the amount of data change."""

from typing import Any

import numpy as np

from rcwidgets.explorers._contestants import VALID_LABEL, valid_times
from rcwidgets.reservoirs import ESN, NGRC
from rcwidgets.widgets import Explorer, LogSlider, Slider, panel, theme

NAMES = ["ESN 30", "ESN 100", "NG-RC"]
STARTS = range(5000, 11_000, 550)


def experiment(noise: float, n_training: int, seed: int) -> dict[str, Any]:
    reservoirs = [ESN(n_units, leak_rate=0.5, random_state=seed) for n_units in (30, 100)]
    times = np.array(
        [valid_times(r, seed, noise, n_training, STARTS) for r in [*reservoirs, NGRC()]]
    )
    medians, rows = np.median(times, axis=1), np.arange(len(NAMES))
    order = np.argsort(-medians, kind="stable")
    scatter = np.linspace(-0.2, 0.2, len(STARTS))
    return {
        "starts": {"row": np.add.outer(rows, scatter).ravel(), "time": times.ravel()},
        "medians": {"row": order[1:], "time": medians[order[1:]]},
        "winner": {"row": order[:1], "time": medians[order[:1]]},
        "summary": "Median valid times, best first: "
        + "; ".join(f"{NAMES[row]}, {medians[row]:.1f}" for row in order)
        + ".",
    }


def plot(sources: dict[str, Any]) -> Any:
    figure = panel("Three models", VALID_LABEL, "model", y_range=(2.6, -0.6), height=280)
    figure.x_range.start = 0
    figure.yaxis.ticker = [0, 1, 2]
    figure.yaxis.major_label_overrides = dict(enumerate(NAMES))
    for table, colour, label in [
        ("medians", theme.MUTED, "median"),
        ("winner", theme.FORECAST, "best median"),
    ]:
        bar = {"color": colour, "alpha": 0.3, "legend_label": label}
        figure.hbar("row", 0.7, right="time", source=sources[table], **bar)
    dots = {"size": 6, "color": theme.FORECAST, "legend_label": "one start"}
    figure.scatter("time", "row", source=sources["starts"], **dots)
    return figure


def rankings(seed: int = 0) -> Explorer:
    """Three models on the Lorenz system, under conditions that each favour another.

    A figure of chapter 12.

    Examples
    --------
    >>> rankings().settings
    {'noise': 0.01, 'n_training': 500, 'seed': 0}
    """
    return Explorer(
        experiment,
        plot,
        [
            LogSlider("noise", 1e-4, 0.1, 1, 1e-2, zero=True, label="Measurement noise"),
            LogSlider("n_training", 200, 2000, 0.2, 500, label="Training samples", stops=2),
            Slider("seed", seed, seed + 5, 1),
        ],
        title="Which model is best?",
        description=(
            "Valid times of two echo state networks and an NG-RC. On clean, scarce data NG-RC is "
            "far ahead. With plenty of noisy data the larger network leads. In between, the "
            "winner changes with the seed."
        ),
        presets={
            "Clean and scarce": {"noise": 0, "n_training": 200},
            "Noisy and plentiful": {"n_training": 2000},
        },
    )
