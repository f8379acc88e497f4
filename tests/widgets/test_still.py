import io

import numpy as np
import pytest
from bokeh.transform import factor_cmap
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from PIL import Image

from rcwidgets import Explorer
from rcwidgets.widgets import Slider, panel
from rcwidgets.widgets.still import still_figure


def drawn(explorer):
    return still_figure(explorer.definition, explorer.settings, explorer.frame())


@pytest.fixture
def outputs():
    def of(explorer):
        with capture_output() as captured:
            explorer._ipython_display_()
        return [output.data for output in captured.outputs]

    InteractiveShell.instance()
    yield of
    InteractiveShell.clear_instance()


def test_a_still_shows_the_present_setting(make_explorer):
    explorer = make_explorer(title=r"$\nonsense$")
    first = explorer.still()
    explorer.set(slope=3, sign=-1)
    (axes,), texts = drawn(explorer).axes, [text.get_text() for text in drawn(explorer).texts]
    np.testing.assert_array_equal(axes.lines[0].get_ydata(), -3 * np.arange(5))
    assert (axes.get_xlabel(), axes.get_ylabel(), axes.get_ylim()) == ("x", "y", (-40, 40))
    assert texts[:3] == [r"$\nonsense$", "Slope: 3;  Sign: down", "ends at -12"]
    assert explorer.still() != first
    assert Image.open(io.BytesIO(first)).width == 720


def test_a_still_names_the_glyphs_that_it_lacks():
    def plot(_sources):
        figure = panel("Pie", "x", "y")
        figure.wedge([0], [0], 1, 0, 2)
        return figure

    explorer = Explorer(lambda a: {}, plot, [Slider("a", 0, 1)])
    assert "without its Wedge" in drawn(explorer).texts[-1].get_text()


def test_a_figure_with_no_still_is_live_all_the_same(outputs, make_explorer):
    def plot(sources):
        figure = panel("Kinds", "x", "y")
        colour = factor_cmap("kind", ["red"], ["one"])
        figure.scatter(0, 0, color=colour, source=sources["dots"])
        return figure

    assert "image/png" in outputs(make_explorer())[1]
    live, note = outputs(Explorer(lambda a: {"dots": {"kind": ["one"]}}, plot, [Slider("a", 0, 1)]))
    assert "application/vnd.jupyter.widget-view+json" in live
    assert note["text/plain"] == "Run this cell to see 'Explorer'."
