"""The change between the user's units and a model's."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rcwidgets._validation import Array

_ROWS_AT_ONCE, _VALUES_AT_ONCE = 8192, 2**15


class Scaling(NamedTuple):
    r"""The change from the user's units to a model's, channel by channel.

    .. math:: u \mapsto (u - \text{offset}) / \text{scale}

    Parameters
    ----------
    offset, scale
        Each ``(channels,)``.
    shape
        One sample as the user holds it, before it is flattened into channels. None if unknown.

    Examples
    --------
    >>> scaling = Scaling(offset=np.array([10.0]), scale=np.array([2.0]))
    >>> scaling.apply(np.array([[10.0], [14.0]])).tolist()
    [[0.0], [2.0]]
    """

    offset: Array
    scale: Array
    #: One sample as the user holds it, before it is flattened into channels. None if unknown.
    shape: tuple[int, ...] | None = None

    @classmethod
    def identity(cls, n_channels: int) -> "Scaling":
        """The scaling that leaves ``n_channels`` channels as they are."""
        return cls(np.zeros(n_channels), np.ones(n_channels))

    def apply(self, values: Array) -> Array:
        """``(..., channels)`` values, from the user's units into the model's."""
        return (values - self.offset) / self.scale

    def tiled(self, repeats: int) -> "Scaling":
        """The scaling of ``repeats`` samples side by side: ``repeats * channels`` in all."""
        return Scaling(np.tile(self.offset, repeats), np.tile(self.scale, repeats))

    def undo(self, values: Array) -> Array:
        """``(..., channels)`` values, from the model's units back into the user's."""
        return values * self.scale + self.offset


class ChannelStatistics(NamedTuple):
    """Each channel's mean, standard deviation and extremes."""

    mean: Array
    std: Array
    low: Array
    high: Array

    @classmethod
    def of(cls, trajectories: Sequence[Array]) -> "ChannelStatistics":
        """Pool ``(time, channels)`` arrays, without copying any of them whole."""
        extremes = [(rows.min(axis=1), rows.max(axis=1)) for rows in _pieces(trajectories)]
        low, high = np.min(extremes, axis=(0, 1)), np.max(extremes, axis=(0, 1))
        # Measured from the minimum in units of the range, a constant channel comes out exact
        # and squares cannot overflow.
        span = np.where(high > low, high - low, 1.0)
        count = sum(map(len, trajectories))

        def relative() -> Iterator[Array]:
            return ((rows - low[:, None]) / span[:, None] for rows in _pieces(trajectories))

        mean = sum(rows.sum(axis=1) for rows in relative()) / np.float64(count)
        squares = sum(np.square(rows - np.c_[mean]).sum(axis=1) for rows in relative())
        return cls(low + span * mean, span * np.sqrt(squares / count), low, high)

    def tiled(self, repeats: int) -> "ChannelStatistics":
        return ChannelStatistics(*(np.tile(part, repeats) for part in self))

    def standardizing(self) -> Scaling:
        return Scaling(self.mean, np.where(self.std > 0, self.std, 1.0))


def _pieces(trajectories: Sequence[Array]) -> Iterator[Array]:
    """Short stretches with time last. Few channels are copied, as NumPy is slow on short axes."""
    for values in trajectories:
        wide = values.shape[1] >= 32
        length = max(_VALUES_AT_ONCE // values.shape[1], 1) if wide else _ROWS_AT_ONCE
        for start in range(0, len(values), length):
            yield np.asarray(values[start : start + length].T, np.float64, "K" if wide else "C")
