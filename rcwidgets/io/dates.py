"""A column of text as dates."""

import re
import sys

import numpy as np
import pandas as pd

_UNAMBIGUOUS = (
    *("%Y %m %d", "%Y %m", "%m %Y", "%Y %b %d", "%Y %b", "%Y %B", "%G W %V %u"),
    *(
        day
        for b in ("%b", "%B")
        for y in ("%Y", "%y")
        for day in (f"%d {b} {y}", f"{b} %d {y}", f"{b} {y}")
    ),
)
#: By whether the day comes first.
_SPELLINGS = {None: _UNAMBIGUOUS, True: ("%d %m %Y", "%d %m %y"), False: ("%m %d %Y", "%m %d %y")}
#: Applied in order, to leave a day as words and numbers between single spaces.
_REWRITES = (
    (r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*", ""),
    (r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3"),
    (r"(?<=^\d{4})m(?=\d)|[-/., ]+|(?<=\d)(?=[a-z])|(?<=[a-z])(?=\d)", " "),
    (r"^ | $| (st|nd|rd|th)\b|(?<=sep)t\b", ""),
    (r"^q (\d) (\d{4})$", r"\2 q \1"),
    (r"q ([1-4])$", lambda quarter: str(3 * int(quarter[1]) - 2)),
    (r"( w \d+)$", r"\1 1"),
)
_BEFORE_CLOCK = re.compile(r"[ T_](?=\d\d?:\d\d)")
_CLOCK = re.compile(
    r"(\d+):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)?"
    r" ?(z|utc|gmt)?(?:([-+])(\d\d):?(\d\d)?)?",
    re.IGNORECASE,
)


def as_dates(column: pd.Series, dayfirst: bool | None) -> pd.DatetimeIndex | None:
    """None if the first cell is no date. Otherwise every cell must be one, in the same spelling."""
    text = column.astype("string").str.strip()
    opening = text.dropna().iloc[:1]
    first = "".join(opening)
    if re.match(r"\d{4}-\d\d(-\d\d([ T]\d\d:\d\d[\d:.]* ?(Z|[-+][\d:]+)?)?)?$", first):
        # Offsets change with summer time, so times that have one are put on one clock.
        zoned = re.search(r":\d\d[\d.]* ?(Z|[-+][\d:]+)$", first) is not None
        dates = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=zoned)
        if not dates.hasnans:
            return pd.DatetimeIndex(dates)
    if not _readings(_days_and_clocks(opening)[0]):
        return None

    # Days and times of day recur, so reading each only once is many times faster.
    days, clocks = _days_and_clocks(text)
    codes, distinct = days.factorize()
    readings = _readings(pd.Series(distinct))
    if dayfirst is not None and list(readings) == [not dayfirst]:
        raise ValueError(f"Column {column.name!r} holds {first!r}, against dayfirst={dayfirst}.")
    if dayfirst is not None:
        readings.pop(not dayfirst, None)
    elif None not in readings:
        _check_order(readings, column, pd.Series(distinct))
    dates = max(readings.values(), key=pd.Series.count).iloc[codes].reset_index(drop=True)
    return at_clock(dates, clocks, column)


def is_clock(column: pd.Series) -> bool:
    return _CLOCK.fullmatch(str(column.iloc[0]).strip()) is not None


def as_durations(clocks: pd.Series) -> pd.TimedeltaIndex:
    """The time since midnight, less any offset from UTC."""
    codes, distinct = clocks.factorize(use_na_sentinel=False)
    seconds = np.array([_seconds(str(clock).strip()) for clock in distinct])
    return pd.to_timedelta(np.rint(seconds * 1e6), unit="us").as_unit("us")[codes]


def at_clock(days: pd.Series, clocks: pd.Series, column: pd.Series) -> pd.DatetimeIndex:
    """Days with their times of day. ``column`` is what an error quotes."""
    zoned = re.search(r"z|utc|gmt|[-+]", str(clocks.iloc[0]), re.IGNORECASE)
    times = as_durations(clocks)
    dates = pd.DatetimeIndex(days) + (times if zoned else times.where(times <= "24h"))
    check_complete(dates, column)
    return dates.tz_localize("UTC") if zoned else dates


def check_complete(times: pd.Index, column: pd.Series) -> None:
    if times.hasnans:
        row = int(times.isna().argmax())
        cell = "nothing" if pd.isna(column.iloc[row]) else repr(column.iloc[row])
        raise ValueError(
            f"Column {column.name!r} holds {cell} in data row {row + 1}, which is not a date or "
            "time like the others."
        )


def _seconds(clock: str) -> float:
    if (match := _CLOCK.fullmatch(clock)) is None:
        return np.nan
    hour, minute, second, half, _, sign, zone_hour, zone_minute = match.groups("0")
    hours = int(hour) if half == "0" else int(hour) % 12 + 12 * (half in "pP")
    offset = (60 * int(zone_hour) + int(zone_minute)) * (-1 if sign == "-" else 1)
    return 60 * (60 * hours + int(minute) - offset) + float(second.replace(",", "."))


def _days_and_clocks(text: pd.Series) -> tuple[pd.Series, pd.Series]:
    days, clocks = [], []
    for cell in text.to_numpy(object, na_value=""):
        day, *clock = _BEFORE_CLOCK.split(cell, 1)
        days.append(sys.intern(day))  # so that repeats share their memory
        clocks.append(sys.intern(clock[0]) if clock else "0:00")
    return pd.Series(days, dtype=object), pd.Series(clocks, dtype=object)


def _plain(days: pd.Series) -> pd.Series:
    days = days.str.lower()
    for pattern, replacement in _REWRITES:
        days = days.str.replace(pattern, replacement, regex=True)
    return days


def _readings(days: pd.Series) -> dict[bool | None, pd.Series]:
    """For each order of day and month, the first spelling that fits the opening cell."""
    days, readings = _plain(days), {}
    opening = days[days != ""].iloc[:1]
    for order, spellings in _SPELLINGS.items():
        for spelling in spellings:
            # A far year is more likely the decimals of a number.
            if (pd.to_datetime(opening, format=spelling, errors="coerce").dt.year < 2200).any():
                dates = pd.to_datetime(days, format=spelling, errors="coerce")
                if "%y" in spelling:  # measurements lie in the past
                    ahead = dates > pd.Timestamp.now() + pd.DateOffset(years=5)
                    dates = dates.mask(ahead, dates - pd.DateOffset(years=100))
                readings[order] = dates
                break
    return readings


def _check_order(
    readings: dict[bool | None, pd.Series], column: pd.Series, days: pd.Series
) -> None:
    complete = [dates for dates in readings.values() if not dates.hasnans]
    if len(complete) == 2 and not complete[0].equals(complete[1]):
        example = days[complete[0] != complete[1]].iloc[0]
        raise ValueError(
            f"In column {column.name!r}, a date such as {example!r} could have the day or the "
            "month first. Pass dayfirst=True or dayfirst=False."
        )
    # Days such as 21-01-13, 21-01-14 would otherwise pass for one row a year.
    other = pd.to_datetime(_plain(days), format="%y %m %d", errors="coerce")
    if complete and not other.hasnans and other.diff().abs().max() < complete[0].diff().abs().max():
        raise ValueError(
            f"In column {column.name!r}, {days[0]!r} could have the year first. If so, write "
            "years with four digits. If not, pass dayfirst=True or dayfirst=False."
        )
