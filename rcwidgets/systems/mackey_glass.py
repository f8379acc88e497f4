"""The Mackey-Glass delay equation."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import CubicSpline

from rcwidgets._compile import compiled
from rcwidgets._series import as_numbers
from rcwidgets._validation import Array, check_number, check_size
from rcwidgets.systems.base import System

_MAX_SUBSTEP = 0.05


class MackeyGlassRates(NamedTuple):
    beta: float
    gamma: float
    exponent: float


class MackeyGlass(System):
    r"""Mackey and Glass's model of blood production.

    .. math:: \dot x(t) = \frac{\beta\, x(t - \tau)}{1 + x(t - \tau)^n} - \gamma\, x(t)

    A start is one value, which :math:`x` has held for all earlier times.

    Parameters
    ----------
    tau
        The delay :math:`\tau`. The system is chaotic from about 17.
    dt
        The time between samples.
    beta, gamma, exponent
        :math:`\beta`, :math:`\gamma` and :math:`n`.

    Examples
    --------
    >>> MackeyGlass(tau=17).simulate(1000, random_state=0).shape
    (1000, 1)
    """

    start_box = ((0.5,), (1.3,))
    settling_time = 1000.0

    def __init__(
        self,
        tau: float = 17.0,
        *,
        dt: float = 1.0,
        beta: float = 0.2,
        gamma: float = 0.1,
        exponent: float = 10,
    ):
        self.tau = tau
        self.dt = dt
        self.beta = beta
        self.gamma = gamma
        self.exponent = exponent

    def step(self, state: ArrayLike) -> Array:
        """Advance delay vectors ``(x[t], x[t - 1], ...)``, held on the last axis, by ``dt``.

        The true state is the last τ time units, so the step is accurate only for a vector that
        spans them. A shorter one, down to one sample, is taken to have held its oldest value
        before that, which makes an imperfect knowledge model.
        """
        recent = as_numbers(np.atleast_1d(state), "state")
        dt = check_number("dt", self.dt, 0, above=True)
        rows = recent.reshape(-1, recent.shape[-1])
        past = rows @ _interpolation(rows.shape[1], dt, self.tau, self._n_points())
        newest = self._continue(past, dt, 1).reshape(*recent.shape[:-1], 1)
        return np.concatenate([newest, recent[..., :-1]], axis=-1)

    def full_states(self, n_steps: int, random_state: int | None = 0) -> Array:
        """``(n_steps, ceil(tau / dt) + 3)`` delay vectors: τ, and two samples for interpolation."""
        length = (
            math.ceil(check_number("tau", self.tau, 0) / check_number("dt", self.dt, 0, above=True))
            + 3
        )
        x = self.simulate(n_steps + length - 1, random_state)[:, 0]
        return np.lib.stride_tricks.sliding_window_view(x, length)[:, ::-1].copy()

    def _integrate(self, starts: Array, transient: float, n_steps: int) -> Array:
        past = np.repeat(starts, self._n_points(), axis=1)
        return self._continue(past, transient, n_steps)[..., None]

    def _n_points(self) -> int:
        """Half-substeps from τ ago until now. Substeps divide τ, so the kinks fall between them."""
        n_points = 2 * math.ceil(check_number("tau", self.tau, 0, above=True) / _MAX_SUBSTEP) + 1
        check_size(f"tau={self.tau:g}", n_points)
        return n_points

    def _continue(self, past: Array, first_time: float, n_samples: int) -> Array:
        exponent = check_number("exponent", self.exponent, 0)
        rates = MackeyGlassRates(
            check_number("beta", self.beta, 0),
            check_number("gamma", self.gamma, 0),
            # An integer power is a few products: faster, and the same in every maths library.
            int(exponent) if exponent.is_integer() else exponent,
        )
        h = 2 * self.tau / (past.shape[1] - 1)
        samples = np.empty((len(past), n_samples))
        for history, out in zip(past, samples, strict=True):
            _fill(rates, history, h, first_time, float(self.dt), out)
        return samples


@lru_cache(maxsize=8)
def _interpolation(n_samples: int, dt: float, tau: float, n_points: int) -> Array:
    """The matrix that takes a delay vector to its cubic spline's values over the last τ."""
    ages = np.minimum(np.linspace(tau, 0, n_points), dt * (n_samples - 1))
    if n_samples == 1:
        return np.ones((1, n_points))
    check_size(f"A delay vector of {n_samples} samples", 4 * n_samples**2)
    return CubicSpline(dt * np.arange(n_samples), np.eye(n_samples), axis=1)(ages)


@compiled
def _production(rates: MackeyGlassRates, x: float) -> float:
    return rates.beta * x / (1 + x**rates.exponent)


@compiled
def _hermite(s: float, start: float, start_slope: float, end: float, end_slope: float) -> float:
    """The cubic with these values and slopes at 0 and 1, at ``s``."""
    rise = end - start
    return start + s * (rise + (1 - s) * ((1 - s) * (start_slope - rise) + s * (rise - end_slope)))


@compiled
def _fill(
    rates: MackeyGlassRates, past: Array, h: float, first_time: float, dt: float, out: Array
) -> None:
    """Runge-Kutta steps over a ring of delayed values; samples are read off between steps.

    ``past`` is overwritten: it becomes the ring, which holds the production term.
    """
    x = past[-1]
    early = _production(rates, past[0])
    ring = past[1:]
    for slot in range(len(ring)):
        ring[slot] = _production(rates, ring[slot])
    slot = substep = sample = 0
    while sample < len(out):
        middle, late = ring[slot], ring[slot + 1]
        k1 = early - rates.gamma * x
        k2 = middle - rates.gamma * (x + h / 2 * k1)
        k3 = middle - rates.gamma * (x + h / 2 * k2)
        k4 = late - rates.gamma * (x + h * k3)
        following = x + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
        curve = x, h * k1, following, h * (late - rates.gamma * following)
        while sample < len(out) and first_time + sample * dt <= (substep + 1) * h:
            out[sample] = _hermite((first_time + sample * dt) / h - substep, *curve)
            sample += 1
        ring[slot] = _production(rates, _hermite(0.5, *curve))
        ring[slot + 1] = _production(rates, following)
        x, early = following, late
        slot = slot + 2 if slot + 2 < len(ring) else 0
        substep += 1
