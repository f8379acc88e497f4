"""The Rössler system."""

from typing import NamedTuple

from rcwidgets._compile import kernel_method
from rcwidgets.systems.ode import ODESystem, Point


class RosslerField(NamedTuple):
    a: float
    b: float
    c: float

    @kernel_method
    def velocity(self, point: Point) -> Point:
        x, y, z = point
        return -y - z, x + self.a * y, self.b + z * (x - self.c)


class Rossler(ODESystem):
    r"""Rössler's folded band, chaotic at the default parameters.

    .. math::

        \dot x &= -y - z \\
        \dot y &= x + a y \\
        \dot z &= b + z (x - c)

    Parameters
    ----------
    dt
        The time between samples.
    a, b, c
        As in the equations.

    Examples
    --------
    >>> Rossler().simulate(1000, random_state=0).shape
    (1000, 3)
    """

    field = RosslerField
    start_box = ((-5.0, -5.0, 0.0), (5.0, 5.0, 1.0))
    settling_time = 300.0
    max_substep = 0.01

    def __init__(self, dt: float = 0.1, *, a: float = 0.2, b: float = 0.2, c: float = 5.7):
        self.dt = dt
        self.a = a
        self.b = b
        self.c = c
