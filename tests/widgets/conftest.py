import numpy as np
import pytest

from rcwidgets import Explorer
from rcwidgets.widgets import Choice, Slider, panel


@pytest.fixture
def calls():
    return []


@pytest.fixture
def make_explorer(calls):
    """A line of a given slope and sign. A slope of 9 is an error."""

    def compute(slope, sign):
        calls.append((slope, sign))
        if slope == 9:
            raise RuntimeError("too steep")
        x = np.arange(5.0)
        return {"line": {"x": x, "y": sign * slope * x}, "summary": f"ends at {4 * sign * slope}"}

    def plot(sources):
        figure = panel("Line", "x", "y", y_range=(-40, 40))
        figure.line("x", "y", source=sources["line"])
        return figure

    def make(high=4, **options):
        controls = [Slider("slope", 1, high, play=True), Choice("sign", {"up": 1, "down": -1})]
        return Explorer(compute, plot, controls, **options)

    return make
