"""Deciding which columns of a table are its time."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rcwidgets.io.dates import as_dates, as_durations, at_clock, check_complete, is_clock

#: In English, German, French and Spanish.
_MONTHS = (
    *("jan|january|januar|janv|janvier|ene|enero", "feb|february|februar|févr?|février|febrero"),
    *("mar|march|mär|mrz|märz|mars|marzo", "apr|april|avr|avril|abr|abril", "may|mai|mayo"),
    *("jun|june|juni|juin|junio", "jul|july|juli|juil|juillet|julio", "aug|august|août|ago|agosto"),
    *("sept?|september|septi?embre", "o[ck]t|o[ck]tober|oct[ou]bre", "nov|november|novi?embre"),
    "de[cz]|de[cz]ember|déc|décembre|dic|diciembre",
)
_PARTS = {
    "year": "year|yr|yyyy|yy|jahr|année|año",
    "month": "month|mon|mo|mm|monat|mois|mes",
    "day": "day|dy|dd|tag|jour|día",
    "hour": "hour|hr|hh|stunde",
    "minute": "minute|min|mn|mm",
    "second": "second|sec|ss",
}
# These may also be rainfall, humidity or a minimum.
_PERHAPS_PART = "mm|hr|min|mn|sec|ss"
_SURELY_TIME = (
    r"(time|date|datetime|timestamp|year|yr|zeit|datum|jahr|année|fecha|año)"
    r"( ?[(\[].*|_(s|ms|sec|min|h|days?|period))?"
)
# These may also be a duration or a count, so they must rise or fall steadily too.
_PERHAPS_TIME = (
    r"((?-i:t)|step|sample|index|day|week|month|hour|epoch|second|unix|elapsed|milli)s?"
    r"( ?[(\[].*|_\w+)?|(.*[\W_])?(time|timestamp|date|datum)([\W_].*)?"
)
Number = Callable[[pd.Series], pd.Series | None]


def _named(pattern: str, name: Any) -> bool:
    return re.fullmatch(pattern, str(name), re.IGNORECASE) is not None


def names_time(name: Any) -> bool:
    return _named(_SURELY_TIME, name)


def year_column(table: pd.DataFrame) -> Any:
    return next((name for name in table if _named(_PARTS["year"], name)), table.columns[0])


def month_columns(table: pd.DataFrame) -> list[Any]:
    """The twelve columns of a year-by-month table, or none."""
    numbered = _named(_PARTS["year"], year_column(table)) and "13" not in table and "0" not in table
    found = [
        [n for n in table.columns[1:] if _named(rf"({month})\.?" + f"|m?0?{k}" * numbered, n)]
        for k, month in enumerate(_MONTHS, 1)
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
    table: pd.DataFrame, time: list[Any] | None, dayfirst: bool | None, number: Number
) -> tuple[list[Any], pd.Index | None]:
    """The columns that hold the time, and the index that they make.

    ``number`` turns a column into floats, or into None if it holds something else.
    """
    candidates, asked = table if time is None else table[time], time is not None
    texts = [name for name in candidates if number(candidates[name].iloc[:20]) is None]
    clocks = [name for name in texts if is_clock(candidates[name])]
    used, index = _dated(candidates, texts, dayfirst, asked)
    if index is None:
        first = table.columns[0] if table.shape[1] > 1 else None
        used, index = _numbered(candidates, first, asked, number)
    if isinstance(index, pd.DatetimeIndex):
        used, index = _with_time_of_day(candidates, used, index, clocks, asked)
    elif clocks and not (used and _outranks(used[0], clocks[0])):
        used, clock = _clock_text(candidates, clocks[0])
        index = _running_on(clock)
    if time and not set(time) <= set(used):
        raise ValueError(
            f"Cannot read {time} as times; the first row is {candidates.iloc[0].tolist()}."
        )
    for name in filter(names_time, table) if index is None else ():
        text = table[name].astype("string")
        odd = text[pd.to_numeric(text, errors="coerce").isna()]
        raise ValueError(
            f"Column {name!r} holds {[*odd[:1], text[0]][0]!r}, which cannot be read as a time. "
            "Write it like 2001-01-31 23:59, or pass time=False and name the channels in columns."
        )
    return used, index


def restates_time(column: pd.Series, index: pd.Index, headed: bool) -> bool:
    """Whether this is only the row numbers of pandas or R, or the date over again."""
    if headed and column.name == 0:
        return _counts_rows(column)
    if not isinstance(index, pd.DatetimeIndex) or column.dtype.kind not in "iuf":
        return False
    if _named(r"decimal[ _]?(date|year)", column.name):
        return True
    parts = (part for part, pattern in _PARTS.items() if _named(pattern, column.name))
    return any(np.array_equal(getattr(index, part), column) for part in parts)


def _outranks(number: Any, clock: Any) -> bool:
    return names_time(number) or (_named(_PERHAPS_TIME, number) and not names_time(clock))


def _counts_rows(column: pd.Series) -> bool:
    return column.dtype.kind == "i" and any(
        np.array_equal(column, np.arange(len(column)) + start) for start in (0, 1)
    )


def _dated(
    table: pd.DataFrame, texts: list[Any], dayfirst: bool | None, asked: bool
) -> tuple[list[Any], pd.Index | None]:
    # A date that never changes, such as that of the export, goes last.
    for name in sorted(texts, key=lambda name: table[name].iloc[0] == table[name].iloc[-1]):
        if (dates := as_dates(table[name], dayfirst)) is not None:
            return [name], dates.rename(name if isinstance(name, str) else None)
    if parts := _calendar_parts(table, asked):
        return list(parts.values()), _assembled(
            pd.DataFrame({k: table[v] for k, v in parts.items()})
        )
    return [], None


def _numbered(
    table: pd.DataFrame, first: Any, asked: bool, number: Number
) -> tuple[list[Any], pd.Index | None]:
    def rank(name: Any) -> tuple[bool, bool]:
        """A row counter must not hide the real time beside it."""
        counter = _named("0|id|n|no|nr|row|index|sample|step", name) and _counts_rows(table[name])
        return not names_time(name), counter

    for name in sorted(table, key=rank):
        column, sure = table[name], asked or names_time(name)
        hinted, whole = _named(_PERHAPS_TIME, name), column.dtype.kind == "i"
        if not (sure or hinted or name == first or (whole and column.min() > 15_000_000)):
            continue
        # Floats would round a count of nanoseconds.
        if (values := column if whole else number(column)) is None:
            continue
        index = _numeric_index(values, name)
        if not sure:
            dated = isinstance(index, pd.DatetimeIndex)
            # A day or two of dates may be all there is beside a column of clock times.
            clocked = dated and any(is_clock(table[other]) for other in table)
            if not (_steady(index.dropna()) and (clocked or index.nunique() > 2)):
                continue
            years = values.between(1500, 2200).all() and values.diff().abs().median() == 1
            if not (hinted or dated or (name == first and (years or _mostly_even(values)))):
                continue
        check_complete(index, column)
        return [name], index
    return [], None


def _with_time_of_day(
    table: pd.DataFrame, used: list[Any], days: pd.DatetimeIndex, clocks: list[Any], asked: bool
) -> tuple[list[Any], pd.Index]:
    """Where days do not repeat, a clock time may be a measurement, such as that of sunrise."""
    if days.tz is not None or not days.is_normalized:
        return used, days
    needed = asked or days.has_duplicates
    for name in clocks:
        if needed or not isinstance(name, str) or _named(f"{_SURELY_TIME}|hour|uhrzeit", name):
            names, text = _clock_text(table, name)
            return used + names, at_clock(pd.Series(days), text, text).rename(days.name)
    for name in table if needed else ():
        hourly = asked or _named(_PARTS["hour"], name)
        if name not in used and hourly and _fits("hour", table[name]):
            return [*used, name], (days + pd.to_timedelta(table[name].array, "h")).rename(days.name)
    return used, days


def _clock_text(table: pd.DataFrame, name: Any) -> tuple[list[Any], pd.Series]:
    """Splitting at spaces puts AM and PM in a column of their own."""
    for half in table.columns[table.columns.get_loc(name) + 1 :][:1]:
        if _named("[ap]m", table[half].iloc[0]):
            return [name, half], (table[name] + table[half]).rename(name)
    return [name], table[name]


def _running_on(clocks: pd.Series) -> pd.TimedeltaIndex:
    """Clock times with no date, counted on past midnight."""
    times = as_durations(clocks)
    check_complete(times, clocks)
    days = np.asarray(times / pd.Timedelta(days=1))
    unwound = pd.Index(np.unwrap(days, period=1))
    if days.max() < 1 and _steady(unwound) and not _steady(times):
        turns = np.rint(unwound - days)
        times += pd.to_timedelta(turns - turns.min(), "D")
    return times.rename(clocks.name)


def _steady(index: pd.Index) -> bool:
    return bool(index.is_monotonic_increasing or index.is_monotonic_decreasing)


def _fits(part: str, column: pd.Series) -> bool:
    high = {"month": 12, "day": 31, "hour": 24}.get(part, 60)
    return column.dtype.kind == "i" and bool(column.between(0, high).all())


def _calendar_parts(table: pd.DataFrame, asked: bool) -> dict[str, Any]:
    parts: dict[str, Any] = {}
    for part, pattern in _PARTS.items():
        names = [name for name in table if _named(pattern, name) and name not in parts.values()]
        if not names:
            break
        column = table[names[0]]
        if not asked and _named(_PERHAPS_PART, names[0]):
            needed = column.nunique() == 1 or table[list(parts.values())].duplicated().any()
            if not (needed and _fits(part, column)):
                break
        if part == "hour" and is_clock(column):
            break
        parts[part] = names[0]
    if len(parts) == 1:
        for part, pattern in ("quarter", "quarter|qtr|quartal"), ("doy", "doy|day.?of.?year|day"):
            if names := [name for name in table if _named(pattern, name)]:
                return {**parts, part: names[0]}
    if len(parts) >= 2:
        return parts
    if asked:
        fits = table.shape[1] > 1 and table.iloc[:, 0].dtype.kind == "i"
        fits = fits and table.iloc[:, 0].max() < 10_000
        return dict(zip(_PARTS, table, strict=False)) if fits else {}
    # Without names, only the pattern can tell: whole years in order, then months, then days.
    parts = {}
    for part, name, (low, high) in zip(
        _PARTS, table.columns[:-1], [(1000, 2999), (1, 12), (1, 31), (0, 24)], strict=False
    ):
        column = table[name]
        if column.dtype.kind != "i" or not column.between(low, high).all():
            break
        if part != "year" and not table[list(parts.values())].duplicated().any():
            break
        parts[part] = name
    return parts if len(parts) >= 2 else {}


def _assembled(given: pd.DataFrame) -> pd.DatetimeIndex:
    parts = given.copy()
    if "quarter" in parts:
        quarters = parts.pop("quarter").astype(str).str.strip("Qq ")
        parts["month"] = 3 * pd.to_numeric(quarters, errors="coerce") - 2
    elif "month" in parts and parts["month"].dtype.kind not in "iuf":
        numbers = {
            name: k
            for name in parts["month"].unique()
            for k, month in enumerate(_MONTHS, 1)
            if _named(rf" *({month}|m?0?{k})\.? *", name)
        }
        parts["month"] = parts["month"].map(numbers)
    parts = parts.apply(pd.to_numeric, errors="coerce")
    if parts["year"].max() < 100:
        raise ValueError("The years have no century. Write it in, or pass time=False.")
    if "hour" in parts and parts["hour"].max() >= 100:  # loggers write 13:30 as 1330
        parts["hour"], parts["minute"] = divmod(parts["hour"], 100)
    later = pd.to_timedelta(parts.pop("doy") - 1, "D") if "doy" in parts else pd.Timedelta(0)
    parts = parts.assign(month=parts.get("month", 1), day=parts.get("day", 1))
    dates = pd.to_datetime(parts, errors="coerce") + later
    if dates.hasnans:
        raise ValueError(
            f"{given[dates.isna()].iloc[0].to_dict()} is not a date. Fill in every row's date, "
            "or name the time's columns with time=."
        )
    return pd.DatetimeIndex(dates, name="date")


def _numeric_index(values: pd.Series, name: Any) -> pd.Index:
    """Whole numbers such as 20010131 or 200101 are dates, if every one of them is."""
    name = name if isinstance(name, str) else None
    if not (values % 1 == 0).all():
        return pd.Index(values, name=name)
    whole = values.astype(np.int64)
    for digits in 6, 8, 10, 12, 14:
        century = 18 if digits == 10 else 15  # below that, ten digits are Unix seconds
        if whole.between(century * 10 ** (digits - 2), 22 * 10 ** (digits - 2)).all():
            spelling = "%Y%m%d%H%M%S"[: digits - 2]
            dates = pd.to_datetime(whole.astype(str), format=spelling, errors="coerce")
            if not dates.hasnans:
                return pd.DatetimeIndex(dates, name=name)
    return pd.Index(whole, name=name)


def _mostly_even(values: pd.Series) -> bool:
    gaps = np.diff(values)
    usual = np.median(gaps)
    return bool(usual and np.mean(np.abs(gaps / usual - 1) < 0.02) >= 0.9)
