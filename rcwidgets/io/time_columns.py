"""Deciding which columns of a table are its time."""

import calendar
import re
from typing import Any

import numpy as np
import pandas as pd

from rcwidgets.io.dates import as_dates

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_PARTS = {
    "year": "year|yr|yyyy",
    "month": "month|mon|mo|mm",
    "day": "day|dy|dd",
    "hour": "hour|hr|hh",
    "minute": "minute",
}
_SURELY_TIME = r"(time|date|datetime|timestamp|year|yr)( ?[(\[].*|_(s|ms|sec|min|h|days?))?"
# These may also be a temperature or a count, so they must rise or fall steadily too.
_PERHAPS_TIME = (
    r"(t|step|sample|index|day|week|month|hour|epoch|seconds?)s?( ?[(\[].*|_\w+)?|.*\btime\b.*"
)


def _named(pattern: str, name: Any) -> bool:
    return re.fullmatch(pattern, str(name), re.IGNORECASE) is not None


def month_columns(table: pd.DataFrame) -> list[Any]:
    """The twelve columns of a year-by-month table, or none."""
    found = [
        [name for name in table.columns[1:] if _named(f"{short}t?\\.?|{full}", name)]
        for short, full in zip(_MONTHS, calendar.month_name[1:], strict=True)
    ]
    return [names[0] for names in found] if all(found) else []


def by_month(years: pd.Series, months: pd.DataFrame) -> pd.DataFrame:
    """A year-by-month table as one column. Blanks before the first value and after the last go."""
    parts = {"year": years.repeat(12).to_numpy(), "month": np.tile(range(1, 13), len(years))}
    index = _assembled(pd.DataFrame(parts))
    values = pd.DataFrame({"value": months.to_numpy().ravel()}, index).sort_index(kind="stable")
    known = np.flatnonzero(values["value"].notna())
    return values.iloc[known[0] : known[-1] + 1] if len(known) else values


def find_time(
    table: pd.DataFrame, time: list[Any] | None, dayfirst: bool | None, number: Any
) -> tuple[list[Any], pd.Index | None]:
    """The columns that hold the time, and the index that they make.

    ``number`` turns a column into floats, or into None if it holds something else.
    """
    candidates = table if time is None else table[time]
    for position, name in enumerate(candidates):
        column = candidates[name]
        if column.dtype.kind in "iuf" or number(column.iloc[:20]) is not None:
            continue
        used = [name]
        clock = candidates.iloc[:, position + 1 : position + 2].astype("string")
        if clock.size and re.match(r"\d\d?:\d\d", str(clock.iloc[0, 0])):
            column, used = (column + " " + clock.iloc[:, 0]).rename(name), [name, *clock]
        if (dates := as_dates(column, dayfirst)) is not None:
            return used, dates.rename(name if isinstance(name, str) else None)
        if column.astype("string").str.fullmatch(r"\d+:\d\d(:\d\d(\.\d+)?)?", na=False).all():
            padded = column.where(column.str.count(":") == 2, column + ":00")
            return used, pd.TimedeltaIndex(pd.to_timedelta(padded), name=name)

    if parts := _calendar_parts(candidates, time is not None):
        return list(parts.values()), _assembled(
            pd.DataFrame({k: table[v] for k, v in parts.items()})
        )
    # Sure names go first, so that a row counter does not hide the real time beside it.
    for name in sorted(candidates, key=lambda name: not _named(_SURELY_TIME, name)):
        asked = time is not None or _named(_SURELY_TIME, name)
        leading = name == table.columns[0] and table.shape[1] > 1
        if not (asked or leading or _named(_PERHAPS_TIME, name)):
            continue
        if (values := number(candidates[name])) is None:
            continue
        index = _numeric_index(values, name)
        steady = index.is_monotonic_increasing or index.is_monotonic_decreasing
        hinted = _named(_PERHAPS_TIME, name) or isinstance(index, pd.DatetimeIndex)
        if asked or (steady and index.nunique() > 2 and (hinted or _mostly_even(values))):
            if index.hasnans:
                raise ValueError(
                    f"Column {name!r} has no time in data row {index.isna().argmax() + 1}."
                )
            return [name], index
    if time:
        raise ValueError(
            f"Cannot read {time} as times; the first row is {candidates.iloc[0].tolist()}."
        )
    return [], None


def _calendar_parts(table: pd.DataFrame, asked: bool) -> dict[str, Any]:
    parts = {}
    for part, pattern in _PARTS.items():
        names = [name for name in table if _named(pattern, name)]
        if not names:
            break
        parts[part] = names[0]
    if len(parts) >= 2:
        return parts
    if asked:
        return dict(zip(_PARTS, table, strict=False)) if table.shape[1] > 1 else {}
    # Without names, only the pattern can tell: whole years in order, then months, then days.
    parts = {}
    for part, name, (low, high) in zip(
        _PARTS, table.columns[:-1], [(1000, 2999), (1, 12), (1, 31)], strict=False
    ):
        column = table[name]
        if column.dtype.kind != "i" or not column.between(low, high).all():
            break
        if part != "year" and not table[list(parts.values())].duplicated().any():
            break
        parts[part] = name
    return parts if len(parts) >= 2 else {}


def _assembled(parts: pd.DataFrame) -> pd.DatetimeIndex:
    if parts["month"].dtype.kind not in "iuf":
        names = parts["month"].str[:3].str.lower()
        parts["month"] = names.map(dict(zip(_MONTHS, range(1, 13), strict=True))).fillna(
            pd.to_numeric(parts["month"], errors="coerce")
        )
    dates = pd.to_datetime(parts.assign(day=parts.get("day", 1)), errors="coerce")
    if dates.hasnans:
        raise ValueError(f"{parts[dates.isna()].iloc[0].to_dict()} is not a date.")
    return pd.DatetimeIndex(dates, name="date")


def _numeric_index(values: pd.Series, name: Any) -> pd.Index:
    """Whole numbers such as 20010131 or 200101 are dates, if every one of them is."""
    name = name if isinstance(name, str) else None
    if not (values % 1 == 0).all():
        return pd.Index(values, name=name)
    whole = values.astype(np.int64)
    for spelling, digits in ("%Y%m%d", 8), ("%Y%m", 6), ("%Y%m%d%H", 10), ("%Y%m%d%H%M", 12):
        if whole.between(15 * 10 ** (digits - 2), 22 * 10 ** (digits - 2)).all():
            dates = pd.to_datetime(whole.astype(str), format=spelling, errors="coerce")
            if not dates.hasnans:
                return pd.DatetimeIndex(dates, name=name)
    return pd.Index(whole, name=name)


def _mostly_even(values: pd.Series) -> bool:
    gaps = np.diff(values)
    usual = np.median(gaps)
    return bool(usual and np.mean(np.abs(gaps / usual - 1) < 0.02) >= 0.9)
