"""How long a reservoir takes to forget its initial state."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rcwidgets._validation import Array
from rcwidgets.reservoirs.driving import drive, fresh_states
from rcwidgets.reservoirs.kernel import Kernel

#: The longest that ``washout="auto"`` waits, also for a reservoir that never forgets.
MAX_WASHOUT = 2000
# What is left of the start: small enough to forecast, and too small for a readout to notice.
_MOSTLY = 1e-3
_ENTIRELY = 1e-13
_STRETCH = 64


class ShortHistoryWarning(UserWarning):
    """A history ended while the reservoir still remembered its arbitrary initial state.

    Give at least the model's ``min_history_`` samples, or use a `StartingMap`.

    Examples
    --------
    >>> import warnings
    >>> from rcwidgets import NGRC, Forecaster
    >>> wave = np.sin(0.2 * np.arange(100))
    >>> model = Forecaster(NGRC(n_delays=3, degree=1), ridge=1e-6).fit(wave)
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     forecast = model.forecast(wave[:3], 1)
    >>> model.min_history_, caught[0].category.__name__
    (4, 'ShortHistoryWarning')
    """


class Forgetting(NamedTuple):
    """Steps until the initial state is mostly, and entirely, forgotten."""

    mostly: int
    entirely: int


def affordable_washout(trajectories: list[Array], parts: int) -> int:
    """The longest wait that costs no more than one in ``parts`` of a typical trajectory."""
    return min(int(np.median(list(map(len, trajectories)))) // parts, MAX_WASHOUT)


def gaps_between(kernel: Kernel, states: Array, inputs: Array) -> Iterator[Array]:
    """Drive two ``states`` with the same inputs; yield their largest difference, by stretches."""
    for start in range(0, len(inputs), _STRETCH):
        both = np.repeat(inputs[start : start + _STRETCH, None], 2, axis=1)
        record = drive(kernel, states, both, keep="states")
        yield np.abs(record[:, 1] - record[:, 0]).max(axis=1)


def measure_forgetting(kernel: Kernel, inputs: Array) -> Forgetting:
    """Drive two copies with the same ``inputs`` until they meet, or the inputs run out."""
    if memory := getattr(kernel, "memory", 0):
        # The row that completes a delay line's window is the first that can be fitted.
        return Forgetting(memory, memory - 1)
    if not len(inputs):
        return Forgetting(0, 0)
    # The second copy starts from a state that this data really produces.
    states = fresh_states(kernel, 2)
    drive(kernel, states[1:], inputs[-_STRETCH:, None])
    initial_gap = np.abs(states[1] - states[0]).max() or 1.0
    gaps = [1.0]
    for stretch in gaps_between(kernel, states, inputs):
        gaps.extend(stretch / initial_gap)
        if gaps[-1] <= _ENTIRELY:
            break
    remaining = np.array(gaps)

    def steps_to(level: float) -> int:
        return min(int(np.flatnonzero(~(remaining <= level))[-1]) + 1, len(inputs))

    return Forgetting(steps_to(_MOSTLY), steps_to(_ENTIRELY))


def check_lengths(data: Sequence[Array], washout: int, name: str) -> None:
    for number, values in enumerate(data):
        if len(values) < washout + 2:
            name = name if len(data) == 1 else f"{name}[{number}]"
            raise ValueError(
                f"{name} has {len(values)} sample(s), but a washout of {washout} needs at least "
                f"{washout + 2}. Give more data, or a smaller washout."
            )
