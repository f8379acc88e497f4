"""Dynamical systems to learn from. Each has ``simulate`` for data and ``step`` for knowledge."""

from rcwidgets.systems.barkley import Barkley, DeadMediumWarning
from rcwidgets.systems.brusselator import Brusselator
from rcwidgets.systems.kuramoto_sivashinsky import KuramotoSivashinsky
from rcwidgets.systems.lorenz import Lorenz
from rcwidgets.systems.mackey_glass import MackeyGlass
from rcwidgets.systems.ode import ODESystem
from rcwidgets.systems.rossler import Rossler

__all__ = [
    "Barkley",
    "Brusselator",
    "DeadMediumWarning",
    "KuramotoSivashinsky",
    "Lorenz",
    "MackeyGlass",
    "ODESystem",
    "Rossler",
]
