"""Models to compare against. Each has the methods of a `Forecaster`."""

from rcwidgets.baselines.bias_free import bias_free_esn
from rcwidgets.baselines.gru import GRU
from rcwidgets.baselines.knowledge import KnowledgeOnly, fitted_knowledge
from rcwidgets.baselines.local_esn import local_esn

__all__ = ["GRU", "KnowledgeOnly", "bias_free_esn", "fitted_knowledge", "local_esn"]
