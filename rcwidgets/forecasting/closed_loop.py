"""The closed loop: each prediction becomes the next input."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rcwidgets._compile import compiled, copy_rows, kernel_loop
from rcwidgets._scaling import ChannelStatistics, Scaling
from rcwidgets._threads import n_threads, run_all
from rcwidgets._validation import Array
from rcwidgets.readouts import Readout
from rcwidgets.reservoirs.driving import batches, rows_per_block
from rcwidgets.reservoirs.kernel import Kernel

#: A forecast has diverged once it is this many times the training range outside that range.
DIVERGENCE_MARGIN = 10.0
_LONGEST_STRETCH = 512


class DivergenceWarning(RuntimeWarning):
    """A forecast ran away: it left the training range by ten times the widest channel's range.

    Attributes
    ----------
    steps
        A dict from each such forecast's position to its first NaN row.

    Examples
    --------
    >>> import warnings
    >>> from rcwidgets.baselines import KnowledgeOnly
    >>> doubling = KnowledgeOnly(lambda u: 2 * u).fit([0.0, 1.0])
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     doubling.forecast([1.0], 5).tolist()
    [2.0, 4.0, 8.0, nan, nan]
    >>> caught[0].message.steps
    {0: 3}
    """

    def __init__(self, message: str, steps: dict[int, int] | None = None):
        super().__init__(message)
        self.steps = steps or {}


class Bounds(NamedTuple):
    low: Array
    high: Array

    @classmethod
    def around(cls, statistics: ChannelStatistics, scaling: Scaling) -> "Bounds":
        low, high = scaling.apply(statistics.low), scaling.apply(statistics.high)
        margin = DIVERGENCE_MARGIN * (np.max(high - low) or 1.0)
        return cls(low - margin, high + margin)


def free_run(
    kernel: Kernel,
    readout: Readout,
    bounds: Bounds,
    states: Array,
    n_steps: int,
    final_states: Array | None = None,
    advance_bar: Callable[[int], None] | None = None,
    known: Array | None = None,
) -> Array:
    """Forecast from ``(runs, state)``, as ``(runs, n_steps, channels)``; NaN once diverged.

    Where ``known``, of the same shape, is not NaN, it is fed back in place of the prediction.
    """
    n_features = 0 if hasattr(kernel, "features_are_states") else kernel.n_features
    forecasts = np.empty((len(states), n_steps, len(bounds.low)))

    def run(batch: list[int]) -> None:
        runs = _Runs(
            states[batch],
            np.empty((len(batch), states.shape[1])),
            np.empty((len(batch), n_features)),
            np.empty((len(batch), len(bounds.low))),
            np.zeros(len(batch), np.bool_),
            forecasts[batch[0] : batch[-1] + 1],
            np.empty((0, 0, 0)) if known is None else known[batch],
        )
        # Compiled code does not notice an interrupt, so it is given a stretch at a time.
        stretch = min(rows_per_block(kernel), _LONGEST_STRETCH)
        for start in range(0, n_steps, stretch):
            _closed_loop(kernel, readout, bounds, runs, start, min(start + stretch, n_steps))
            if advance_bar:
                advance_bar(len(batch) * min(stretch, n_steps - start))
            if runs.diverged.all():
                runs.forecasts[:, start + stretch :] = np.nan
                break
        if final_states is not None:
            final_states[batch] = runs.states

    threads = n_threads(states.size * n_steps, kernel, readout)
    run_all(run, batches([None] * len(states), threads), threads)
    return forecasts


class _Runs(NamedTuple):
    states: Array
    scratch: Array
    features: Array
    predictions: Array
    diverged: NDArray[np.bool_]
    forecasts: Array
    known: Array


@kernel_loop
def _closed_loop(
    kernel: Kernel, readout: Readout, bounds: Bounds, runs: _Runs, start: int, stop: int
) -> None:
    current, following = runs.states, runs.scratch
    for t in range(start, stop):
        if runs.features.size:
            kernel.observe(current, runs.features)
        readout.read(runs.features if runs.features.size else current, runs.predictions)
        _record(bounds, runs, t)
        kernel.advance(current, runs.predictions, following)
        current, following = following, current
    copy_rows(current, runs.states)


@compiled
def _record(bounds: Bounds, runs: _Runs, t: int) -> None:
    predictions, diverged, out, known = runs.predictions, runs.diverged, runs.forecasts, runs.known
    n_runs, n_channels = predictions.shape
    for run in range(n_runs):
        for channel in range(n_channels):
            value = out[run, t, channel] = predictions[run, channel]
            if known.size and not math.isnan(known[run, t, channel]):
                predictions[run, channel] = known[run, t, channel]
            elif not bounds.low[channel] <= value <= bounds.high[channel]:
                diverged[run] = True
        if diverged[run]:
            for channel in range(n_channels):
                out[run, t, channel] = np.nan
                # The rest of the batch goes on, so this run is fed something harmless.
                predictions[run, channel] = (bounds.low[channel] + bounds.high[channel]) / 2


def divergence_warning(forecasts: Array, kernel: Kernel) -> DivergenceWarning | None:
    """The warning that these ``(runs, steps, channels)`` forecasts call for, if any."""
    lost = np.isnan(forecasts[:, :, 0])
    steps = {int(run): int(lost[run].argmax()) for run in np.flatnonzero(lost[:, -1])}
    if not steps:
        return None
    first = min(steps, key=steps.__getitem__)
    subject = (
        "The forecast diverged"
        if len(forecasts) == 1
        else f"{len(steps)} of {len(forecasts)} forecasts diverged, the earliest (number {first})"
    )
    name = getattr(kernel, "knowledge_name", None)
    suspect = (
        f"The knowledge model {name} may have left its range, or returned NaN. " if name else ""
    )
    return DivergenceWarning(
        f"{subject} at step {steps[first]}; rows from there on are NaN. {suspect}"
        "A larger ridge or some training noise usually steadies a model.",
        steps,
    )
