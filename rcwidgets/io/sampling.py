"""Putting rows in order, one to a time and evenly spaced."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rcwidgets._time_index import spacing
from rcwidgets._validation import check_number, check_size


def evenly_sampled(table: pd.DataFrame, duplicates: str | None, frequency: Any) -> pd.DataFrame:
    if table.index.has_duplicates:
        if duplicates is None:
            raise ValueError(
                f"The time {table.index[table.index.duplicated()][0]} appears more than once. "
                'Pass duplicates="first", "last" or "mean". If the time is in other columns, '
                "name them with time=; if the clocks went back, add each time's offset from UTC."
            )
        table = table.groupby(level=0).agg(duplicates)
    table = table.sort_index()
    if frequency is not None:
        return _on_grid(table, frequency)
    if len(table) < 2:
        return table
    try:
        step = spacing(table.index, "the file")
    except ValueError:
        gaps = pd.Series(table.index[1:] - table.index[:-1])
        usual = gaps.median()
        dated = table.index.dtype.kind in "Mm"
        example = f'"{_frequency_near(usual, table.index)}"' if dated else f"{usual:g}"
        excess = (gaps - usual).abs()
        if example == '"B"':  # weekends are not the fault
            days = table.index.tz_localize(None).to_numpy("datetime64[D]")
            excess = np.busday_count(days[:-1], days[1:])
        odd = int(excess.argmax())
        raise ValueError(
            f"The times are not evenly spaced: the usual step is {usual}, but {table.index[odd]} "
            f"is followed by {table.index[odd + 1]}. Pass a step, such as frequency={example}, "
            "to average the rows in each step and leave empty steps as NaN. If this is not the "
            "time, pass time= with the right column, or time=False."
        ) from None
    if isinstance(table.index, pd.DatetimeIndex):
        table.index = pd.date_range(
            table.index[0], periods=len(table), freq=step, name=table.index.name, unit="us"
        )
    return table


def _frequency_near(step: pd.Timedelta, index: pd.Index) -> str:
    if isinstance(index, pd.DatetimeIndex):
        for name, days in ("MS", 30), ("QS", 91), ("YS", 365):
            if abs(step.days - days) <= 2:
                return name
        if step.days == 1 and len(index) > 7 and index.day_of_week.max() < 5:
            return "B"
    return "D" if step == pd.Timedelta(days=1) else pd.tseries.frequencies.to_offset(step).freqstr


def _on_grid(table: pd.DataFrame, frequency: Any) -> pd.DataFrame:
    index, cause = table.index, f"frequency={frequency!r}"
    if index.dtype.kind in "Mm":
        if isinstance(frequency, Real):
            raise TypeError(f'For dates, frequency must be text such as "D", got {frequency!r}.')
        offset, origin = pd.tseries.frequencies.to_offset(frequency), pd.Timestamp("2000-01-03")
        step = ((origin + 2 * offset) - (origin + offset)).total_seconds()
        check_size(cause, int((index[-1] - index[0]).total_seconds() / step) * (table.shape[1] + 1))
        return table.resample(offset).mean()
    step = check_number("For numeric times, frequency", frequency, 0, above=True)
    check_size(cause, int((index[-1] - index[0]) / step) * (table.shape[1] + 1))
    slots = np.rint((index.to_numpy() - index[0]) / step).astype(np.int64)
    means = table.groupby(slots).mean().reindex(range(slots[-1] + 1))
    return means.set_axis(pd.Index(index[0] + frequency * np.arange(len(means)), name=index.name))
