"""Figures with sliders: one definition, shown live in Jupyter and precomputed on a web page."""

from rcwidgets._progress import report_progress
from rcwidgets.widgets import theme
from rcwidgets.widgets.controls import Choice, LogSlider, Slider
from rcwidgets.widgets.explorer import Explorer
from rcwidgets.widgets.theme import panel, picture
from rcwidgets.widgets.upload import Upload

__all__ = [
    "Choice",
    "Explorer",
    "LogSlider",
    "Slider",
    "Upload",
    "panel",
    "picture",
    "report_progress",
    "theme",
]
