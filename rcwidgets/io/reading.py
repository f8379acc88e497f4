"""A file of measurements as a DataFrame."""

import io
import os
import re
import warnings
from collections.abc import Iterable
from itertools import zip_longest
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from rcwidgets._validation import check_choice
from rcwidgets.io.layout import BLANKS, WHITESPACE, Table, find_table, split
from rcwidgets.io.numbers import as_floats, check_points, decimal_mark
from rcwidgets.io.sampling import evenly_sampled
from rcwidgets.io.time_columns import by_month, find_time, month_columns, restates_time, year_column

#: A workbook is compressed, and slow to read.
MAX_BYTES, MAX_WORKBOOK_BYTES = 250_000_000, 25_000_000


def read_series(
    path: str | os.PathLike[str],
    columns: Any = None,
    *,
    time: Any = None,
    dayfirst: bool | None = None,
    missing: Any = (),
    duplicates: Literal["first", "last", "mean"] | None = None,
    frequency: str | float | None = None,
    separator: str | None = None,
    decimal: Literal[".", ","] | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8-sig",
) -> pd.DataFrame:
    r"""Read a text table, an .xlsx workbook or a .npy array, indexed by time if it has one.

    Rows come back oldest first, as floats, with NaN for gaps. Any title and footer lines are kept
    in ``attrs["skipped"]``. Where the file is ambiguous, the error names the argument to pass.

    Parameters
    ----------
    path
        The file. Its suffix says whether it is a workbook or an array; any other is text.
    columns
        The name of a column to keep, or a list of them. Without a header they are 0, 1, ...
    time
        The column with the time, or those with year, month and day. False reads all as channels.
    dayfirst
        Whether 01/02/2001 is in February.
    missing
        Codes that mark a gap, such as -99.9.
    duplicates
        What to keep of rows with the same time.
    frequency
        Average onto this even step: a pandas frequency for dates, and otherwise a number.
    separator, decimal, sheet, encoding
        Of the file.

    Returns
    -------
    DataFrame
        ``(time, channels)``.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("gauge.csv").write_text("day;level\n30.01.2001;1,5\n31.01.2001;-99\n")
    >>> series = read_series("gauge.csv", missing=-99)
    >>> series["level"].tolist(), str(series.index[0].date())
    ([1.5, nan], '2001-01-30')
    """
    check_choice("dayfirst", dayfirst, (None, True, False))
    check_choice("duplicates", duplicates, (None, "first", "last", "mean"))
    check_choice("decimal", decimal, (None, ".", ","))
    path, codes = Path(path).expanduser(), [str(code) for code in _listed(missing)]
    if path.suffix.lower() == ".npy":
        cells, skipped, decimal = _array(path), [], "."
    else:
        workbook = path.suffix.lower() in (".xlsx", ".xlsm")
        table = find_table(
            (_sheet_text(path, sheet, decimal) if workbook else _text(path, encoding)).splitlines(),
            "\t" if workbook else WHITESPACE if separator == " " else separator,
            decimal,
            codes,
        )
        (cells, decimal), skipped = _cells(table, codes, decimal), table.skipped
        del table
    as_numbers = pd.to_numeric([code.replace(decimal, ".") for code in codes], errors="coerce")
    numeric_codes = [code for code in as_numbers if not np.isnan(code)]

    def numbers(names: list[Any]) -> pd.DataFrame:
        return pd.DataFrame(
            {name: as_floats(cells[name], decimal, numeric_codes) for name in names}
        )

    def times_or_none(column: pd.Series) -> pd.Series | None:
        try:
            return as_floats(column, decimal, [])
        except ValueError:
            return None

    if time is None and (months := month_columns(cells)):
        if months != [name for name in cells if name in months]:
            raise ValueError(
                "The months do not run from January to December, so their years are unclear. "
                "Put them in calendar years, or name the year with time= to keep twelve columns."
            )
        year = year_column(cells)
        skipped = skipped + [f"The column {n!r}" for n in cells if n not in (year, *months)]
        series = by_month(as_floats(cells[year], decimal, []), numbers(months))
        series, timed = series[_among(columns, ["value"], "columns") or ["value"]], True
    else:
        used: list[Any] = []
        index = None
        if time is not False:
            used, index = find_time(
                cells, _among(time, list(cells), "time"), dayfirst, times_or_none
            )
        channels = [name for name in cells if name not in used]
        if index is not None and columns is None:
            headed = any(isinstance(name, str) for name in cells)
            spare = [name for name in channels if restates_time(cells[name], index, headed)]
            channels = [name for name in channels if name not in spare]
            skipped = skipped + [f"The column {name!r}" for name in spare]
        if not channels:
            raise ValueError(f"The file has only a time, {used}. If that is data, pass time=False.")
        series, timed = numbers(_among(columns, channels, "columns") or channels), index is not None
        if timed:
            series.index = index
    if timed:
        series = evenly_sampled(series, duplicates, frequency)
    elif frequency is not None:
        raise ValueError("frequency needs a time column, and none was found. Name it with time=.")
    series.attrs["skipped"] = skipped
    return series


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _among(given: Any, known: list[Any], argument: str) -> list[Any] | None:
    if given is None:
        return None
    if unknown := [name for name in _listed(given) if name not in known]:
        raise ValueError(f"{argument} names {unknown[0]!r}, but the choices are {known}.")
    return _listed(given)


