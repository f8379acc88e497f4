"""Tools for seeing why a reservoir works: embeddings, synchronization and Lyapunov exponents."""

from rcwidgets.analysis.delays import (
    delay_embed,
    estimate_dimension,
    estimate_lag,
    false_neighbour_curve,
    mutual_information,
)
from rcwidgets.analysis.lyapunov import conditional_exponents, lyapunov_spectrum
from rcwidgets.analysis.neighbours import false_neighbours
from rcwidgets.analysis.shares import readout_shares
from rcwidgets.analysis.synchronization import contraction_condition, two_copy_gap

__all__ = [
    "conditional_exponents",
    "contraction_condition",
    "delay_embed",
    "estimate_dimension",
    "estimate_lag",
    "false_neighbour_curve",
    "false_neighbours",
    "lyapunov_spectrum",
    "mutual_information",
    "readout_shares",
    "two_copy_gap",
]
