"""The Brusselator."""

from typing import NamedTuple

from rcwidgets._compile import kernel_method
from rcwidgets.systems.ode import ODESystem, Point


class BrusselatorField(NamedTuple):
    a: float
    b: float

    @kernel_method
    def velocity(self, point: Point) -> Point:
        u, v = point
        return self.a + u * u * v - (self.b + 1) * u, self.b * u - u * u * v


class Brusselator(ODESystem):
    r"""An oscillating chemical reaction.

    .. math::

        \dot u &= a + u^2 v - (b + 1) u \\
        \dot v &= b u - u^2 v

    Parameters
    ----------
    dt
        The time between samples.
    a, b
        There is a limit cycle when :math:`b > 1 + a^2`.

    Examples
    --------
    >>> Brusselator(dt=0.2).simulate(150, random_state=0).shape
    (150, 2)
    >>> Brusselator().step([1.0, 2.1]).round(6).tolist()  # the fixed point (a, b/a)
    [1.0, 2.1]
    """

    field = BrusselatorField
    start_box = ((0.0, 0.0), (2.0, 3.0))
    settling_time = 200.0
    max_substep = 0.01

    def __init__(self, dt: float = 0.2, *, a: float = 1.0, b: float = 2.1):
        self.dt = dt
        self.a = a
        self.b = b
