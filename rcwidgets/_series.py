"""Users' series in, and results back out in the form that they came in."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rcwidgets._time_index import as_times, check_same_step, continuation, spacing
from rcwidgets._validation import Array


@dataclass(frozen=True)
class Layout:
    """What a series holds besides its values."""

    n_channels: int
    flat: bool  # it had no channel axis
    labels: pd.Index | None = None  # a DataFrame's columns, or a Series' name
    step: Any = None
    field: tuple[int, ...] | None = None  # the shape of a sample that has several axes

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of one sample, as the user holds it."""
        return self.field or (() if self.flat else (self.n_channels,))

    @property
    def columns(self) -> pd.Index | None:
        return None if self.flat else self.labels


@dataclass(frozen=True)
class Trajectory:
    """One series as ``(time, channels)`` floats, and the way back to its original form."""

    values: Array
    layout: Layout
    index: pd.Index | None = None
    order: np.ndarray | None = None  # where each original column is in ``values``

    def future(self, values: Array) -> Any:
        """Label ``values`` as the samples that follow this trajectory."""
        if self.index is None:
            return self._dressed(values, None)
        return self._dressed(values, continuation(self.index, self.layout.step, len(values)))

    def shifted(self, values: Array) -> Any:
        """Label ``values`` as lying one step later than this trajectory's rows."""
        if self.index is None:
            return self._dressed(values, None)
        if self.layout.step is None:
            return self._dressed(values, pd.RangeIndex(1, len(values) + 1))
        following = continuation(self.index, self.layout.step, 1)
        return self._dressed(values, self.index[1:].append(following))

    def relabelled(self, layout: Layout) -> "Trajectory":
        """The same times, for results with the channels of ``layout``."""
        if self.index is None:
            return Trajectory(self.values, replace(layout, labels=None))
        labels = layout.labels
        if labels is None:
            labels = pd.Index([None]) if layout.flat else pd.RangeIndex(layout.n_channels)
        return Trajectory(
            self.values, replace(layout, labels=labels, step=self.layout.step), self.index
        )

    def alongside(self, values: Array) -> Any:
        """Label ``values`` with this trajectory's own times."""
        return self._dressed(values, self.index)

    def _dressed(self, values: Array, index: pd.Index | None) -> Any:
        labels = self.layout.labels
        if self.order is not None:
            values = values[:, self.order]
        if labels is None:
            return values.reshape(len(values), *self.layout.shape)
        if self.layout.flat:
            return pd.Series(values[:, 0], index, name=labels[0])
        return pd.DataFrame(values, index, labels)


def is_several(data: Any) -> bool:
    """A list of numbers is one series; a list of anything with a length is several."""
    return isinstance(data, (list, tuple)) and len(data) > 0 and np.ndim(data[0]) > 0


def named_items(data: Any, name: str) -> list[tuple[Any, str]]:
    """Each series in ``data``, with the name by which an error should call it."""
    if is_several(data):
        return [(item, f"{name}[{number}]") for number, item in enumerate(data)]
    return [(data, name)]


def like(data: Any, results: list[Any]) -> Any:
    """A list of results for several series, and the one result for one."""
    return results if is_several(data) else results[0]


def like_states(state: Any, runs: Array, layout: Layout) -> Any:
    """``(runs, steps, channels)`` as one result, a list or a stack, as ``state`` was given."""
    runs = runs.reshape(*runs.shape[:2], *layout.shape)
    if is_several(state):
        return list(runs)
    return runs if np.ndim(state) == 2 else runs[0]


def as_numbers(data: Any, name: str, lazily: bool = False) -> Array:
    """``data`` as a non-empty float array with at least one axis. It may hold NaN.

    ``lazily`` keeps its type, for data that may be too large to copy and is read in blocks.
    """
    if isinstance(data, pd.DataFrame):
        for column, dtype in data.dtypes.items():
            if dtype.kind not in "biuf":
                raise TypeError(
                    f"Column {column!r} of {name} holds {dtype}, not real numbers. "
                    "Drop it, or use set_index() if it is the time."
                )
        values = data.to_numpy(np.float64, na_value=np.nan)
    elif isinstance(data, pd.Series) and data.dtype.kind in "biuf":
        values = data.to_numpy(np.float64, na_value=np.nan)
    elif isinstance(data, np.ma.MaskedArray):
        values = np.ma.filled(data.astype(np.float64), np.nan)
    else:
        values = np.asarray(data)
    if values.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {values.dtype}.")
    if values.ndim == 0 or values.size == 0:
        raise ValueError(f"{name} must hold at least one sample; its shape is {values.shape}.")
    return values if lazily else values.astype(np.float64, copy=False)


