"""The spacing of a pandas index, and its continuation into the future."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.tseries.frequencies import to_offset

# Times rounded for a file, such as months as 0.083 and 0.167 years, still count as even.
_SPACING_TOLERANCE = 0.05


def as_times(index: pd.Index) -> pd.Index:
    """Dates held as Python objects or as ISO text become a DatetimeIndex."""
    kind = index.inferred_type
    if kind == "date" or (kind == "string" and index.str.match(r"\d{4}-\d\d").all()):
        return pd.to_datetime(index, format="ISO8601")
    return index


def spacing(index: pd.Index, name: str, expected: Any = None) -> Any:
    """The step between rows, or None for labels that are not times. Uneven times are refused.

    ``expected`` is the step of the training data. It settles what a short index leaves open:
    two weekdays in a row may be daily or business-daily.
    """
    if isinstance(index, pd.RangeIndex) and index.step > 0:
        return index.step
    if isinstance(index, pd.PeriodIndex):
        return spacing(pd.Index(index.asi8), name)
    if isinstance(index, pd.DatetimeIndex):
        step = _calendar_step(index, name, expected)
    elif index.dtype.kind in "ium":
        gaps = (index[1:] - index[:-1]).unique()
        step = gaps[0] if len(gaps) == 1 else None
    elif index.dtype.kind == "f":
        step = _mean_step(index.to_numpy())
    else:
        return None
    if len(index) == 1 and step is None:
        return _step_of_single_row(index, name, expected)
    if not (index.is_monotonic_increasing and index.is_unique):
        raise ValueError(
            f"The index of {name} must increase from row to row. "
            "Use sort_index(), and remove repeated times."
        )
    if step is None:
        raise ValueError(
            f"The index of {name} is not evenly spaced. Use asfreq() to turn absent rows into "
            "gaps, resample it, or use reset_index(drop=True) to treat the rows as even."
        )
    return step


def check_same_step(step: Any, expected: Any, name: str) -> None:
    """Refuse times sampled at another rate. Integer labels may be mere row numbers, and pass."""
    if isinstance(step, float) and isinstance(expected, float):
        same = abs(step - expected) <= _SPACING_TOLERANCE * expected
    elif isinstance(step, pd.Timedelta) and isinstance(expected, pd.Timedelta):
        same = step == expected
    elif isinstance(step, pd.offsets.BaseOffset) and isinstance(expected, pd.offsets.BaseOffset):
        # Offsets have many spellings, such as "W" and "7D", so compare the time that they span.
        origin = pd.Timestamp("2000-01-03")
        spans = [(origin + 21 * offset) - (origin + offset) for offset in (step, expected)]
        same = abs(spans[0] / spans[1] - 1) <= _SPACING_TOLERANCE
    else:
        return
    if not same:
        raise ValueError(f"{name} has a time step of {step}, where {expected} is expected.")


def continuation(index: pd.Index, step: Any, n_rows: int) -> pd.Index:
    """The ``n_rows`` labels that follow ``index``; row numbers if ``step`` is None."""
    if step is None:
        return pd.RangeIndex(len(index), len(index) + n_rows)
    last = index[-1]
    if isinstance(index, pd.DatetimeIndex):
        future = pd.date_range(last, periods=n_rows + 1, freq=step, unit=index.unit)[1:]
    elif isinstance(index, pd.PeriodIndex):
        future = pd.PeriodIndex.from_ordinals(
            last.ordinal + step * np.arange(1, n_rows + 1), freq=index.freq
        )
    elif index.dtype.kind in "iu":
        future = pd.RangeIndex(int(last) + int(step), int(last) + int(step) * (n_rows + 1), step)
    else:
        future = pd.Index(last + step * np.arange(1, n_rows + 1))
    return future.rename(index.name)


def _mean_step(times: np.ndarray) -> float | None:
    if len(times) < 2:
        return None
    step = float(times[-1] - times[0]) / (len(times) - 1)
    return step if np.all(np.abs(np.diff(times) - step) <= _SPACING_TOLERANCE * step) else None


def _calendar_step(index: pd.DatetimeIndex, name: str, expected: Any) -> Any:
    if index.freq is not None:
        return index.freq
    if index.hasnans:
        raise ValueError(f"The index of {name} has missing dates.")
    candidates = [expected] if isinstance(expected, pd.offsets.BaseOffset) else []
    if inferred := pd.DatetimeIndex(index, freq="infer").freq:
        candidates.append(inferred)
    if len(index) > 1 and index[1] > index[0]:
        first, second = index[:2]
        # pandas does not infer months that are dated by their middle.
        if months := 12 * (second.year - first.year) + second.month - first.month:
            candidates.append(pd.DateOffset(months=months))
        candidates.append(to_offset(second - first))
    for step in candidates:
        if (pd.date_range(index[0], periods=len(index), freq=step) == index).all():
            return step
    return None


def _step_of_single_row(index: pd.Index, name: str, expected: Any) -> Any:
    if index.dtype.kind in "iu":
        return expected if isinstance(expected, (int, np.integer)) else 1
    if isinstance(expected, {"f": float, "m": pd.Timedelta}.get(index.dtype.kind, ())):
        return expected
    raise ValueError(f"One row of {name} does not show its time step. Pass at least two.")
