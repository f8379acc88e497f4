"""Weights from chaotic maps instead of random numbers.

A chaotic map turns a difference in the last bit into different weights within some tens of rows.
So everything here is sums and products, never fused, which IEEE 754 fixes to the bit. The one
exception is a Chebyshev order that is not a whole number.
"""

import math

import numpy as np

from rcwidgets._compile import compiled
from rcwidgets._validation import Array, check_integer, check_number, check_size
from rcwidgets.reservoirs.activations import activation

MAX_ORDER = 100


def logistic_weights(
    n_inputs: int, length: int, r: float = 3.7, amplitude: float = 0.5, stretch: float = 1.0
) -> Array:
    r"""A chain of the logistic map for each input.

    .. math::

        M_{0,i} &= A \sin \frac{(i + 1)\pi}{(nN - 1) B} \\
        M_{j+1,i} &= r\, M_{j,i}\, (1 - M_{j,i})

    Parameters
    ----------
    n_inputs, length
        :math:`N` chains, of :math:`n` weights each.
    r
        In (0, 4].
    amplitude, stretch
        :math:`A`, in (0, 1], and :math:`B`. A stretch that makes a start negative is refused.

    Returns
    -------
    ndarray
        ``(length, n_inputs)``, with a chain in each column.

    Examples
    --------
    >>> logistic_weights(1, 3, r=2.0, amplitude=0.25)[:, 0].round(6).tolist()
    [0.25, 0.375, 0.46875]
    """
    r = check_number("r", r, 0, 4, above=True)
    weights = _seeded(length, n_inputs, amplitude, stretch, max(length * n_inputs - 1, 1))
    if weights[0].min() < 0:
        raise ValueError(
            f"stretch={stretch:g} gives negative seeds, from which the logistic map diverges. "
            f"With chains of {length}, it must exceed {n_inputs / max(weights.size - 1, 1):.6g}."
        )
    for row in range(1, length):
        weights[row] = r * weights[row - 1] * (1 - weights[row - 1])
    return weights


def chebyshev_weights(
    n_inputs: int, n_rows: int, k: float = 5, amplitude: float = 0.5, stretch: float = 2.0
) -> Array:
    r"""A matrix in which each row is the Chebyshev map of the one above.

    .. math::

        M_{0,i} &= A \sin \frac{(i + 1)\pi}{(N + 1) B} \\
        M_{j+1,i} &= \cos(k \arccos M_{j,i})

    Parameters
    ----------
    n_inputs, n_rows
        The number :math:`N` of columns, and that of rows.
    k
        In (0, 100]. A whole number gives the same bits on every platform.
    amplitude, stretch
        :math:`A`, in (0, 1], and :math:`B`.

    Returns
    -------
    ndarray
        ``(n_rows, n_inputs)``.

    Examples
    --------
    >>> chebyshev_weights(1, 3, k=2, amplitude=0.25, stretch=1)[:, 0].round(6).tolist()
    [0.25, -0.875, 0.53125]
    """
    k = check_number("k", k, 0, MAX_ORDER, above=True)
    weights = _seeded(n_rows, n_inputs, amplitude, stretch, n_inputs + 1)
    if k.is_integer():
        _iterate_polynomial(int(k), weights)
    else:
        for row in range(1, n_rows):
            weights[row] = np.cos(k * np.arccos(weights[row - 1]))
    return weights


def _seeded(n_rows: int, n_inputs: int, amplitude: float, stretch: float, parts: int) -> Array:
    shape = check_integer("The number of rows", n_rows, 1), check_integer("n_inputs", n_inputs, 1)
    check_size(f"A matrix of {n_rows} by {n_inputs} weights", math.prod(shape))
    amplitude = check_number("amplitude", amplitude, 0, 1, above=True)
    stretch = check_number("stretch", stretch, 0, above=True)
    weights = np.empty(shape)
    angles = np.arange(1, n_inputs + 1) * math.pi / (parts * stretch)
    weights[0] = amplitude * np.clip(activation("sin", angles), -1, 1)
    return weights


@compiled
def _iterate_polynomial(order: int, weights: Array) -> None:
    for row in range(1, len(weights)):
        for column in range(weights.shape[1]):
            x = weights[row - 1, column]
            previous, current = 1.0, x
            for _ in range(order - 1):
                previous, current = current, 2 * x * current - previous
            # Rounding can carry a value past 1, from where the map runs away.
            weights[row, column] = min(max(current, -1.0), 1.0)
