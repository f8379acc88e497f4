"""The book's figures. Each function returns an `Explorer`; its file holds the experiment."""

from rcwidgets.explorers.butterfly import butterfly
from rcwidgets.explorers.cloud import cloud
from rcwidgets.explorers.echoes import echoes
from rcwidgets.explorers.first_forecast import first_forecast
from rcwidgets.explorers.memory import memory
from rcwidgets.explorers.model_error import model_error
from rcwidgets.explorers.readout import readout
from rcwidgets.explorers.validation import validation

__all__ = [
    "butterfly",
    "cloud",
    "echoes",
    "first_forecast",
    "memory",
    "model_error",
    "readout",
    "validation",
]
