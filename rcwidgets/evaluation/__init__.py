"""Choosing between models by their forecasts."""

from rcwidgets.evaluation.backtest_result import Backtest
from rcwidgets.evaluation.backtesting import backtest
from rcwidgets.evaluation.scoring import valid_steps
from rcwidgets.evaluation.sections import Sections
from rcwidgets.evaluation.spaces import search_space
from rcwidgets.evaluation.sweeping import sweep
from rcwidgets.evaluation.tuning import tune

__all__ = ["Backtest", "Sections", "backtest", "search_space", "sweep", "tune", "valid_steps"]
