"""Models to compare against. Each has the methods of a `Forecaster`."""

from rcwidgets.baselines.bias_free import bias_free_esn
from rcwidgets.baselines.gru import GRU

__all__ = ["GRU", "bias_free_esn"]
