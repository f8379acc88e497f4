"""Choosing between models by their forecasts."""

from rcwidgets.evaluation.spaces import search_space
from rcwidgets.evaluation.tuning import tune

__all__ = ["search_space", "tune"]
