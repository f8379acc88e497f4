"""Reservoir computing, compiled, with figures that have sliders."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rcwidgets import analysis, baselines, coldstart, evaluation, metrics, systems
from rcwidgets.baselines import GRU
from rcwidgets.coldstart import StartingMap, UnfamiliarHistoryError
from rcwidgets.evaluation import Sections, backtest, search_space, sweep, tune
from rcwidgets.forecasting import DivergenceWarning, Forecaster, ShortHistoryWarning, StateRecovery
from rcwidgets.io import datasets, read_series, write_series
from rcwidgets.readouts.neural import NeuralNetwork
from rcwidgets.reservoirs import ESN, NGRC, TCRC, Hybrid, LocalStates
from rcwidgets.saving import load

if TYPE_CHECKING:
    from rcwidgets import explorers, widgets
    from rcwidgets.widgets import Explorer

__all__ = [
    "ESN",
    "GRU",
    "NGRC",
    "TCRC",
    "DivergenceWarning",
    "Explorer",
    "Forecaster",
    "Hybrid",
    "LocalStates",
    "NeuralNetwork",
    "Sections",
    "ShortHistoryWarning",
    "StartingMap",
    "StateRecovery",
    "UnfamiliarHistoryError",
    "analysis",
    "backtest",
    "baselines",
    "coldstart",
    "datasets",
    "evaluation",
    "explorers",
    "load",
    "metrics",
    "read_series",
    "search_space",
    "sweep",
    "systems",
    "tune",
    "widgets",
    "write_series",
]


def __getattr__(name: str) -> Any:
    # Bokeh and ipywidgets load only for those who draw.
    if name in ("explorers", "widgets"):
        return import_module(f"rcwidgets.{name}")
    if name == "Explorer":
        return import_module("rcwidgets.widgets").Explorer
    raise AttributeError(f"module 'rcwidgets' has no attribute {name!r}")
