"""Forecasting the departure from earlier samples, which removes a trend and a season.

A reservoir has no idea what to do outside the range that it was trained on. With lag m and count
K, the sample u[t] is expected to be the mean over k = 1, ..., K of u[t − k·m] + k·m·drift. For a
season, part of the latest departure from that mean is carried over too. The reservoir hears and
predicts only the difference from what is expected.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rcwidgets._compile import allocating_method, compiled
from rcwidgets._scaling import Scaling
from rcwidgets._validation import Array
from rcwidgets.forecasting.closed_loop import Bounds
from rcwidgets.reservoirs.wiring import copy_columns


class Differencing(NamedTuple):
    lag: int
    n_lags: int
    drift: Array  # each channel's mean change in a step
    carry: Array  # the share of the latest departure from a season that lasts a step

    @classmethod
    def fitted(cls, lag: int, n_lags: int, trajectories: Sequence[Array]) -> "Differencing":
        changes = np.concatenate([values[lag:] - values[:-lag] for values in trajectories])
        counts = np.isfinite(changes).sum(axis=0)
        if not counts.all():
            raise ValueError(f"difference={lag} needs samples that are {lag} rows apart.")
        drift = np.nansum(changes, axis=0) / counts / lag
        plain = cls(lag, n_lags, drift, np.zeros_like(drift))
        if lag == 1:
            return plain
        departures = np.concatenate([plain.differences(values) for values in trajectories])
        now, next_, later = (
            np.maximum(np.nansum(departures[k:] * departures[: -k or None], axis=0), 1e-300)
            for k in (0, 1, 4)
        )
        # Noise lowers every lag's correlation alike, so a lasting departure shows in their ratio.
        carry = np.where(next_ > now / 2, (later / next_) ** (1 / 3), next_ / now)
        return plain._replace(carry=np.minimum(carry, 1))

    @property
    def first_row(self) -> int:
        return self.lag + (self.lag > 1)

    def differences(self, values: Array) -> Array:
        """From `first_row` on. A gap in an earlier season leaves the others to average."""
        out = np.empty((max(len(values) - self.first_row, 0), values.shape[1]))
        _differences(self, np.ascontiguousarray(values).ravel(), out)
        return out


@compiled
def _mean_at_lags(differencing: Differencing, earlier: Array, channel: int) -> float:
    lag, n_lags, drift, _ = differencing
    total, count = 0.0, 0
    for steps in range(lag, min(lag * n_lags, len(earlier) // len(drift)) + 1, lag):
        value = earlier[len(earlier) - steps * len(drift) + channel]
        if not math.isnan(value):
            total += value + steps * drift[channel]
            count += 1
    return total / count


@compiled
def _expected(differencing: Differencing, earlier: Array, channel: int) -> float:
    """What should follow ``earlier``: flattened rows, oldest first."""
    width, carry = len(differencing.drift), differencing.carry[channel]
    latest = earlier[len(earlier) - width + channel]
    if len(earlier) < (differencing.lag + (carry > 0)) * width:
        return latest  # the best guess until a whole season has been heard
    mean = _mean_at_lags(differencing, earlier, channel)
    if carry > 0:
        mean += carry * (latest - _mean_at_lags(differencing, earlier[:-width], channel))
    return mean


@compiled
def _differences(differencing: Differencing, values: Array, out: Array) -> None:
    width = out.shape[1]
    for row in range(len(out)):
        end = len(values) - (len(out) - row) * width
        for channel in range(width):
            expected = _expected(differencing, values[:end], channel)
            out[row, channel] = values[end + channel] - expected


class DifferencedKernel(NamedTuple):
    """Its state is the inner one, the next sample expected, the latest samples and their count.

    Its features are the inner ones, and then that expected sample.
    """

    inner: Any
    differencing: Differencing
    offset: Array  # these two scale the differences for the inner kernel
    scale: Array
    n_inner: int
    n_features: int

    @classmethod
    def around(
        cls, inner: Any, differencing: Differencing, scaling: Scaling
    ) -> "DifferencedKernel":
        sizes = len(inner.initial_state()), inner.n_features + len(scaling.scale)
        return cls(inner, differencing, scaling.offset, scaling.scale, *sizes)

    def initial_state(self) -> Array:
        lag, n_lags, drift, _ = self.differencing
        return np.r_[self.inner.initial_state(), np.zeros((2 + lag * n_lags) * len(drift) + 1)]

    @allocating_method
    def advance(self, states: Array, inputs: Array, out: Array) -> None:
        before, after = np.empty((len(states), self.n_inner)), np.empty((len(states), self.n_inner))
        heard = np.empty(inputs.shape)
        copy_columns(states, 0, before, 0, self.n_inner)
        _remember(
            self.differencing, self.offset, self.scale, self.n_inner, states, inputs, heard, out
        )
        self.inner.advance(before, heard, after)
        copy_columns(after, 0, out, 0, self.n_inner)

    @allocating_method
    def observe(self, states: Array, out: Array) -> None:
        count = self.inner.n_features
        inner, features = np.empty((len(states), self.n_inner)), np.empty((len(states), count))
        copy_columns(states, 0, inner, 0, self.n_inner)
        self.inner.observe(inner, features)
        copy_columns(features, 0, out, 0, count)
        copy_columns(states, self.n_inner, out, count, len(self.scale))


@compiled
def _remember(
    differencing: Differencing,
    offset: Array,
    scale: Array,
    n_inner: int,
    states: Array,
    inputs: Array,
    heard: Array,
    out: Array,
) -> None:
    width, span = len(scale), differencing.lag * differencing.n_lags + 1
    first_row = differencing.lag + (differencing.lag > 1)
    for run in range(len(states)):
        old, new = states[run, n_inner:], out[run, n_inner:]
        count = min(max(int(old[-1]), 0) + 1, span)
        kept, moved = old[2 * width : -1], new[width:]
        for entry in range(len(kept)):
            moved[entry] = kept[entry]
        for channel in range(width):
            difference = (inputs[run, channel] - old[channel] - offset[channel]) / scale[channel]
            heard[run, channel] = difference if old[-1] >= first_row else 0.0
            moved[len(kept) + channel] = inputs[run, channel]
        for channel in range(width):
            new[channel] = _expected(differencing, new[-1 - count * width : -1], channel)
        new[-1] = count


class DifferencedReadout(NamedTuple):
    """The expected sample plus the predicted difference; NaN if that is out of ``bounds``."""

    inner: Any
    offset: Array
    scale: Array
    bounds: Bounds

    @allocating_method
    def read(self, features: Array, out: Array) -> None:
        count = features.shape[1] - len(self.scale)
        own = np.empty((len(features), count))
        copy_columns(features, 0, own, 0, count)
        self.inner.read(own, out)
        for row in range(len(out)):
            for channel in range(len(self.scale)):
                value = out[row, channel]
                inside = self.bounds.low[channel] <= value <= self.bounds.high[channel]
                change = value * self.scale[channel] + self.offset[channel]
                out[row, channel] = features[row, count + channel] + change if inside else np.nan