def check_finite(values: Array, name: str, gaps: bool = False) -> None:
    """Refuse infinities; and NaN too, unless ``gaps`` are allowed."""
    # The extremes show any NaN or infinity, without a mask as large as the data.
    if not (np.isfinite(values.min()) and np.isfinite(values.max())):
        rows = values.reshape(len(values), -1)
        if gaps:
            if (infinite := np.isinf(rows).any(axis=1)).any():
                raise ValueError(f"{name} has an infinite value in row {infinite.argmax()}.")
            return
        row = np.argmin(np.isfinite(rows.min(axis=1)) & np.isfinite(rows.max(axis=1)))
        raise ValueError(f"{name} has a missing or infinite value in row {row}.")


def read_trajectories(
    data: Any, name: str, expected: Layout | None = None, fields: bool = False, gaps: bool = False
) -> list[Trajectory]:
    """Read one series or several. All must have the channels of ``expected``, or of the first."""
    trajectories = []
    for item, item_name in named_items(data, name):
        as_field = fields or bool(expected and expected.field)
        trajectory = _read(item, item_name, expected, as_field, gaps and not as_field)
        expected = expected or trajectory.layout
        trajectories.append(_conformed(trajectory, item_name, expected))
    return trajectories


def read_trajectory(
    data: Any, name: str, expected: Layout | None = None, gaps: bool = False
) -> Trajectory:
    if is_several(data):
        raise ValueError(f"{name} must be one trajectory, not a list of {len(data)}.")
    return read_trajectories(data, name, expected, gaps=gaps)[0]


def _read(data: Any, name: str, expected: Layout | None, fields: bool, gaps: bool) -> Trajectory:
    values = as_numbers(data, name, lazily=fields)
    field = values.shape[1:] if values.ndim > 2 else None
    if fields and expected and field != expected.field:
        raise ValueError(
            f"{name} has samples of shape {values.shape[1:]} where {expected.shape} is expected. "
            "Time comes first."
        )
    if field and not fields:
        raise ValueError(
            f"{name} has shape {values.shape}, but a series is (time,) or (time, channels). "
            "Pass several trajectories as a list, and give a field to LocalStates."
        )
    check_finite(values, name, gaps)
    flat = values.ndim == 1
    values = values.reshape(len(values), -1)
    if not isinstance(data, (pd.Series, pd.DataFrame)):
        return Trajectory(values, Layout(values.shape[1], flat, field=field))
    labels = pd.Index([data.name], dtype=object) if flat else data.columns
    index = as_times(data.index)
    step = spacing(index, name, expected and expected.step)
    return Trajectory(values, Layout(values.shape[1], flat, labels, step), index)


def _conformed(trajectory: Trajectory, name: str, expected: Layout) -> Trajectory:
    if trajectory.layout.n_channels != expected.n_channels:
        raise ValueError(
            f"{name} has {trajectory.layout.n_channels} channel(s) where {expected.n_channels} "
            f"are expected. Time comes first: (time, {expected.n_channels})."
        )
    check_same_step(trajectory.layout.step, expected.step, name)
    given, wanted = trajectory.layout.columns, expected.columns
    if given is None or wanted is None or given.equals(wanted):
        return trajectory
    values = trajectory.values[:, column_order(given, wanted, name)]
    return replace(trajectory, values=values, order=wanted.get_indexer(given))


def column_order(given: pd.Index, wanted: pd.Index, name: str) -> Any:
    """Where each of the ``wanted`` columns is among those ``given``."""
    if given.equals(wanted):
        return slice(None)
    if not (given.is_unique and wanted.is_unique) or set(given) != set(wanted):
        raise ValueError(f"{name} has columns {list(given)} where {list(wanted)} are expected.")
    return given.get_indexer(wanted)
