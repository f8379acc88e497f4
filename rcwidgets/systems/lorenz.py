"""The Lorenz system."""

from typing import NamedTuple

from rcwidgets._compile import kernel_method
from rcwidgets.systems.ode import ODESystem, Point


class LorenzField(NamedTuple):
    sigma: float
    rho: float
    beta: float

    @kernel_method
    def velocity(self, point: Point) -> Point:
        x, y, z = point
        return self.sigma * (y - x), x * (self.rho - z) - y, x * y - self.beta * z


class Lorenz(ODESystem):
    r"""Lorenz's model of convection, chaotic at the default parameters.

    .. math::

        \dot x &= \sigma (y - x) \\
        \dot y &= x (\rho - z) - y \\
        \dot z &= x y - \beta z

    Parameters
    ----------
    dt
        The time between samples.
    sigma, rho, beta
        :math:`\sigma`, :math:`\rho` and :math:`\beta`.

    Examples
    --------
    >>> Lorenz(dt=0.02).simulate(1000, random_state=0).shape
    (1000, 3)
    """

    field = LorenzField
    start_box = ((-15.0, -15.0, 10.0), (15.0, 15.0, 40.0))
    settling_time = 30.0
    max_substep = 0.002
    #: The largest Lyapunov exponent at the default parameters, per time unit.
    LYAPUNOV_EXPONENT = 0.906

    def __init__(
        self, dt: float = 0.02, *, sigma: float = 10.0, rho: float = 28.0, beta: float = 8 / 3
    ):
        self.dt = dt
        self.sigma = sigma
        self.rho = rho
        self.beta = beta
