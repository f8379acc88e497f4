"""Ordinary differential equations, by the classical fourth-order Runge-Kutta method."""

import math
from typing import Any, ClassVar

import numpy as np
from numba.cpython.unsafe.tuple import tuple_setitem
from numpy.typing import ArrayLike

from rcwidgets._compile import compiled, kernel_loop
from rcwidgets._validation import Array, check_number
from rcwidgets.systems.base import System

Point = tuple[float, ...]


class ODESystem(System):
    """A system whose ``field`` is a kernel of its parameters with a method ``velocity(point)``."""

    field: ClassVar[Any]
    #: Each ``dt`` is cut into equal substeps no longer than this.
    max_substep: ClassVar[float]

    def step(self, state: ArrayLike) -> Array:
        """Advance ``state`` by ``dt``, as `simulate` does. Leading axes hold independent states."""
        states = self._states(state, "state")
        check_number("dt", self.dt, 0, above=True)
        paths = self._run(states.reshape(-1, states.shape[-1]), self.dt, 2)
        return paths[:, 1].reshape(states.shape)

    def _integrate(self, starts: Array, transient: float, n_steps: int) -> Array:
        # The transient ignores dt, so that every dt samples the same orbit.
        if transient > 0:
            starts = self._run(starts, transient, 2)[:, 1]
        return self._run(starts, self.dt, n_steps)

    def _run(self, starts: Array, interval: float, n_samples: int) -> Array:
        field = self.field(*(check_number(key, getattr(self, key)) for key in self.field._fields))
        substeps = math.ceil(interval / self.max_substep * (1 - 1e-12))
        paths = np.empty((len(starts), n_samples, starts.shape[1]))
        paths[:, 0] = starts
        _fill(field, (0.0,) * starts.shape[1], interval / substeps, substeps, paths)
        return paths


@compiled
def _moved(point: Point, by: float, direction: Point) -> Point:
    for axis in range(len(point)):
        point = tuple_setitem(point, axis, point[axis] + by * direction[axis])
    return point


@kernel_loop
def _fill(field: Any, point: Point, h: float, substeps: int, paths: Array) -> None:
    """Continue each path from its row 0. Points are tuples, which stay in registers."""
    for path in paths:
        for axis in range(len(point)):
            point = tuple_setitem(point, axis, path[0, axis])
        for t in range(1, len(path)):
            for _ in range(substeps):
                k1 = field.velocity(point)
                k2 = field.velocity(_moved(point, h / 2, k1))
                k3 = field.velocity(_moved(point, h / 2, k2))
                k4 = field.velocity(_moved(point, h, k3))
                point = _moved(point, h / 6, _moved(_moved(_moved(k1, 2.0, k2), 2.0, k3), 1.0, k4))
            for axis in range(len(point)):
                path[t, axis] = point[axis]
