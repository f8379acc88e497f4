"""Reservoirs: fixed dynamical systems that turn an input's history into features."""

from rcwidgets._compile import kernel_method
from rcwidgets._scaling import Scaling
from rcwidgets.reservoirs.activations import activation
from rcwidgets.reservoirs.base import Reservoir
from rcwidgets.reservoirs.chaotic_weights import chebyshev_weights, logistic_weights
from rcwidgets.reservoirs.esn import ESN
from rcwidgets.reservoirs.hybrid import Hybrid
from rcwidgets.reservoirs.kernel import Kernel
from rcwidgets.reservoirs.local_states import LocalStates
from rcwidgets.reservoirs.ngrc import NGRC
from rcwidgets.reservoirs.tcrc import TCRC

__all__ = [
    "ESN",
    "NGRC",
    "TCRC",
    "Hybrid",
    "Kernel",
    "LocalStates",
    "Reservoir",
    "Scaling",
    "activation",
    "chebyshev_weights",
    "kernel_method",
    "logistic_weights",
]
