"""The book's diagrams, which have nothing to drag. Each function returns a matplotlib figure."""

from itertools import pairwise
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.colors import to_rgba

from rcwidgets.evaluation import Sections
from rcwidgets.widgets import theme

Point = tuple[float, float]


def _rows(*titles: str, height: float = 1.25) -> Any:
    """Blank strips, 10 wide, with the main line of each at height 0."""
    figure, rows = plt.subplots(
        len(titles), squeeze=False, figsize=(5.6, height * len(titles)), layout="constrained"
    )
    for axes, title in zip(rows.flat, titles, strict=True):
        axes.set(xlim=(0, 10), ylim=(-1.5, 0.7))
        axes.set_title(title, loc="left", weight="bold", size=10.5)
        axes.set_axis_off()
    return figure, rows.ravel()


def _box(axes: Any, place: Point, text: str, colour: str) -> Any:
    frame = {"boxstyle": "round,pad=0.4", "facecolor": to_rgba(colour, 0.16), "edgecolor": colour}
    return axes.text(*place, text, ha="center", va="center", size=10.5, bbox=frame)


def _arrow(axes: Any, start: Any, end: Any, path: str = "arc3", **style: Any) -> None:
    ends = {"patchA": start.get_bbox_patch(), "patchB": end.get_bbox_patch()}
    line = {"arrowstyle": "-|>", "color": theme.MUTED, "linewidth": 1.4, "connectionstyle": path}
    axes.annotate("", end.get_position(), start.get_position(), arrowprops=line | ends | style)


def _chain(axes: Any, *parts: tuple[float, str, str]) -> list[Any]:
    boxes = [_box(axes, (x, 0), text, colour) for x, text, colour in parts]
    for start, end in pairwise(boxes):
        _arrow(axes, start, end)
    return boxes


def _forecaster(axes: Any, input_colour: str = theme.TRUTH) -> list[Any]:
    return _chain(
        axes,
        (0.6, "$u_t$", input_colour),
        (3.6, "reservoir $r_t$", theme.RESERVOIR),
        (6.7, "readout $W$", theme.FORECAST),
        (9.2, r"$\hat u_{t+1}$", theme.FORECAST),
    )


def closed_loop() -> Any:
    """Training, in which the truth drives the reservoir, above forecasting, in which it cannot.

    >>> len(closed_loop().axes)
    2
    """
    figure, (training, forecasting) = _rows(
        "Training: the truth drives, and only W is fitted",
        "Forecasting: each prediction is the next input",
    )
    *_, readout, estimate = _forecaster(training)
    error = _box(training, (7.9, -1.1), "compare with $u_{t+1}$", theme.TRUTH)
    _arrow(training, estimate, error, linestyle="--")
    _arrow(training, error, readout, linestyle="--")
    sample, *_, estimate = _forecaster(forecasting, theme.FORECAST)
    _arrow(forecasting, estimate, sample, "bar,fraction=-0.09", color=theme.FORECAST)
    return figure


def expansion() -> Any:
    """The stages of a TCRC whose layers pass through a fixed matrix.

    >>> len(expansion().axes)
    1
    """
    figure, (axes,) = _rows("Nothing before the readout is trained", height=1.1)
    axes.set_ylim(-0.8, 0.8)
    _chain(
        axes,
        (0.9, "window\n$w_t$", theme.TRUTH),
        (3.3, "pyramid\n$z$", theme.RESERVOIR),
        (6.1, "fixed matrix\n$y = f(g M z)$", theme.RESERVOIR),
        (9.0, "readout\n$W$", theme.FORECAST),
    )
    return figure


def hybrids() -> Any:
    """Where the knowledge model's estimate goes in each mode of `Hybrid`.

    >>> len(hybrids().axes)
    3
    """
    figure, rows = _rows("Output hybrid", "Input hybrid", "Full hybrid")
    for axes, targets in zip(rows, [[2], [1], [1, 2]], strict=True):
        boxes = _forecaster(axes)
        model = _box(axes, (2.0, -1.1), "$K(u_t)$", theme.ALTERNATIVE)
        _arrow(axes, boxes[0], model, "angle,angleA=90,angleB=0,rad=6")
        for target in targets:
            path = "angle,angleA=0,angleB=90,rad=6"
            _arrow(axes, model, boxes[target], path, color=theme.ALTERNATIVE)
    return figure


def sections(layout: Sections) -> Any:
    """The stretches of a series that train, synchronize and test under ``layout``.

    >>> bars = sections(Sections(500, 100, n_predictions=2)).axes[0].patches
    >>> [int(bar.get_width()) for bar in bars]
    [500, 200, 200, 100, 100]
    """
    figure, axes = plt.subplots(figsize=(5.6, 1.7), layout="constrained")
    numbers = range(layout.n_trainings)
    histories, futures = zip(*(p for n in numbers for p in layout.predictions(n)), strict=True)
    kinds = {
        "train": (map(layout.training_rows, numbers), theme.TRUTH),
        "synchronize": (histories, theme.RESERVOIR),
        "forecast": (futures, theme.FORECAST),
    }
    for name, (stretches, colour) in kinds.items():
        for rows in stretches:
            axes.barh(name, rows.stop - rows.start, 0.7, rows.start, color=colour)
    axes.set(xlim=(0, layout.length), ylim=(2.6, -0.6), xlabel="sample", ylabel="used to")
    return figure
