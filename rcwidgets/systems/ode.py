"""Ordinary differential equations, by the classical fourth-order Runge-Kutta method."""

import math
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numba.cpython.unsafe.tuple import tuple_setitem
from numpy.typing import ArrayLike

from rcwidgets._compile import compiled, kernel_loop, kernel_method
from rcwidgets._validation import Array, check_number
from rcwidgets.systems.base import System

Point = tuple[float, ...]


class ODESystem(System):
    r"""The base of a system :math:`\dot u = v(u)`, solved by fourth-order Runge-Kutta steps.

    A subclass sets ``field``, a ``NamedTuple`` of its parameters whose kernel method
    ``velocity(point)`` maps a tuple of numbers to another. It also sets ``start_box``,
    ``settling_time`` and ``max_substep``, and stores ``dt`` and each parameter under its name.

    Examples
    --------
    >>> from rcwidgets import systems
    >>> class Calm(ODESystem):
    ...     field, start_box = systems.Lorenz.field, systems.Lorenz.start_box
    ...     settling_time, max_substep = 30.0, 0.01
    ...     dt, sigma, rho, beta = 0.1, 10.0, 0.5, 1.0
    >>> Calm().simulate(1).round(3) + 0.0  # at rest
    array([[0., 0., 0.]])
    """

    field: ClassVar[Any]
    #: Each ``dt`` is cut into equal substeps no longer than this.
    max_substep: ClassVar[float]

    def step(self, state: ArrayLike) -> Array:
        """Advance ``(..., channels)`` states by ``dt``, each on its own, as `simulate` does."""
        states = self._states(state, "state")
        paths = _paths(self.flow(), states.reshape(-1, states.shape[-1]), 2)
        return paths[:, 1].reshape(states.shape)

    def _integrate(self, starts: Array, transient: float, n_steps: int) -> Array:
        # The transient ignores dt, so that every dt samples the same orbit.
        if transient > 0:
            starts = _paths(self._flow(transient), starts, 2)[:, 1]
        return _paths(self.flow(), starts, n_steps)

    def flow(self) -> "Flow":
        return self._flow(check_number("dt", self.dt, 0, above=True))

    def _flow(self, interval: float) -> "Flow":
        field = self.field(*(check_number(key, getattr(self, key)) for key in self.field._fields))
        substeps = math.ceil(interval / self.max_substep * (1 - 1e-12))
        return Flow(field, (0.0,) * len(self.start_box[0]), interval / substeps, substeps)


class Flow(NamedTuple):
    """One sampling interval of an equation. Points are tuples, which stay in registers."""

    field: Any
    origin: Point  # gives the compiler the dimension
    h: float
    substeps: int

    @kernel_method
    def move(self, states: Array, out: Array) -> None:
        point, h = self.origin, self.h
        for run in range(len(states)):
            for axis in range(len(point)):
                point = tuple_setitem(point, axis, states[run, axis])
            for _ in range(self.substeps):
                k1 = self.field.velocity(point)
                k2 = self.field.velocity(_moved(point, h / 2, k1))
                k3 = self.field.velocity(_moved(point, h / 2, k2))
                k4 = self.field.velocity(_moved(point, h, k3))
                point = _moved(point, h / 6, _moved(_moved(_moved(k1, 2.0, k2), 2.0, k3), 1.0, k4))
            for axis in range(len(point)):
                out[run, axis] = point[axis]


@compiled
def _moved(point: Point, by: float, direction: Point) -> Point:
    for axis in range(len(point)):
        point = tuple_setitem(point, axis, point[axis] + by * direction[axis])
    return point


def _paths(flow: Flow, starts: Array, n_samples: int) -> Array:
    paths = np.empty((len(starts), n_samples, starts.shape[1]))
    paths[:, 0] = starts
    _fill(flow, paths)
    return paths


@kernel_loop
def _fill(flow: Flow, paths: Array) -> None:
    for t in range(1, paths.shape[1]):
        flow.move(paths[:, t - 1], paths[:, t])
