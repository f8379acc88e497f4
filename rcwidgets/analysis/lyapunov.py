"""Lyapunov exponents of a system, a driven reservoir or a closed loop.

A frame of small offsets follows the orbit and is made orthonormal again after every step; the
exponents are the mean logarithms of its growth. The offsets are finite differences, so any step
will do, and none needs a Jacobian. A direction that shrinks over a million-fold in one step is
lost in rounding, and its exponent is only an upper bound.
"""

from typing import Any, NamedTuple

import numpy as np

from rcwidgets._compile import copy_rows, kernel_loop, kernel_method, reordered
from rcwidgets._regression import row_blocks
from rcwidgets._validation import Array, check_integer, check_number, check_size
from rcwidgets.analysis._driven import driven
from rcwidgets.forecasting.model import check_forecaster
from rcwidgets.readouts import Readout
from rcwidgets.reservoirs.kernel import Kernel
from rcwidgets.systems.base import System

# Near the square root of the rounding error, which balances that against the step's curvature.
_OFFSET = 1e-8
_SETTLING_SHARE = 0.1


def lyapunov_spectrum(
    source: Any,
    history: Any = None,
    n_exponents: int | None = None,
    n_steps: int = 50_000,
    dt: float | None = None,
) -> Array:
    r"""The largest Lyapunov exponents of a system or of a fitted forecaster's closed loop.

    A frame of small offsets follows the orbit, and is made orthonormal again after every step.
    If step :math:`t` of :math:`T` stretches offset :math:`i` by :math:`s_{i,t}`, then

    .. math:: \lambda_i = \frac{1}{T\, \Delta t} \sum_{t=1}^{T} \ln s_{i,t}.

    Parameters
    ----------
    source
        A system, or a fitted `Forecaster`.
    history
        For a forecaster, the ``(time, channels)`` series after which its loop is closed.
    n_exponents
        By default three, or as many as there are if that is fewer.
    n_steps
        Length of the orbit. The first tenth is not counted.
    dt
        The duration of a step. By default a system's own, and 1 for a forecaster.

    Returns
    -------
    ndarray
        ``(n_exponents,)``, largest first, per unit of time.

    Examples
    --------
    >>> from rcwidgets import systems
    >>> lyapunov_spectrum(systems.Lorenz()).round(1) + 0.0
    array([  0.9,   0. , -14.6])
    """
    n_steps = check_integer("n_steps", n_steps, 10)
    is_system = isinstance(source, System)
    if is_system != (history is None):
        raise ValueError("Pass a system alone, or a fitted Forecaster with a history.")
    start = source.full_states(1)[0] if is_system else check_forecaster(source).synchronize(history)
    if np.ndim(start) != 1:
        raise ValueError("history must be one trajectory.")
    count = _count(min(3, len(start)) if n_exponents is None else n_exponents, len(start))
    if is_system:
        stepper: Any = _Unforced(source.flow())
    else:
        features = np.empty((count + 1, source.kernel_.n_features))
        predictions = np.empty((count + 1, source.layout_.n_channels))
        stepper = _Autonomous(source.kernel_, source.readout_, features, predictions)
    dt = (source.dt if is_system else 1.0) if dt is None else dt
    return _exponents(stepper, start, np.empty((n_steps, 0)), count, dt)


def conditional_exponents(
    reservoir: Any, inputs: Any, n_exponents: int = 1, dt: float = 1.0
) -> Array:
    """The largest rates at which gaps between states grow while ``inputs`` drive the reservoir.

    It synchronizes if they are all negative. ``reservoir`` may be a fitted forecaster, whose
    scaling then applies. The first tenth of the inputs is not counted.

    Parameters
    ----------
    reservoir
        A `Reservoir`, or a fitted `Forecaster`.
    inputs
        ``(time,)`` or ``(time, channels)``.
    n_exponents
        How many to find. They are computed as in `lyapunov_spectrum`.
    dt
        The duration of a step.

    Returns
    -------
    ndarray
        ``(n_exponents,)``, largest first, per unit of time.

    Examples
    --------
    With no input and no bias, a reservoir contracts at the rate of its spectral radius:

    >>> from rcwidgets import ESN
    >>> esn = ESN(50, spectral_radius=0.5, leak_rate=1.0, bias_scaling=0)
    >>> np.exp(conditional_exponents(esn, np.zeros(5000))).round(2)
    array([0.5])
    """
    kernel, values = driven(reservoir, inputs)
    if len(values) < 10:
        raise ValueError(f"inputs has {len(values)} sample(s); an exponent needs hundreds.")
    start = kernel.initial_state()
    return _exponents(kernel, start, values, _count(n_exponents, len(start)), dt)


