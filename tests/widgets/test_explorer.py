import matplotlib
import matplotlib.colors
import nbformat
import numpy as np
import papermill
import pytest

from rcwidgets import Explorer
from rcwidgets.widgets import Slider, panel, report_progress, theme


def empty_plot(_sources):
    return panel("", "x", "y")


def test_a_control_recomputes_and_a_revisit_does_not(make_explorer, calls):
    explorer = make_explorer()
    for slope in (2, 3, 2):
        explorer.live.controls["slope"].value = slope
    assert explorer.live.figure.frame["summary"] == "ends at 8"
    assert explorer.live.figure.frame["code"] == "result = compute(slope=2, sign=1)"
    assert calls == [(1, 1), (2, 1), (3, 1)]


def test_a_preset_computes_once_and_reset_returns(make_explorer, calls):
    explorer = make_explorer(presets={"Steep": {"slope": 4, "sign": -1}})
    explorer.live.buttons["Steep"].click()
    assert calls == [(1, 1), (4, -1)]
    explorer.live.buttons["Reset"].click()
    assert explorer.settings == {"slope": 1, "sign": 1}


def test_an_error_shows_in_the_figure_is_raised_and_clears(make_explorer):
    explorer = make_explorer(high=9)
    with pytest.raises(RuntimeError, match="slope=9"):
        explorer.set(slope=9)
    assert explorer.live.figure.error == "RuntimeError: too steep"
    assert explorer.live.figure.progress is None
    explorer.set(slope=2)
    assert explorer.live.figure.error == ""


def test_an_error_in_any_frame_fails_a_site_build(make_explorer, monkeypatch):
    monkeypatch.setenv("RCWIDGETS_STATIC", "1")
    with pytest.raises(RuntimeError, match="too steep"):
        make_explorer(high=9)


def test_an_error_fails_papermill(tmp_path):
    code = (
        "from rcwidgets.widgets import Explorer, Slider\n"
        "Explorer(lambda a: 1 / a, None, [Slider('a', 0, 3)])"
    )
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    nbformat.write(notebook, tmp_path / "in.ipynb")
    with pytest.raises(papermill.PapermillExecutionError, match="ZeroDivisionError"):
        papermill.execute_notebook(
            tmp_path / "in.ipynb",
            None,
            kernel_name="python3",
            language="python",
            progress_bar=False,
        )


def test_progress_is_passed_on_and_values_between_steps_can_be_set():
    def compute(a):
        report_progress(0.5)
        return {"summary": a}

    explorer, seen = Explorer(compute, empty_plot, [Slider("a", 0, 1, 0.5)]), []
    explorer.live.figure.observe(lambda change: seen.append(change.new), "progress")
    explorer.set(a=0.123)
    assert seen == [0, 0.5, None]
    assert explorer.live.figure.frame["summary"] == "0.123"


@pytest.mark.parametrize(
    ("compute", "message"),
    [
        (lambda a: [a], "dict of tables"),
        (lambda a: {"t": [a]}, "dict of columns"),
        (lambda a: {"t": {"x": [1], "y": [1, 2]}}, "differ in length"),
        (lambda a: {"t": {"x": [1j]}}, "real numbers"),
        (lambda a: {"t": {f"x{a}": [1]}}, "same tables and columns"),
    ],
)
def test_a_malformed_result_is_explained(compute, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Explorer(compute, empty_plot, [Slider("a", 0, 3)]).frame(a=1)


def test_a_misspelt_column_raises():
    def plot(sources):
        figure = panel("", "x", "y")
        figure.line("x", "yy", source=sources["line"])
        return figure

    with pytest.raises(ValueError, match="yy"):
        Explorer(lambda a: {"line": {"x": [a], "y": [a]}}, plot, [Slider("a", 0, 3)])


def test_a_misspelt_control_raises(make_explorer):
    with pytest.raises(ValueError, match="No control is named 'slop'"):
        make_explorer(presets={"Oops": {"slop": 2}})


def test_too_many_frames_are_refused_before_computing(tmp_path):
    seen = []
    controls = [Slider(name, 0, 99, stops=100) for name in "ab"]
    explorer = Explorer(lambda a, b: seen.append(a) or {}, empty_plot, controls)
    with pytest.raises(ValueError, match="10,000 frames"):
        explorer.save_html(tmp_path / "figure.html")
    assert len(seen) == 1


def luminance(colour):
    rgb = np.array(matplotlib.colors.to_rgb(colour))
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("ground", ["#ffffff", "#222832"])
@pytest.mark.parametrize("colour", theme.PALETTE)
def test_colours_stand_out_on_light_and_dark_pages(colour, ground):
    darker, lighter = sorted([luminance(colour), luminance(ground)])
    assert (lighter + 0.05) / (darker + 0.05) >= 3


def test_matplotlib_shares_the_palette():
    with matplotlib.rc_context():
        theme.use_in_matplotlib()
        assert tuple(matplotlib.rcParams["axes.prop_cycle"].by_key()["color"]) == theme.PALETTE
