"""exp, log and sin with no branch and no call to a maths library, so that loops vectorize."""

import math

import numpy as np

from rcwidgets._compile import compiled, fused

# Constants in parts. All but the last have trailing zeros, so products with integers are exact.
_LN2_HIGH = 6.93147180369123816490e-01
_LN2_LOW = 1.90821492927058770002e-10
_PI_PARTS = (3.1415926218032837, 3.1786509424591713e-08, 1.2246467991473532e-16)
# Adding this rounds to an integer, which then sits in the low bits of the sum.
_ROUNDER = 1.5 * 2.0**52
_EXP_TERMS = tuple(1 / math.factorial(power) for power in range(2, 14))
_COS_TERMS = tuple((-1) ** k / math.factorial(2 * k) for k in range(12))
_SINC_TERMS = tuple((-1) ** k / math.factorial(2 * k + 1) for k in range(12))
_ATANH_TERMS = tuple(1 / (2 * k + 1) for k in range(12))


@fused
def polynomial(c: tuple[float, ...], r: float) -> float:
    """c[0] + c[1]·r + ... + c[11]·r¹¹ by Estrin's scheme, whose independent pairs overlap."""
    r2 = r * r
    r4 = r2 * r2
    low = c[0] + r * c[1] + r2 * (c[2] + r * c[3])
    middle = c[4] + r * c[5] + r2 * (c[6] + r * c[7])
    high = c[8] + r * c[9] + r2 * (c[10] + r * c[11])
    return low + r4 * (middle + r4 * high)


@fused
def expm1(x: float) -> float:
    """eˣ − 1 for |x| up to 700.

    Writing x = k·ln 2 + r leaves a short series in r, and 2ᵏ is made by placing k in a float's
    exponent bits.
    """
    shifted = x * (1 / math.log(2)) + _ROUNDER
    k = shifted - _ROUNDER
    r = x - k * _LN2_HIGH - k * _LN2_LOW
    expm1_r = r + r * r * polynomial(_EXP_TERMS, r)
    power = np.int64((np.float64(shifted).view(np.int64) + 1023) << 52).view(np.float64)
    return power * expm1_r + (power - 1)


@fused
def log(x: float) -> float:
    """ln x for positive, normal x: with x = 2ᵏ·m and m near 1, ln m = 2·atanh((m − 1)/(m + 1))."""
    k = (np.float64(x * math.sqrt(2)).view(np.int64) >> 52) - 1023
    m = np.int64(np.float64(x).view(np.int64) - (k << 52)).view(np.float64)
    s = (m - 1) / (m + 1)
    return k * math.log(2) + 2 * s * polynomial(_ATANH_TERMS, s * s)


@compiled
def modulo_pi(x: float) -> tuple[float, float]:
    """r in [−π/2, π/2] and (−1)ᵏ, where x = k·π + r. Exact to rounding for |x| up to 10⁸."""
    shifted = x * (1 / math.pi) + _ROUNDER
    k = shifted - _ROUNDER
    r = x - k * _PI_PARTS[0] - k * _PI_PARTS[1] - k * _PI_PARTS[2]
    r = 0.0 if abs(r) > 1.6 else r  # x is too large to have a phase; NaN passes through
    return r, -1.0 if np.float64(shifted).view(np.int64) & 1 else 1.0


@fused
def sin_cos_of_twice(x: float) -> tuple[float, float]:
    r = modulo_pi(x)[0]
    sine = r * polynomial(_SINC_TERMS, r * r)
    return 2 * sine * polynomial(_COS_TERMS, r * r), 1 - 2 * sine * sine


@compiled
def sin(x: float) -> float:
    """sin x from sums and products alone, never fused, so every machine gives the same bits."""
    r, sign = modulo_pi(x)
    square, total = r * r, 0.0
    for k in range(10, 0, -1):
        total = _SINC_TERMS[k] + square * total
    return sign * (r + r * square * total)
