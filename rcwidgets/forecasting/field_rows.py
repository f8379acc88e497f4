"""Rows of features and targets from a field, in pieces of bounded size."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from rcwidgets._regression import row_blocks
from rcwidgets._threads import n_threads, run_all
from rcwidgets._validation import Array
from rcwidgets.forecasting.training import Lesson
from rcwidgets.reservoirs.driving import drive, fresh_states, rows_per_block
from rcwidgets.reservoirs.fields import TILE, FieldKernel, cut_patches

Rows = Iterator[tuple[Array, Array]]

#: The most memory for the histories of one tile of sites.
TILE_BYTES = 600 * 2**20
_SEGMENT_BYTES = 100 * 2**20
_SEGMENT = 500
# Neighbouring steps say nearly the same, so a shared readout learns from one in this many.
_EVERY = 8


class FieldRows:
    def __init__(self, kernel: FieldKernel, lesson: Lesson, seed: int):
        self._kernel, self._lesson, self._seed = kernel, lesson, seed
        self._n_layers = 1 + (kernel.knowledge is not None)

    def sampled(
        self, starts: Sequence[int], stops: Sequence[int], advance: Callable[[int], None]
    ) -> Rows:
        """Rows from ``starts`` to ``stops``. Each segment of time draws its own sample of sites."""
        kernel, washout = self._kernel, self._lesson.washout
        n_steps = sum(len(values) - 1 - washout for values in self._lesson.trajectories)
        n_sites = len(kernel.neighbours)
        every = int(np.clip(n_steps * n_sites // kernel.sampling.n_rows, 1, _EVERY))
        count = int(np.clip(kernel.sampling.n_rows * every // n_steps, 1, n_sites))
        width = self._n_layers * kernel.neighbours.shape[1] * kernel.n_variables
        site_bytes = 8 * (washout + _SEGMENT) * (width + kernel.site.n_features // every)
        at_once = max(_SEGMENT_BYTES // site_bytes, 1)
        for number, (start, stop) in enumerate(zip(starts, stops, strict=True)):
            for first in range(start, stop, _SEGMENT):
                last = min(first + _SEGMENT, stop)
                sites = np.random.default_rng([self._seed, 3, number, first]).permutation(n_sites)
                for group in np.array_split(sites[:count], -(-count // at_once)):
                    yield self._segment(number, first, last, np.sort(group), every)
                advance(last - first)

    def tiles(self) -> list[range]:
        """Runs of sites whose histories, with those of their neighbours, fit in `TILE_BYTES`."""
        kernel, n_sites = self._kernel, len(self._kernel.neighbours)
        n_steps = sum(map(len, self._lesson.trajectories))
        room = TILE_BYTES // (8 * n_steps * self._n_layers * kernel.n_variables)
        halo = len(np.unique(kernel.neighbours[n_sites // 4 : 3 * n_sites // 4])) - n_sites // 2
        size = room - halo if room > 2 * halo else max(room // kernel.neighbours.shape[1], 1)
        return [range(first, min(first + size, n_sites)) for first in range(0, n_sites, size)]

    def of_tile(self, tile: range) -> Callable[[int, Sequence[int], Sequence[int]], Rows]:
        """Read the tile's histories once, and return a function that gives one site's rows."""
        kernel, lesson = self._kernel, self._lesson
        needed, neighbours = np.unique(kernel.neighbours[tile], return_inverse=True)
        neighbours = neighbours.reshape(len(tile), -1)
        histories = []
        for number, values in enumerate(lesson.trajectories):
            # Time last, so that a site's patch is a few long copies.
            history = np.empty((self._n_layers, len(needed), kernel.n_variables, len(values)))
            for rows, layers in self._layers(number, 0, len(values)):
                history[..., rows] = np.moveaxis(layers[:, :, needed], 0, -1)
            histories.append(history)

        def rows_of(site: int, starts: Sequence[int], stops: Sequence[int]) -> Rows:
            block = rows_per_block(kernel.site)
            for number, (start, stop) in enumerate(zip(starts, stops, strict=True)):
                first = start - lesson.washout
                patch = histories[number][:, neighbours[site - tile.start], :, first:stop]
                inputs = patch.reshape(-1, stop - first).T[:, None]
                targets = self._targets(number, slice(first + 1, stop + 1), [site])[:, 0]
                state = fresh_states(kernel.site, 1)
                drive(kernel.site, state, inputs[: lesson.washout])
                for t in range(lesson.washout, len(inputs), block):
                    features = drive(kernel.site, state, inputs[t : t + block], "features")
                    yield features[:, 0], targets[t : t + block]

        return rows_of

    def _segment(
        self, number: int, start: int, stop: int, sites: Any, every: int
    ) -> tuple[Array, Array]:
        site, first = self._kernel.site, start - self._lesson.washout
        threads = n_threads((stop - first) * len(sites) * site.n_features, site)
        groups = row_blocks(len(sites), min(TILE, -(-len(sites) // threads)))
        pieces = [
            [cut_patches(layers, self._kernel.neighbours[sites[group]]) for group in groups]
            for _, layers in self._layers(number, first, stop)
        ]
        kept = np.arange(start, stop, every)
        features = np.empty((len(kept), len(sites), site.n_features))

        def listen(position: int) -> None:
            inputs = np.concatenate([piece[position] for piece in pieces])
            states, done = fresh_states(site, inputs.shape[1]), 0
            for row, end in enumerate((kept - first + 1).tolist()):
                drive(site, states, inputs[done:end])
                site.observe(states, features[row, groups[position]])
                done = end

        run_all(listen, range(len(groups)), threads)
        targets = self._targets(number, slice(start + 1, stop + 1, every), sites)
        return features.reshape(-1, site.n_features), targets.reshape(-1, targets.shape[-1])

    def _layers(self, number: int, start: int, stop: int) -> Iterator[tuple[slice, Array]]:
        """Noise goes on the whole field, and the knowledge model sees it as the reservoirs do."""
        noise, values = self._lesson.noise, self._lesson.trajectories[number]
        rng = np.random.default_rng([self._seed, 2, number, start])
        block = max(2**17 // values.shape[1], 1)
        for first in range(start, stop, block):
            rows = slice(first, min(first + block, stop))
            samples = values[rows]
            if noise is not None:
                samples = samples + noise.std * rng.standard_normal(samples.shape, np.float32)
            yield rows, self._kernel.known_layers(samples)

    def _targets(self, number: int, rows: slice, sites: Sequence[int] | Array) -> Array:
        n_variables, scaling = self._kernel.n_variables, self._lesson.scaling
        columns = np.add.outer(np.multiply(sites, n_variables), np.arange(n_variables))
        values = self._lesson.trajectories[number][rows][:, columns]
        return (values - scaling.offset[:n_variables]) / scaling.scale[:n_variables]
