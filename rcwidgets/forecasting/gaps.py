"""Missing values: training stops at a gap, and a listening reservoir forecasts its way across."""

from collections.abc import Sequence

import numpy as np

from rcwidgets._validation import Array
from rcwidgets.forecasting.closed_loop import Bounds, free_run
from rcwidgets.readouts import Readout
from rcwidgets.reservoirs.driving import drive, fresh_states
from rcwidgets.reservoirs.kernel import Kernel

_ROWS_AT_ONCE = 4096


def has_gaps(values: Array) -> bool:
    return bool(np.isnan(values.min()))


def complete_rows(values: Array) -> np.ndarray:
    return ~np.asarray(np.isnan(values).any(axis=1))


def segments(trajectories: Sequence[Array], shortest: int = 2) -> list[Array]:
    """The stretches between gaps that have ``shortest`` rows. A trajectory with no gap is kept."""
    found = []
    for values in trajectories:
        if not has_gaps(values):
            found.append(values)
            continue
        edges = np.flatnonzero(np.diff(complete_rows(values), prepend=False, append=False))
        found += [values[a:b] for a, b in edges.reshape(-1, 2) if b - a >= shortest]
    if not found:
        raise ValueError(
            f"The gaps leave no {shortest} complete rows running, after any differencing. "
            "Drop the columns that are mostly missing, or resample to a longer step."
        )
    return found


def bridge(
    kernel: Kernel, readout: Readout, bounds: Bounds, inputs: Array, state: Array | None = None
) -> tuple[Array, Array | None]:
    """Listen to scaled ``inputs``, in which the model's own forecast stands in for each NaN.

    Returns the estimate that follows each row, and the last state. With no ``state``, or after
    diverging in a gap, it starts afresh at the next complete row; if there is none, so is the
    state None.
    """
    estimates = np.full_like(inputs, np.nan)
    complete = np.flatnonzero(complete_rows(inputs))
    states, row = None if state is None else state[None].copy(), 0
    while row < len(inputs):
        if states is None:
            if not len(later := complete[np.searchsorted(complete, row) :]):
                return estimates, None
            states, row = fresh_states(kernel, 1), later[0] + 1
            drive(kernel, states, inputs[row - 1 : row, None])
            continue
        known = inputs[None, row : row + _ROWS_AT_ONCE]
        run = free_run(kernel, readout, bounds, states, known.shape[1], states, known=known)[0]
        lost = np.flatnonzero(np.isnan(run[:, 0]) & ~complete_rows(known[0]))
        count = lost[0] if len(lost) else len(run)
        estimates[max(row - 1, 0) : max(row + count - 1, 0)] = run[int(row == 0) : count]
        states, row = None if len(lost) else states, row + count
    if states is None:
        return estimates, None
    estimates[-1] = free_run(kernel, readout, bounds, states, 1)[0, 0]
    return estimates, states[0]
