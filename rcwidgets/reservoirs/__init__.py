"""Reservoirs: fixed dynamical systems that turn an input's history into features."""

from rcwidgets._compile import kernel_method
from rcwidgets._scaling import Scaling
from rcwidgets.reservoirs.base import Reservoir
from rcwidgets.reservoirs.esn import ESN
from rcwidgets.reservoirs.kernel import Kernel

__all__ = ["ESN", "Kernel", "Reservoir", "Scaling", "kernel_method"]
