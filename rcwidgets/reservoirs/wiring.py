"""A reservoir that is given each sample beside a knowledge model's estimate of the next."""

from typing import Any, NamedTuple

import numpy as np

from rcwidgets._compile import allocating_method, compiled
from rcwidgets._scaling import Scaling
from rcwidgets._validation import Array
from rcwidgets.reservoirs.base import Reservoir


class Wiring(NamedTuple):
    """Where the estimate goes, and whether the sample also goes straight to the readout."""

    to_reservoir: bool
    to_readout: bool
    with_input: bool

    def around(self, reservoir: Reservoir, scaling: Scaling) -> "WiredKernel":
        width = len(scaling.scale)
        inner = reservoir.build(scaling.tiled(2) if self.to_reservoir else scaling)
        n_passed = width * (self.with_input + self.to_readout)
        if not inner.n_features + n_passed:
            raise ValueError('With no reservoir, mode="input" leaves the readout nothing to see.')
        return WiredKernel(
            inner,
            len(inner.initial_state()),
            width * (1 + self.to_reservoir),
            width * (1 + self.with_input),
            width * self.to_readout,
            inner.n_features + n_passed,
        )


class WiredKernel(NamedTuple):
    """Its input is [sample, estimate], and its state the inner one, then the end of that input."""

    inner: Any
    n_inner: int  # the size of the inner state
    n_heard: int  # inputs that the inner kernel is given
    n_kept: int  # inputs in the state
    n_known: int  # features, at the end, that are the estimate
    n_features: int

    @property
    def memory(self) -> int:
        return self.inner.memory

    def initial_state(self) -> Array:
        return np.r_[self.inner.initial_state(), np.zeros(self.n_kept)]

    @allocating_method
    def advance(self, states: Array, inputs: Array, out: Array) -> None:
        # The inner kernel gets arrays of its own, since loops over views do not vectorize.
        before, after = np.empty((len(states), self.n_inner)), np.empty((len(states), self.n_inner))
        heard = np.empty((len(states), self.n_heard))
        copy_columns(states, 0, before, 0, self.n_inner)
        copy_columns(inputs, 0, heard, 0, self.n_heard)
        self.inner.advance(before, heard, after)
        copy_columns(after, 0, out, 0, self.n_inner)
        copy_columns(inputs, inputs.shape[1] - self.n_kept, out, self.n_inner, self.n_kept)

    @allocating_method
    def observe(self, states: Array, out: Array) -> None:
        count = self.inner.n_features
        inner, features = np.empty((len(states), self.n_inner)), np.empty((len(states), count))
        copy_columns(states, 0, inner, 0, self.n_inner)
        self.inner.observe(inner, features)
        copy_columns(features, 0, out, 0, count)
        copy_columns(states, self.n_inner, out, count, self.n_features - count)


@compiled
def copy_columns(source: Array, start: int, target: Array, position: int, count: int) -> None:
    for run in range(len(source)):
        given, written = source[run, start:], target[run, position:]
        for entry in range(count):
            written[entry] = given[entry]
