"""Quick looks at a series: whether it wanders, how noisy it is, and how long its season is.

They only nominate models for a contest, so they may err toward saying yes.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy import fft

from rcwidgets._validation import Array
from rcwidgets.forecasting.rolling import spread

MAX_SEASON = 750
_N_BLOCKS = 8
_SAMPLED_ROWS, _CONFIRMING_ROWS = 512, 16_384
_NOISE_ORDER = 6
_SEASONS_CHECKED = 4


def standardized(values: Array) -> Array:
    """The channels that vary, as ``(channels, time)`` with variance 1. Gaps stay NaN."""
    rows = np.ascontiguousarray(values.T)
    spans = np.fmax.reduce(rows, axis=1) - np.fmin.reduce(rows, axis=1)
    rows = rows[spans > 0] / spans[spans > 0, None]
    rows -= _mean(rows)[:, None]
    return rows / np.sqrt(_mean(rows * rows))[:, None]


def wandering(trajectories: Sequence[Array]) -> float:
    """The share of the variance that lies between long stretches; 1 for a steady rise or fall."""
    share = _wandering_of_sample(trajectories, _SAMPLED_ROWS)
    # A small sample of a level series can line up by chance, and a trend handicaps the plain model.
    return share if share < 1 else _wandering_of_sample(trajectories, _CONFIRMING_ROWS)


def _wandering_of_sample(trajectories: Sequence[Array], n_rows: int) -> float:
    count = -(-n_rows // len(trajectories))
    rows = standardized(np.concatenate([each[spread(len(each), count)] for each in trajectories]))
    size = rows.shape[1] // _N_BLOCKS
    if not (size and len(rows)):
        return 0.0
    means = _mean(rows[:, -size * _N_BLOCKS :].reshape(len(rows), _N_BLOCKS, size))
    means -= means.mean(axis=1, keepdims=True)
    squares, ramp = np.square(means).sum(axis=1), np.arange(_N_BLOCKS) - (_N_BLOCKS - 1) / 2
    steady = (means @ ramp) ** 2 > 0.8 * squares * (ramp @ ramp)
    steady |= np.abs(np.sign(np.diff(means)).sum(axis=1)) == _N_BLOCKS - 1
    return float(np.where(steady, 1.0, squares / _N_BLOCKS).max())


def noise_share(rows: Array) -> float:
    """The variance of white noise in the noisiest channel. High differences leave little else."""
    if rows.shape[1] <= _NOISE_ORDER:
        return 0.0
    rough = _mean(np.square(np.diff(rows, _NOISE_ORDER)))
    return float(rough.max(initial=0) / math.comb(2 * _NOISE_ORDER, _NOISE_ORDER))


def seasons(rows: Array, lasting: bool = True) -> list[int]:
    """Up to two lags at which the series repeats itself, the likelier first.

    A season, unlike a chaotic cycle, is ``lasting``: it still repeats several periods later.
    """
    length = rows.shape[1]
    longest = min(length // 2, MAX_SEASON)
    if longest < 3 or not len(rows):
        return []
    found = []
    # A random walk hides a season from the samples, and noise hides it from their changes.
    for signal in (_detrended(rows), np.diff(rows)):
        correlation = _autocorrelation(_without_spikes(signal))
        lags = np.arange(2, longest + 1)
        lags = lags[correlation[lags] >= np.maximum(correlation[lags - 1], correlation[lags + 1])]
        multiples = lags[:, None] * np.arange(1, (_SEASONS_CHECKED if lasting else 1) + 1)
        usable = multiples <= length * 2 // 3
        peaks, half = np.where(usable, multiples, 0), lags[:, None] // 2 * usable
        # A peak must stand above both troughs beside it, which a slow bend does not.
        troughs = np.maximum(correlation[peaks - half], correlation[peaks + half])
        heights = correlation[peaks] - np.maximum(troughs, 0)
        strength = np.where(usable, heights, 0).sum(axis=1) / usable.sum(axis=1)
        # The best of so many lags reaches about this by chance.
        chance = np.sqrt((2 * np.log(longest) + 4) / ((length - multiples) * usable).sum(axis=1))
        strength[strength < np.clip(chance, 0.2, 0.75)] = 0
        if strength.any():
            near = lags[strength >= 0.85 * strength.max()]
            same_peak = np.isin(lags, near[near < 1.3 * near[0]])
            found.append(int(lags[np.where(same_peak, strength, -1).argmax()]))
    return list(dict.fromkeys(found))


def change_over(rows: Array, lag: int) -> float:
    """The mean squared difference between samples ``lag`` apart."""
    return float(_mean(np.square(rows[:, lag:] - rows[:, :-lag])).sum())


def _mean(rows: Array) -> Array:
    """Of the known values along the last axis; 0 if there are none."""
    if not np.isnan(total := rows.sum(axis=-1)).any():
        return total / rows.shape[-1]
    return np.nansum(rows, axis=-1) / np.maximum(np.isfinite(rows).sum(axis=-1), 1)


def _without_spikes(rows: Array) -> Array:
    sizes = np.nan_to_num(np.abs(rows))
    limits = 3 * np.quantile(sizes, 0.9, axis=1, keepdims=True)
    return np.where(limits > 0, np.clip(rows, -limits, limits), rows)


def _detrended(rows: Array) -> Array:
    time = np.where(np.isnan(rows), np.nan, np.linspace(-1, 1, rows.shape[1]))
    time -= _mean(time)[:, None]
    return rows - (_mean(rows * time) / _mean(time * time))[:, None] * time


def _autocorrelation(rows: Array) -> Array:
    """At each lag, the mean over channels, counting only pairs of known values."""
    length = rows.shape[1]

    def products(signal: Array) -> Array:
        size = fft.next_fast_len(2 * length, real=True)
        return fft.irfft(np.abs(fft.rfft(signal, size)) ** 2, size)[:, :length]

    sums = products(np.nan_to_num(rows - _mean(rows)[:, None]))
    covariance = sums / np.maximum(products(np.isfinite(rows).astype(float)), 1)
    return (covariance / np.maximum(covariance[:, :1], 1e-20)).mean(axis=0)