class _Unforced(NamedTuple):
    flow: Any

    @kernel_method
    def advance(self, states: Array, _inputs: Array, out: Array) -> None:
        self.flow.move(states, out)


class _Autonomous(NamedTuple):
    kernel: Kernel
    readout: Readout
    features: Array
    predictions: Array

    @kernel_method
    def advance(self, states: Array, _inputs: Array, out: Array) -> None:
        self.kernel.observe(states, self.features)
        self.readout.read(self.features, self.predictions)
        self.kernel.advance(states, self.predictions, out)


def _count(n_exponents: int, size: int) -> int:
    if check_integer("n_exponents", n_exponents, 1) > size:
        raise ValueError(f"n_exponents is {n_exponents}, but the state has only {size} entries.")
    check_size(f"n_exponents={n_exponents}", n_exponents * size)
    return n_exponents


def _exponents(stepper: Any, start: Array, inputs: Array, count: int, dt: float) -> Array:
    dt = check_number("dt", dt, 0, above=True)
    offset = _OFFSET * max(1.0, float(np.linalg.norm(start)))
    frame = np.linalg.qr(np.random.default_rng(0).normal(size=(len(start), count)))[0].T
    # Row 0 is the orbit, and the others are its neighbours.
    states = np.ascontiguousarray(np.vstack([start, start + offset * frame]))
    scratch, spare = np.empty_like(states), np.ascontiguousarray(frame)
    settling = int(_SETTLING_SHARE * len(inputs))
    for part in (inputs[:settling], inputs[settling:]):
        growth = np.zeros(count)
        for rows in row_blocks(len(part)):
            shared = np.repeat(part[rows, None], len(states), axis=1)
            _follow(stepper, states, scratch, spare, shared, offset, growth)
    if not np.isfinite(states).all():
        raise FloatingPointError("The orbit diverged, so it has no Lyapunov exponents.")
    return np.sort(growth)[::-1] / (dt * (len(inputs) - settling))


@kernel_loop
def _follow(
    stepper: Any,
    states: Array,
    scratch: Array,
    frame: Array,
    inputs: Array,
    offset: float,
    growth: Array,
) -> None:
    for t in range(len(inputs)):
        stepper.advance(states, inputs[t], scratch)
        _renormalize(scratch, frame, offset, growth)
        copy_rows(scratch, states)


@reordered
def _renormalize(states: Array, frame: Array, offset: float, growth: Array) -> None:
    """Gram-Schmidt on the neighbours' offsets, adding the logarithm of each one's stretch."""
    size = states.shape[1]
    for k in range(len(frame)):
        for i in range(size):
            states[k + 1, i] -= states[0, i]
        for j in range(k):
            overlap = 0.0
            for i in range(size):
                overlap += states[k + 1, i] * frame[j, i]
            for i in range(size):
                states[k + 1, i] -= overlap * frame[j, i]
        square = 0.0
        for i in range(size):
            square += states[k + 1, i] ** 2
        length = np.sqrt(square)
        growth[k] += np.log(length / offset)
        for i in range(size):
            # An offset that vanished outright keeps its direction, and its exponent is −∞.
            frame[k, i] = states[k + 1, i] / length if length > 0 else frame[k, i]
            states[k + 1, i] = states[0, i] + offset * frame[k, i]
