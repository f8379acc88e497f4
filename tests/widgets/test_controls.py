import pytest

from rcwidgets.widgets import Choice, LogSlider, Slider
from rcwidgets.widgets.controls import format_number


def test_a_slider_has_round_values_and_reaches_its_end():
    assert Slider("a", -0.3, 0.35, 0.1).values == [-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3, 0.35]
    assert [type(value) for value in Slider("n", 1, 3).values] == [int] * 3


def test_a_log_slider_steps_by_powers_of_ten():
    assert LogSlider("a", 1e-3, 0.1, 0.5, zero=True).values == [0, 1e-3, 0.0032, 0.01, 0.032, 0.1]
    assert LogSlider("n", 10, 1000, 1).values == [10, 100, 1000]


def test_a_page_offers_a_few_stops_and_whatever_is_needed():
    slider = Slider("a", 0, 100, stops=3)
    assert slider.offered([7], on_page=True) == [0, 7, 50, 100]
    assert len(slider.offered([7], on_page=False)) == 101


@pytest.mark.parametrize(
    ("value", "text"),
    [(0, "0"), (3200, "3,200"), (-0.25, "−0.25"), (1e-6, "10⁻⁶"), (3.2e-5, "3.2×10⁻⁵")],
)
def test_numbers_read_naturally(value, text):
    assert format_number(value) == text


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Slider("a", 1, 0), "high of a"),
        (lambda: Slider("a", 0, 1, 1e-9), "step of a"),
        (lambda: Slider("a", 0, 1, 0.1, value=2), r"a must be a number in \[0, 1\]"),
        (lambda: Slider("n", 0, 9, value=2.5), "whole number"),
        (lambda: LogSlider("a", 0, 1), "low of a"),
        (lambda: Choice("a", ["x", "y"], "z"), "one of"),
        (lambda: Choice("a b", ["x", "y"]), "name"),
    ],
)
def test_bad_controls_are_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()
