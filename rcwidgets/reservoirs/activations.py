"""Activation functions, written so that loops over them vectorize."""

import math

import numpy as np

from rcwidgets._compile import fused

# ln 2 in two parts; the first has trailing zeros, so its product with a small integer is exact.
_LN2_HIGH = 6.93147180369123816490e-01
_LN2_LOW = 1.90821492927058770002e-10
# Adding this rounds to an integer, which then sits in the low bits of the sum.
_ROUNDER = 1.5 * 2.0**52
_TAYLOR = tuple(1 / math.factorial(power) for power in range(2, 14))


@fused
def tanh(x: float) -> float:
    """tanh to a few units in the last place, with no branch and no call to a maths library.

    tanh|x| = m / (m + 2) with m = expm1(2|x|). Writing 2|x| = k·ln 2 + r leaves a short series
    in r, and 2ᵏ is made by placing k in a float's exponent bits.
    """
    twice = 2 * abs(x)
    twice = 40.0 if twice > 40.0 else twice  # tanh has rounded to 1 by then; NaN passes through
    shifted = twice * (1 / math.log(2)) + _ROUNDER
    k = shifted - _ROUNDER
    r = twice - k * _LN2_HIGH - k * _LN2_LOW
    # Estrin's scheme: pairs of terms are independent, so the processor overlaps them.
    c, r2 = _TAYLOR, r * r
    r4 = r2 * r2
    low = c[0] + r * c[1] + r2 * (c[2] + r * c[3])
    middle = c[4] + r * c[5] + r2 * (c[6] + r * c[7])
    high = c[8] + r * c[9] + r2 * (c[10] + r * c[11])
    expm1_r = r + r2 * (low + r4 * (middle + r4 * high))
    power = np.int64((np.float64(shifted).view(np.int64) + 1023) << 52).view(np.float64)
    m = power * expm1_r + (power - 1)
    return math.copysign(m / (m + 2), x)
