"""A reservoir listening to trajectories, a block of rows at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rcwidgets._blas import SMALL
from rcwidgets._scaling import Scaling
from rcwidgets._threads import ahead, n_threads, run_all
from rcwidgets._validation import Array
from rcwidgets.readouts import Readout
from rcwidgets.reservoirs.driving import Keep, batches, drive, fresh_states, rows_per_block
from rcwidgets.reservoirs.kernel import Kernel


@dataclass(frozen=True)
class Noise:
    std: Array  # of each channel, in the user's units
    seed: int


class Listener:
    """Keeps a reservoir state and a position for each trajectory, and moves them forward."""

    def __init__(
        self,
        kernel: Kernel,
        scaling: Scaling,
        trajectories: Sequence[Array],
        states: Array | None = None,
        noise: Noise | None = None,
    ):
        self._kernel, self._scaling, self._trajectories = kernel, scaling, trajectories
        self.states = fresh_states(kernel, len(trajectories)) if states is None else states
        self._positions = [0] * len(trajectories)
        self._noise = noise
        if noise is not None:
            # A stream for each trajectory makes the draws independent of how rows are blocked.
            self._streams = np.random.default_rng([noise.seed, 2]).spawn(len(trajectories))

    def skip_to(self, stops: Sequence[int] | None = None) -> "Listener":
        """Listen up to ``stops``, by default to the end, without computing features."""
        stops = list(map(len, self._trajectories)) if stops is None else stops

        def listen(batch: list[int]) -> None:
            for _ in self._blocks(batch, stops[batch[0]], None):
                pass

        work = (sum(stops) - sum(self._positions)) * self.states.shape[1]
        threads = n_threads(work, self._kernel)
        run_all(listen, self._batches(stops, threads), threads)
        return self

    def records(self, stops: Sequence[int], keep: Keep) -> Iterator[tuple[list[int], slice, Array]]:
        """Yield which trajectories, which of their rows, and ``(rows, trajectories, size)``."""
        for batch in self._batches(stops):
            for rows, record in self._blocks(batch, stops[batch[0]], keep):
                yield batch, rows, record

    def outputs(self, readout: Readout, scaling: Scaling) -> list[Array]:
        """What ``readout`` gives at every row of every trajectory, with ``scaling`` undone."""
        results = [np.empty((len(values), len(scaling.scale))) for values in self._trajectories]
        stops = list(map(len, results))
        for batch, rows, features in self._overlapped(self.records(stops, "features"), stops):
            block: Array = np.empty((len(features) * len(batch), len(scaling.scale)))
            readout.read(features.reshape(len(block), -1), block)
            block = scaling.undo(block).reshape(len(features), len(batch), -1)
            for run, number in enumerate(batch):
                results[number][rows] = block[:, run]
        return results

    def pairs(
        self, stops: Sequence[int], labels: Sequence[Array] | None = None
    ) -> Iterator[tuple[Array, Array]]:
        """Yield rows of features beside the same rows of ``labels``.

        By default the labels are the scaled, noise-free samples that come next.
        """
        return self._overlapped(self._pairs(stops, labels), stops)

    def _overlapped(self, blocks: Iterator[Any], stops: Sequence[int]) -> Iterator[Any]:
        work = (sum(stops) - sum(self._positions)) * self._kernel.n_features
        # A small solver takes one core, which leaves another to drive the reservoir.
        spare = self._kernel.n_features <= SMALL and n_threads(work, self._kernel) > 1
        return ahead(blocks) if spare else blocks

    def _pairs(
        self, stops: Sequence[int], labels: Sequence[Array] | None
    ) -> Iterator[tuple[Array, Array]]:
        held: list[tuple[Array, Array]] = []
        n_held = 0
        for batch, rows, features in self.records(stops, "features"):
            if labels is None:
                following = slice(rows.start + 1, rows.stop + 1)
                targets = self._scaling.apply(_gathered(self._trajectories, batch, following))
            else:
                targets = _gathered(labels, batch, rows)
            count = len(targets) * len(batch)
            held.append((features.reshape(count, -1), targets.reshape(count, -1)))
            n_held += count
            # A solver pays for each block it is given, so short trajectories share one.
            if 2 * n_held >= rows_per_block(self._kernel):
                yield _joined(held)
                held, n_held = [], 0
        if held:
            yield _joined(held)

    def _batches(self, stops: Sequence[int], threads: int = 1) -> list[list[int]]:
        return batches(list(zip(self._positions, stops, strict=True)), threads)

    def _blocks(self, batch: list[int], stop: int, keep: Keep) -> Iterator[tuple[slice, Array]]:
        states = self.states[batch]
        length = max(1, rows_per_block(self._kernel) // (len(batch) if keep else 1))
        if keep and hasattr(self._kernel, "features_are_states"):
            length = 1  # a field's states are megabytes each
        for start in range(self._positions[batch[0]], stop, length):
            rows = slice(start, min(start + length, stop))
            inputs = _gathered(self._trajectories, batch, rows)
            if self._noise is not None:
                for run, number in enumerate(batch):
                    draws = self._streams[number].standard_normal(inputs[:, run].shape)
                    inputs[:, run] += self._noise.std * draws
            scaled = self._scaling.apply(inputs)
            yield rows, drive(self._kernel, states, scaled, keep)
        self.states[batch] = states
        for number in batch:
            self._positions[number] = stop


def _gathered(trajectories: Sequence[Array], batch: list[int], rows: slice) -> Array:
    return np.stack([trajectories[number][rows] for number in batch], axis=1)


def _joined(blocks: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    if len(blocks) == 1:
        return blocks[0]
    features, targets = zip(*blocks, strict=True)
    return np.concatenate(features), np.concatenate(targets)
