"""A column of text as dates."""

import re

import pandas as pd

_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p")
_UNAMBIGUOUS = (
    *("%Y %m %d", "%Y %m", "%m %Y", "%Y %b %d", "%Y %b", "%Y %B"),
    *(
        day
        for b in ("%b", "%B")
        for y in ("%Y", "%y")
        for day in (f"%d {b} {y}", f"{b} %d {y}", f"{b} {y}")
    ),
)
#: By whether the day comes first.
_SPELLINGS = {None: _UNAMBIGUOUS, True: ("%d %m %Y", "%d %m %y"), False: ("%m %d %Y", "%m %d %y")}


def as_dates(column: pd.Series, dayfirst: bool | None) -> pd.DatetimeIndex | None:
    """None if the first cell is no date. Otherwise every cell must be one, in the same spelling."""
    text = column.astype("string").str.strip()
    first = text.dropna().iloc[0] if text.notna().any() else ""
    if re.match(r"\d{4}[- ]?Q\d$", first, re.IGNORECASE):
        return pd.PeriodIndex(text.str.replace("[- ]", "", regex=True), freq="Q").to_timestamp()
    if re.match(r"\d{4}-\d\d(-\d\d([ T]\d\d:\d\d[\d:.]* ?(Z|[-+][\d:]+)?)?)?$", first):
        # Offsets change with summer time, so times that have one are put on one clock.
        zoned = re.search(r":\d\d[\d.]* ?(Z|[-+][\d:]+)$", first) is not None
        return _complete(pd.to_datetime(text, format="ISO8601", errors="coerce", utc=zoned), column)

    text = text.str.replace(r"(?<!:\d\d)[-/., ]+|(?<=^\d{4})M(?=\d)", " ", regex=True)
    readings = {}
    for order in (None, True, False) if dayfirst is None else (None, dayfirst):
        if (dates := _best_reading(text, _SPELLINGS[order])) is not None:
            readings[order] = dates
    if not readings:
        return None
    complete = [dates for dates in readings.values() if dates.notna().all()]
    if None not in readings and len(complete) == 2 and not complete[0].equals(complete[1]):
        example = column[(complete[0] != complete[1]).to_numpy()].iloc[0]
        raise ValueError(
            f"In column {column.name!r}, a date such as {example!r} could have the day or the "
            "month first. Pass dayfirst=True or dayfirst=False."
        )
    return _complete(max(readings.values(), key=pd.Series.count), column)


def _best_reading(text: pd.Series, days: tuple[str, ...]) -> pd.Series | None:
    """The column in the first of these spellings that fits its opening cell."""
    opening = text.dropna().iloc[:1]
    for day in days:
        clocks = [
            c for c in _CLOCKS if pd.to_datetime(opening, format=day + c, errors="coerce").count()
        ]
        if not clocks:
            continue
        dates = pd.to_datetime(text, format=day + clocks[0], errors="coerce")
        # Spreadsheets leave out the time at midnight, or seconds of zero.
        for clock in _CLOCKS if dates.hasnans else ():
            dates.update(pd.to_datetime(text[dates.isna()], format=day + clock, errors="coerce"))
        if "%y" in day:  # measurements lie in the past
            dates = dates.mask(
                dates > pd.Timestamp.now() + pd.DateOffset(years=5),
                dates - pd.DateOffset(years=100),
            )
        return dates
    return None


def _complete(dates: pd.Series, column: pd.Series) -> pd.DatetimeIndex:
    if dates.hasnans:
        row = int(dates.isna().argmax())
        raise ValueError(
            f"Column {column.name!r} holds {column.iloc[row]!r} in data row {row + 1}, which is "
            "not a date like the others."
        )
    return pd.DatetimeIndex(dates)
