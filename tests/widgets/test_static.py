import numpy as np
import pytest
from playwright.sync_api import expect

from browsing import open_figures, pixels, shown_column
from rcwidgets import Explorer
from rcwidgets.widgets import Choice, Slider, panel


@pytest.fixture
def show(page, tmp_path):
    def opened(explorer):
        explorer.save_html(tmp_path / "figure.html")
        return open_figures(page, tmp_path / "figure.html")[0]

    yield opened
    assert not page.problems


def test_play_runs_to_the_end_and_stops(show, make_explorer):
    figure = show(make_explorer())
    figure.get_by_role("button", name="Play").click()
    expect(figure.locator(".rcw-summary")).to_have_text("ends at 16")
    expect(figure.locator(".rcw-play")).to_have_text("Play")


def test_the_keyboard_moves_a_slider_and_its_code(show, make_explorer):
    figure = show(make_explorer(code="line({slope})"))
    figure.get_by_role("slider", name="Slope").press("ArrowRight")
    expect(figure.get_by_role("slider")).to_have_attribute("aria-valuetext", "2")
    expect(figure.locator(".rcw-python code")).to_have_text("line(2)")
    assert shown_column(figure, "line", "y") == [0, 2, 4, 6, 8]


def test_every_kind_of_column_arrives_intact(show):
    def compute(a):
        points = {
            "gaps": [a, np.inf, np.nan],
            "offset": 1e12 + np.arange(3),
            "tiny": [1e-300, 1, 2],
            "date": np.array(["1970-01-02"] * 3, "datetime64[D]"),
            "word": ["é", "b", "c"],
        }
        return {"points": points, "picture": {"image": [np.eye(2, 3, a, dtype=np.uint8)]}}

    def plot(sources):
        figure = panel("", "x", "y", x_range=(0, 3), y_range=(0, 3))
        figure.image("image", x=0, y=0, dw=3, dh=2, source=sources["picture"])
        figure.scatter("gaps", "tiny", source=sources["points"])
        return figure

    figure = show(Explorer(compute, plot, [Slider("a", 0, 1)]))
    before = pixels(figure)
    figure.get_by_role("slider").press("End")
    assert pixels(figure) != before
    np.testing.assert_array_equal(shown_column(figure, "points", "gaps"), [1, np.nan, np.nan])
    assert shown_column(figure, "points", "offset") == [1e12, 1e12 + 1, 1e12 + 2]
    assert shown_column(figure, "points", "tiny")[0] == 1e-300
    assert shown_column(figure, "points", "date")[0] == 86_400_000
    assert shown_column(figure, "points", "word")[0] == "é"
    assert shown_column(figure, "picture", "image") == [[0, 1, 0, 0, 0, 1]]


def test_users_text_stays_text(show):
    text = '</script><img src=x onerror="window.ran=1">&amp;'

    def plot(sources):
        figure = panel(text, text, "y", x_range=(0, 1), y_range=(0, 1))
        figure.line("x", "x", source=sources["line"], legend_label=text)
        return figure

    explorer = Explorer(
        lambda a: {"line": {"x": [0, 1]}, "summary": a},
        plot,
        [Choice("a", [text, "plain"], label=text)],
        title=text,
        description=text,
        presets={text: {}},
    )
    figure = show(explorer)
    for part in (".rcw-title", ".rcw-label", ".rcw-summary", ".rcw-heading b", ".rcw-heading span"):
        expect(figure.locator(part)).to_have_text(text)
    assert figure.page.locator("img").count() == 0
    assert figure.page.evaluate("window.ran") is None
