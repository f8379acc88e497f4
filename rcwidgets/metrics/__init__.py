"""Scores of forecasts, and of reservoirs."""

from rcwidgets.metrics.errors import error_curve, mse, nrmse, valid_time
from rcwidgets.metrics.memory import memory_capacity, memory_curve, recall

__all__ = ["error_curve", "memory_capacity", "memory_curve", "mse", "nrmse", "recall", "valid_time"]
