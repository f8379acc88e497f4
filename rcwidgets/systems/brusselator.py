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
    """An oscillating chemical reaction, with a limit cycle when b > 1 + a².

    du/dt = a + u²v − (b + 1)u,  dv/dt = bu − u²v

    >>> Brusselator(dt=0.2).simulate(150, random_state=0).shape
    (150, 2)
    """

    field = BrusselatorField
    start_box = ((0.0, 0.0), (2.0, 3.0))
    settling_time = 200.0
    max_substep = 0.01

    def __init__(self, dt: float = 0.2, *, a: float = 1.0, b: float = 2.1):
        self.dt = dt
        self.a = a
        self.b = b
