"""The Kuramoto-Sivashinsky equation."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rcwidgets._compile import allocating_method, copy_rows
from rcwidgets._validation import Array, check_integer, check_number
from rcwidgets.systems.base import System
from rcwidgets.systems.fourier import fourier

_MAX_SUBSTEP = 0.25


class SpectralFlow(NamedTuple):
    """Cox and Matthews's fourth-order exponential Runge-Kutta method, on Fourier modes."""

    transform: Any
    substeps: int
    whole: Array  # each mode's linear growth over a substep, and over half of one
    half: Array
    weights: Any  # of the advection at the four stages, with its derivative folded in

    @classmethod
    def of(cls, size: int, length: float, instability: float, interval: float) -> "SpectralFlow":
        substeps = math.ceil(interval / _MAX_SUBSTEP * (1 - 1e-12))
        h = interval / substeps
        k = 2 * np.pi / length * np.arange(size // 2 + 1)
        growth = h * (instability * k**2 - k**4)
        # The coefficients cancel badly near 0, so each is averaged over a circle around its point.
        z = growth[:, None] + np.exp(1j * np.pi * (np.arange(32) + 0.5) / 32)
        stages = [
            (np.exp(z / 2) - 1) / z,
            (-4 - z + np.exp(z) * (4 - 3 * z + z**2)) / z**3,
            2 * (2 + z + np.exp(z) * (z - 2)) / z**3,
            (-4 - 3 * z - z**2 + np.exp(z) * (4 - z)) / z**3,
        ]
        weights = -0.5j * k * h * np.mean(stages, axis=2).real
        return cls(fourier(size), substeps, np.exp(growth), np.exp(growth / 2), weights)

    @allocating_method
    def squared(self, modes: Any) -> Any:
        values = self.transform.from_modes(modes)
        return self.transform.to_modes(values * values)

    @allocating_method
    def move(self, states: Array, out: Array) -> None:
        midway, first, middle, last = (
            self.weights[0],
            self.weights[1],
            self.weights[2],
            self.weights[3],
        )
        modes = self.transform.to_modes(states)
        for _ in range(self.substeps):
            push = self.squared(modes)
            a = self.half * modes + midway * push
            push_a = self.squared(a)
            push_b = self.squared(self.half * modes + midway * push_a)
            push_c = self.squared(self.half * a + midway * (2 * push_b - push))
            modes = self.whole * modes + first * push + middle * (push_a + push_b) + last * push_c
        copy_rows(self.transform.from_modes(modes), out)


class KuramotoSivashinsky(System):
    r"""A wrinkling flame front on a ring, chaotic once the ring is longer than about 20.

    .. math:: \partial_t u = -u\, \partial_x u - \kappa\, \partial_x^2 u - \partial_x^4 u

    Parameters
    ----------
    size, length
        ``size`` points cover the ``length`` of the ring, at most 1 apart and better 0.5.
    dt
        The time between samples.
    instability
        :math:`\kappa`.

    Examples
    --------
    >>> KuramotoSivashinsky().simulate(100).shape
    (100, 128)
    """

    settling_time = 200.0

    def __init__(
        self, size: int = 128, length: float = 64.0, *, dt: float = 0.25, instability: float = 1.0
    ):
        self.size = size
        self.length = length
        self.dt = dt
        self.instability = instability

    @property
    def state_shape(self) -> tuple[int, ...]:
        return (check_integer("size", self.size, 4),)

    def step(self, state: ArrayLike) -> Array:
        """Advance ``(..., size)`` states by ``dt``. Leading axes hold independent states."""
        states = self._states(state, "state")
        rows = states.reshape(-1, states.shape[-1])
        with np.errstate(over="ignore", invalid="ignore"):  # callers report a blow-up
            self.flow().move(rows, rows)
        return states

    def flow(self) -> SpectralFlow:
        return self._flow(check_number("dt", self.dt, 0, above=True))

    def _flow(self, interval: float) -> SpectralFlow:
        length = check_number("length", self.length, 0, above=True)
        instability = check_number("instability", self.instability)
        if length / self.state_shape[0] > 1:
            raise ValueError(
                f"size={self.size} is too coarse for length={length:g}, and would blow up."
            )
        return SpectralFlow.of(self.state_shape[0], length, instability, interval)

    def _random_starts(self, rng: np.random.Generator, count: int) -> Array:
        starts = rng.normal(0, 0.1, (count, *self.state_shape))
        return starts - starts.mean(axis=1, keepdims=True)  # the mean is conserved

    def _integrate(self, starts: Array, transient: float, n_steps: int) -> Array:
        flow, paths = self.flow(), np.empty((n_steps, *starts.shape))
        paths[0] = starts
        with np.errstate(over="ignore", invalid="ignore"):
            if transient > 0:
                self._flow(transient).move(starts, paths[0])
            for t in range(1, n_steps):
                flow.move(paths[t - 1], paths[t])
        return np.ascontiguousarray(paths.swapaxes(0, 1))
