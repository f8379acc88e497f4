import numpy as np
import pytest
from playwright.sync_api import expect

from browsing import drag, pixels, shown_column
from lab_server import command, run_all, running_lab
from rcwidgets import explorers

SLOW = """
import time
from rcwidgets.widgets import Explorer, Slider, panel

calls = []

def compute(a):
    calls.append(a)
    time.sleep(0.6 * (a > 0))
    line = {"x": [0, 1], "y": [0, 1 / (1 - a)]}
    return {"line": line, "summary": f"{a} after {len(calls)} calls"}

def plot(sources):
    figure = panel("Line", "x", "y")
    figure.line("x", "y", source=sources["line"])
    return figure

Explorer(compute, plot, [Slider("a", 0, 100, play=True)])
"""


@pytest.fixture(scope="module")
def notebook_url(tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("lab")) as make:
        yield make


def drag_to_the_end(figure):
    drag((figure.get_by_role("slider").first, 0.5), to_x=figure.page.viewport_size["width"] - 5)


def test_dragging_reruns_the_model(page, notebook_url):
    figure = run_all(page, notebook_url("from rcwidgets import explorers\nexplorers.echoes()"))
    before = pixels(figure)
    drag_to_the_end(figure)
    expected = explorers.echoes().frame(spectral_radius=3)
    expect(figure.locator(".rcw-python code")).to_contain_text("spectral_radius=3.0")
    assert pixels(figure) != before
    gap = expected.tables["copies"]["gap"]
    np.testing.assert_allclose(shown_column(figure, "copies", "gap"), gap, rtol=1e-6)

    figure.get_by_role("button", name="Reset").click()
    expect(figure.locator(".rcw-python code")).to_contain_text("spectral_radius=0.9,")
    figure.get_by_role("slider", name="Spectral radius").press("ArrowRight")
    expect(figure.locator(".rcw-python code")).to_contain_text("spectral_radius=0.95,")
    assert not [problem for problem in page.problems if "outside" in problem]


def test_slow_work_shows_progress_and_builds_no_queue(page, notebook_url):
    figure = run_all(page, notebook_url(SLOW))
    drag_to_the_end(figure)  # passes through about ten values
    expect(figure.get_by_role("progressbar")).to_be_visible()
    expect(figure.locator(".rcw-summary")).to_contain_text("100 after", timeout=30_000)
    assert int(figure.locator(".rcw-summary").inner_text().split()[2]) <= 5


def test_play_advances_and_an_error_shows_in_the_figure(page, notebook_url):
    figure = run_all(page, notebook_url(SLOW))
    figure.get_by_role("slider").press("ArrowRight")
    expect(figure.get_by_role("alert")).to_contain_text("ZeroDivisionError")
    figure.locator(".widget-play button").first.click()
    expect(figure.locator(".rcw-summary")).not_to_have_text("0 after 1 calls")
    expect(figure.get_by_role("alert")).to_be_hidden()


def test_a_figure_is_drawn_while_later_cells_still_run(page, notebook_url):
    figure = run_all(page, notebook_url(SLOW, "time.sleep(600)"))
    assert shown_column(figure, "line", "y") == [0, 1]


def test_a_reopened_notebook_shows_a_still_instead_of_an_error(page, notebook_url):
    figure = run_all(page, url := notebook_url(SLOW))
    still = page.locator(".rcw-stand-in img")
    expect(still).to_be_attached(timeout=30_000)
    expect(still).to_be_hidden()
    page.evaluate("jupyterapp.commands.execute('docmanager:save').then(() => {})")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")

    page.goto(url)
    error = page.get_by_text("model not found")
    expect(error).to_be_attached(timeout=60_000)
    expect(error).to_be_hidden()
    expect(still).to_be_visible()

    command(page, "notebook:run-all-cells")
    expect(figure).to_be_visible(timeout=60_000)
    expect(still).to_be_hidden()
