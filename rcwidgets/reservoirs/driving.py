"""The open loop: a reservoir driven by given inputs."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Literal

import numpy as np

from rcwidgets._compile import copy_rows, kernel_loop
from rcwidgets._validation import Array
from rcwidgets.reservoirs.kernel import Kernel

Keep = Literal["states", "features"] | None

# Enough runs for a dense product to be efficient, few enough for their states to stay in cache.
MAX_RUNS = 128


def fresh_states(kernel: Kernel, n_runs: int) -> Array:
    return np.tile(np.asarray(kernel.initial_state(), np.float64), (n_runs, 1))


def drive(
    kernel: Kernel,
    states: Array,
    inputs: Array,
    keep: Keep = None,
) -> Array:
    """Advance ``states`` in place through ``(time, runs, channels)`` inputs.

    Returns what ``keep`` names at every step, as ``(time, runs, size)``.
    """
    if keep == "features" and hasattr(kernel, "memory"):
        # A delay line's cost is all in its features, which are cheaper many rows at a time.
        windows = drive(kernel, states, inputs, "states")
        features = np.empty((len(inputs), len(states), kernel.n_features))
        kernel.observe(
            windows.reshape(-1, states.shape[1]), features.reshape(-1, kernel.n_features)
        )
        return features
    width = {"states": states.shape[1], "features": kernel.n_features, None: 0}[keep]
    record = np.empty((len(inputs), len(states), width))
    inputs = np.require(inputs, np.float64, ["C", "W"])
    if hasattr(kernel, "prepared"):
        kernel, inputs = kernel.prepared(inputs)
    _open_loop(kernel, states, np.empty_like(states), inputs, record, keep == "features")
    if hasattr(kernel, "check"):
        kernel.check(states)
    return record


@kernel_loop
def _open_loop(
    kernel: Kernel, states: Array, scratch: Array, inputs: Array, record: Array, observed: bool
) -> None:
    current, following = states, scratch
    for t in range(len(inputs)):
        kernel.advance(current, inputs[t], following)
        current, following = following, current
        if observed:
            kernel.observe(current, record[t])
        elif record.size:
            copy_rows(current, record[t])
    copy_rows(current, states)


def rows_per_block(kernel: Kernel) -> int:
    """How many rows of features to hold at once: all the memory that a long series needs."""
    if rows := getattr(kernel, "rows_per_block", 0):
        return rows
    # About 4 MB stays in cache, but a large Gram matrix wants more rows for each pass over it.
    return min(max(2**19 // (kernel.n_features or 1), kernel.n_features // 2), 2048)


def batches(keys: Sequence[Hashable], threads: int = 1) -> list[list[int]]:
    """Positions of equal keys, which can advance together, cut to give each thread a share."""
    groups = defaultdict(list)
    for position, key in enumerate(keys):
        groups[key].append(position)
    size = min(MAX_RUNS, -(-len(keys) // threads))
    return [
        group[first : first + size]
        for group in groups.values()
        for first in range(0, len(group), size)
    ]
