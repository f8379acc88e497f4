"""A field's kernel: its sites are the independent runs of one small kernel, a tile at a time."""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rcwidgets._compile import allocating_loop, compiled
from rcwidgets._progress import progress_bar
from rcwidgets._scaling import ChannelStatistics, Scaling
from rcwidgets._threads import n_threads, run_all
from rcwidgets._validation import Array
from rcwidgets.reservoirs.kernel import Kernel
from rcwidgets.reservoirs.knowledge import check_estimates, name_of

Neighbours = NDArray[np.uint32]

#: Sites that advance together: few enough that their states stay in the processor's cache.
TILE = 32
MAX_VARIABLES = 16
_SAMPLED_VALUES = 2**22
# A unit's update in a field is shared at every step, so it takes less work to be worth a thread.
_STEPS_PER_CALL = 10


class Sampling(NamedTuple):
    shared: bool
    n_rows: int


@dataclass(frozen=True)
class FieldKernel:
    """Its state is that of every site in turn. Its readout makes each tile's features itself."""

    site: Kernel
    neighbours: Neighbours
    scaling: Scaling
    knowledge: Any
    sampling: Sampling
    progress: bool

    features_are_states = True
    rows_per_block = 64

    @property
    def n_features(self) -> int:
        return len(self.neighbours) * len(self.site.initial_state())

    @property
    def n_variables(self) -> int:
        return len(self.scaling.scale) // len(self.neighbours)

    @property
    def knowledge_name(self) -> str | None:
        return None if self.knowledge is None else name_of(self.knowledge)

    def initial_state(self) -> Array:
        return np.tile(self.site.initial_state(), len(self.neighbours))

    def advance(self, states: Array, inputs: Array, out: Array) -> None:
        n_sites = len(self.neighbours)
        for state, layers, following in zip(states, self.layers(inputs), out, strict=True):
            before, after = state.reshape(n_sites, -1), following.reshape(n_sites, -1)
            self.share(_advance_sites, (before, self.neighbours, after), layers)
            # The last entry is an estimate. A NaN there lasts, and is noticed after the block.
            if self.knowledge is not None and not np.isfinite(state[-1] + layers[1].sum()):
                following[-1] = np.nan

    def observe(self, states: Array, out: Array) -> None:
        out[:] = states

    def check(self, states: Array) -> None:
        if name := self.knowledge_name:
            check_estimates(states, name)

    def share(self, loop: Callable[..., None], by_site: Sequence[Any], *others: Any) -> None:
        """Call ``loop(site kernel, *by_site, *others)`` on stretches of sites, on every core."""
        threads = n_threads(by_site[0].size * _STEPS_PER_CALL, self.site)
        length = -(-len(self.neighbours) // (threads * TILE)) * TILE

        def run(first: int) -> None:
            loop(self.site, *(array[first : first + length] for array in by_site), *others)

        run_all(run, range(0, len(self.neighbours), length), threads)

    def layers(self, inputs: Array) -> Array:
        """``(rows, 1 or 2, sites, variables)``: scaled samples, and any estimates of the next."""
        layers = np.empty((len(inputs), 1 + (self.knowledge is not None), inputs.shape[1]))
        layers[:, 0] = inputs
        if self.knowledge is not None:
            estimates = np.empty(inputs.shape)
            self.knowledge.move(self.scaling.undo(inputs), estimates)
            estimates -= self.scaling.offset
            np.divide(estimates, self.scaling.scale, out=layers[:, 1])
        return layers.reshape(*layers.shape[:2], len(self.neighbours), self.n_variables)

    def known_layers(self, samples: Array) -> Array:
        """`layers` of true samples in the user's units, on which knowledge must not fail."""
        layers = self.layers(self.scaling.apply(samples))
        if name := self.knowledge_name:
            check_estimates(layers[:, 1], name)
        return layers

    def central_inputs(self, samples: Array) -> Array:
        """What the site kernel hears at one site, as ``(time, channels)``."""
        patch = self.neighbours[[len(self.neighbours) * 4 // 7]]  # well inside a square grid too
        starts = range(0, len(samples), self.rows_per_block)
        blocks = (self.known_layers(samples[t : t + self.rows_per_block]) for t in starts)
        return np.array([row for block in blocks for row in cut_patches(block, patch)[:, 0]])


def cut_patches(layers: Array, neighbours: Neighbours) -> Array:
    """``(time, sites, channels)`` inputs for the sites whose ``neighbours`` are given."""
    width = layers.shape[1] * neighbours.shape[1] * layers.shape[3]
    patches = np.empty((len(layers), len(neighbours), width))
    _cut_each(layers, neighbours, patches)
    return patches


@compiled
def _cut_each(layers: Array, neighbours: Neighbours, out: Array) -> None:
    for t in range(len(layers)):
        _cut(layers[t], neighbours, out[t])


@compiled
def _cut(layers: Array, neighbours: Neighbours, out: Array) -> None:
    n_layers, _, n_variables = layers.shape
    size = neighbours.shape[1]
    for site in range(len(neighbours)):
        for layer in range(n_layers):
            for variable in range(n_variables):
                row = out[site, layer * size * n_variables + variable :]
                for k in range(size):
                    row[np.uint32(k * n_variables)] = layers[layer, neighbours[site, k], variable]


@allocating_loop
def _advance_sites(
    site: Kernel, before: Array, neighbours: Neighbours, after: Array, layers: Array
) -> None:
    patches = np.empty((TILE, layers.shape[0] * neighbours.shape[1] * layers.shape[2]))
    for first in range(0, len(before), TILE):
        last = min(first + TILE, len(before))
        _cut(layers, neighbours[first:last], patches)
        site.advance(before[first:last], patches[: last - first], after[first:last])


def bar_for(kernel: Any, total: int, description: str) -> AbstractContextManager[Any]:
    """A progress bar for work on a field, and None for any other kernel."""
    if not isinstance(kernel, FieldKernel):
        return nullcontext()
    return progress_bar(total, description, kernel.progress, delay=2.0)


def split_shape(shape: tuple[int, ...]) -> tuple[tuple[int, ...], int]:
    """The grid and the number of variables of a field's sample."""
    if len(shape) == 1:
        return shape, 1
    if len(shape) in (2, 3) and shape[-1] <= MAX_VARIABLES:
        return shape[:-1], shape[-1]
    raise ValueError(
        f"A field is (time, sites), (time, sites, variables) or (time, rows, columns, variables), "
        f"with at most {MAX_VARIABLES} variables; these samples have shape {shape}. "
        "For one variable on a plane, pass field[..., None]."
    )


def sample_frames(data: Sequence[Array], shape: tuple[int, ...]) -> Array:
    """Evenly spaced frames, which say enough about a field's scale and edges."""
    split_shape(shape)
    wanted = max(_SAMPLED_VALUES // math.prod(shape), 16)
    every = -(-sum(map(len, data)) // wanted)
    return np.concatenate([rows[::every] for rows in data], dtype=np.float64).reshape(-1, *shape)


def field_statistics(frames: Array) -> ChannelStatistics:
    """Pooled over the sites, so that each variable has one scale everywhere."""
    grid, n_variables = split_shape(frames.shape[1:])
    return ChannelStatistics.of([frames.reshape(-1, n_variables)]).tiled(math.prod(grid))
