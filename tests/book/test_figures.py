"""The built site's figures in Chromium, from file://, with outside requests blocked."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

from browsing import drag, open_figures, pixels, shown_column
from rcwidgets import explorers

ROOT = Path(__file__).parents[2]
SITE = ROOT / "_build/html"
SOURCES = sorted(ROOT.glob("book/*.ipynb"))
MAX_FRAME_BYTES, MAX_MOVIE_BYTES = 3_000_000, 8_000_000

each_notebook = pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.stem)


@pytest.fixture
def figures(page, source):
    built = SITE / source.relative_to(ROOT).with_suffix(".html")
    assert built.exists(), "Build the site first: make book"
    yield open_figures(page, built)
    assert not page.problems


@cache
def explorers_by_title():
    made = (getattr(explorers, name)() for name in explorers.__all__)
    return {explorer.definition.title: explorer for explorer in made}


def assert_matches_python(figure):
    if "build-an-explorer" in figure.page.url:  # its figures are defined in the chapter itself
        return
    explorer = explorers_by_title()[figure.locator(".rcw-title").inner_text()]
    definition = explorer.definition
    settings = {
        name: definition.offered(name, on_page=True)[
            int(figure.locator(f"[name={name}]").input_value())
        ]
        for name in definition.controls
    }
    frame = explorer.frame(**settings)
    assert figure.locator(".rcw-summary").text_content() == frame.summary
    assert figure.locator(".rcw-python code").text_content() == frame.code
    for name, table in frame.tables.items():
        for key, column in table.items():
            shown = np.reshape(shown_column(figure, name, key), column.shape)
            if column.dtype.kind == "U":
                np.testing.assert_array_equal(shown, column)
                continue
            np.testing.assert_allclose(shown, np.where(np.isinf(column), np.nan, column), rtol=1e-6)


@each_notebook
def test_frames_are_light_and_every_control_changes_its_figure(figures, source):
    sizes = [len(figure.locator("script").text_content()) for figure in figures]
    assert 0 < sum(sizes) <= (MAX_MOVIE_BYTES if "barkley" in source.stem else MAX_FRAME_BYTES)
    for figure in figures:
        start = pixels(figure)
        reset = figure.get_by_role("button", name="Reset", exact=True)
        for control in figure.locator("input, select, button").all():
            if control.get_attribute("type") == "range":
                share = int(control.input_value()) / int(control.get_attribute("max"))
                drag((control, share), to_x=5 if share > 0.5 else 1275)
            elif control.get_attribute("name"):
                control.select_option(index=int(control.input_value() == "0"))
            elif control.inner_text() == "Reset":
                continue
            else:
                control.click()
            name = control.get_attribute("name") or control.inner_text()
            assert pixels(figure) != start, f"{name} changed nothing"
            if name != "Pause":
                assert_matches_python(figure)
            reset.click()
            assert pixels(figure) == start


@pytest.mark.parametrize("source", [ROOT / "book/index.ipynb"])
def test_axis_labels_follow_the_dark_theme(page, figures):
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    ink = "Bokeh.documents[0].roots()[0].below[0].major_label_text_color"
    page.wait_for_function(f"{ink}.match(/\\d+/g).every(level => level > 180)", timeout=5000)