def _check_bytes(path: Path, limit: int) -> None:
    if (size := path.stat().st_size) > limit:
        raise ValueError(
            f"{path.name} has {size / 1e6:,.0f} MB; the limit is {limit / 1e6:,.0f} MB."
        )


def _text(path: Path, encoding: str) -> str:
    _check_bytes(path, MAX_BYTES)
    try:
        return path.read_text(encoding=encoding)
    except UnicodeDecodeError as error:
        raise ValueError(
            f'{path.name} is not {encoding} text. Pass its encoding, such as encoding="cp1252" or '
            '"utf-16", or save it as CSV UTF-8 or .xlsx.'
        ) from error


def _sheet_text(path: Path, sheet: str | None, decimal: str | None) -> str:
    _check_bytes(path, MAX_WORKBOOK_BYTES)
    sheets = pd.read_excel(
        path, None if sheet is None else [sheet], header=None, dtype=object, keep_default_na=False
    )
    filled = [name for name, cells in sheets.items() if cells.size]
    if len(filled) > 1:
        raise ValueError(f"{path.name} has the sheets {filled}. Choose one with sheet=.")
    if not filled:
        return ""

    def spelled(cell: Any) -> str:
        if not isinstance(cell, float):
            return re.sub(r"[\t\r\n]+", " ", str(cell))
        # A fourth decimal keeps a true number from passing for one with a thousands mark.
        return re.sub(r"(\.\d{3})$", r"\g<1>0", str(cell)).replace(".", decimal or ".")

    cells = sheets[filled[0]].map(spelled)
    return cells.loc[:, (cells != "").any()].to_csv(sep="\t", header=False, index=False)


def _array(path: Path) -> pd.DataFrame:
    _check_bytes(path, MAX_BYTES)
    values = np.load(path, allow_pickle=False)
    if values.ndim not in (1, 2) or not values.size or values.dtype.kind not in "iufV":
        raise ValueError(
            f"{path.name} holds {values.dtype} of shape {values.shape}, but a series is real "
            "numbers of shape (time,) or (time, channels)."
        )
    return pd.DataFrame(values)


def _cells(table: Table, codes: list[Any], decimal: str | None) -> tuple[pd.DataFrame, Any]:
    """The rows as numbers where they plainly are, and otherwise as text; and the decimal mark."""
    width = len(table.names or split(table.sample[0], table.separator))
    # A whole number such as 0 may be a time too, so it is masked later, in the channels alone.
    gaps = [*BLANKS, *(code for code in codes if not code.lstrip("-").isdigit())]

    def rows() -> list[str]:
        return table.body.decode().split("\n")

    def parse(decimal: str, low_memory: bool = True) -> pd.DataFrame:
        with warnings.catch_warnings():
            warnings.simplefilter("error", pd.errors.ParserWarning)
            warnings.simplefilter("error", pd.errors.DtypeWarning)
            try:
                return pd.read_csv(
                    io.BytesIO(table.body),
                    sep=table.separator,
                    names=range(width),
                    index_col=False,
                    na_values=gaps,
                    keep_default_na=False,
                    skipinitialspace=True,
                    decimal=decimal,
                    low_memory=low_memory,
                )
            except pd.errors.DtypeWarning:  # read in pieces, a column came out part text
                return parse(decimal, low_memory=False)
            except (pd.errors.ParserError, pd.errors.ParserWarning):
                row = next((r for r in rows() if len(split(r, table.separator)) > width), None)
                raise ValueError(
                    f"The table has {width} column(s), but this row has more: {row!r}."
                    if row
                    else "A quotation mark in the table is never closed."
                ) from None

    # Guessing from a sample spares a large file from being read as text.
    mark = decimal
    if mark is None:
        spread = zip_longest(*(split(row, table.separator) for row in table.sample))
        sample = [pd.Series(column, dtype="string") for column in spread]
        mark = decimal_mark(sample, table.separator)
        if mark == "." and table.separator == ";":
            check_points(sample)
    cells = parse(mark)
    texts = [cells[k] for k in cells if cells[k].dtype.kind not in "iuf"]
    if decimal is None and mark == ".":
        commas = (t[["," in str(cell) for cell in t.to_numpy()]].astype("string") for t in texts)
        if (mark := decimal_mark(commas, table.separator)) == ",":
            cells = parse(mark)
    if len(cells) < table.body.count(b"\n"):
        swallowed = rf"\n[-+]?\d[^\n]*[{table.separator}]"
        if any(text.astype("string").str.contains(swallowed).any() for text in texts):
            raise ValueError("A quotation mark in the table is not closed in its row.")
    cells.columns = pd.Index(_distinct(table.names or [""] * width), dtype=object)
    # Whitespace cannot show which cell is absent, unless the row is a year that is not over.
    if table.separator == WHITESPACE:
        suspects = np.flatnonzero(cells.iloc[: -1 if month_columns(cells) else None, -1].isna())
        for row in np.array(rows(), object)[suspects] if len(suspects) else ():
            if len(split(row, WHITESPACE)) < width:
                raise ValueError(f"The table has {width} columns, but this row has fewer: {row!r}.")
    padding = [name for name in cells if not isinstance(name, str) and cells[name].isna().all()]
    return cells.drop(columns=padding), mark


def _distinct(names: list[str]) -> list[Any]:
    """Repeats become name.1, name.2, ..., and a column with no name gets its position."""
    given: list[Any] = []
    for position, name in enumerate(names):
        label, count = name or position, 0
        while label in given or (count and label in names):
            count += 1
            label = f"{name}.{count}"
        given.append(label)
    return given
