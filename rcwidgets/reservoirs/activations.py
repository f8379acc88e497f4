"""Activation functions. Kernels name one by its position in `ACTIVATIONS`."""

import math
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import zeta

from rcwidgets._compile import fused
from rcwidgets._validation import Array, check_choice
from rcwidgets.reservoirs.elementary import expm1, log, modulo_pi, polynomial, sin, sin_cos_of_twice

Activation = Literal["tanh", "sin", "sigmoid", "sine_series", "lobachevsky"]
ACTIVATIONS: tuple[Activation, ...] = get_args(Activation)

_LOBACHEVSKY_TERMS = tuple(float(zeta(2 * n)) / (n * (2 * n + 1)) for n in range(1, 25))
_FIRST_TERMS, _LATER_TERMS = _LOBACHEVSKY_TERMS[:12], _LOBACHEVSKY_TERMS[12:]


@fused
def tanh(x: float) -> float:
    """tanh to a few units in the last place: tanh|x| = m / (m + 2) with m = expm1(2|x|)."""
    twice = 2 * abs(x)
    m = expm1(40.0 if twice > 40.0 else twice)  # tanh has rounded to 1 by then; NaN passes through
    return math.copysign(m / (m + 2), x)


@fused
def sigmoid(x: float) -> float:
    """1 / (1 + e⁻ˣ)."""
    return 1 / (2 + expm1(math.copysign(700.0, -x) if abs(x) > 700.0 else -x))


@fused
def sine_series(x: float) -> float:
    """½·Σ 2⁻ⁱ·sin(4ix) for i = 1 to 8: what Viehweg et al. print as the Lobachevsky function."""
    sine, cosine = sin_cos_of_twice(2 * x)
    # Clenshaw's recurrence sums all eight harmonics from the sine and cosine of the first.
    current = previous = 0.0
    for weight in (1 / 512, 1 / 256, 1 / 128, 1 / 64, 1 / 32, 1 / 16, 1 / 8, 1 / 4):
        current, previous = 2 * cosine * current + (weight - previous), current
    return current * sine


@fused
def lobachevsky(x: float) -> float:
    """−∫₀ˣ ln|2·sin t| dt = ½·Σ sin(2ix) / i², summed to rounding.

    That series converges slowly. Within a period the function is also
    x·(1 − ln|2x| + Σ ζ(2n)·(x/π)²ⁿ / (n·(2n + 1))), whose terms fall by a factor of four or more.
    """
    r = modulo_pi(x)[0]
    q = r * r * (1 / math.pi**2)
    tail = polynomial(_FIRST_TERMS, q) + q**12 * polynomial(_LATER_TERMS, q)
    return r * (1 - log(2 * abs(r) + 1e-300) + q * tail)


@fused
def activate(kind: int, values: Array) -> None:
    """Apply an activation to a 1-D array in place. A loop each, so that each vectorizes."""
    if kind == 0:
        for i in range(len(values)):
            values[i] = tanh(values[i])
    elif kind == 1:
        for i in range(len(values)):
            values[i] = sin(values[i])
    elif kind == 2:
        for i in range(len(values)):
            values[i] = sigmoid(values[i])
    elif kind == 3:
        for i in range(len(values)):
            values[i] = sine_series(values[i])
    else:
        for i in range(len(values)):
            values[i] = lobachevsky(values[i])


def activation_number(name: Any) -> int:
    check_choice("activation", name, ACTIVATIONS)
    return ACTIVATIONS.index(name)


def activation(name: Activation, x: ArrayLike) -> Array:
    r"""The activation called ``name``, at each entry of ``x``.

    Beside "tanh" and "sin", there are:

    .. math::

        \text{sigmoid}(x) &= 1 / (1 + e^{-x}) \\
        \text{sine series}(x) &= \frac{1}{2} \sum_{i=1}^{8} 2^{-i} \sin 4ix \\
        \text{lobachevsky}(x) &= \frac{1}{2} \sum_{i=1}^{\infty} \frac{\sin 2ix}{i^2}

    Parameters
    ----------
    name
        "tanh", "sin", "sigmoid", "sine_series" or "lobachevsky".
    x
        Of any shape.

    Returns
    -------
    ndarray
        In the shape of ``x``.

    Examples
    --------
    >>> activation("sigmoid", [0.0]).tolist()
    [0.5]
    """
    values = np.array(x, np.float64, order="C")
    activate(activation_number(name), values.reshape(-1))
    return values
