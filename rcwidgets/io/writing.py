"""A forecast as a CSV file that a spreadsheet can safely open."""

import os
import re
from pathlib import Path
from typing import Any

import pandas as pd

from rcwidgets._files import replacing

_FORMULA_STARTS = ("=", "+", "-", "@")


def write_series(series: Any, path: str | os.PathLike[str]) -> None:
    """Write a series as CSV, with its time in the first column.

    Text that a spreadsheet would run as a formula gets a leading apostrophe, which keeps it text.

    Parameters
    ----------
    series
        A Series, a DataFrame, a ``(time,)`` or ``(time, channels)`` array, or the result of
        `Forecaster.bands`.
    path
        An older file there is replaced only once the new one is complete.

    Examples
    --------
    >>> from rcwidgets import read_series
    >>> write_series(pd.Series([1.5, 2.5], name="level"), "level.csv")
    >>> read_series("level.csv")["level"].tolist()
    [1.5, 2.5]
    """
    if Path(path).suffix.lower() in (".xlsx", ".npy"):
        raise ValueError(f"write_series writes CSV, so {Path(path).name} would be misnamed.")
    table = pd.DataFrame(series) if not hasattr(series, "_asdict") else _side_by_side(series)
    for position, dtype in enumerate(table.dtypes):
        if dtype.kind not in "biufmM":
            table.isetitem(position, table.iloc[:, position].map(_as_text))
    table = table.rename(columns=_as_text).rename_axis(
        index=[_as_text(name) or "time" for name in table.index.names],
        columns=[_as_text(name) for name in table.columns.names],
    )
    if table.index.dtype.kind == "O":
        table = table.rename(index=_as_text)
    with replacing(path) as file:
        # The byte-order mark makes Excel read UTF-8.
        table.to_csv(file, encoding="utf-8-sig")


def _side_by_side(bands: Any) -> pd.DataFrame:
    tables = (pd.DataFrame(part).add_suffix(f" {name}") for name, part in bands._asdict().items())
    return pd.concat(tables, axis=1)


def _as_text(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    # Some spreadsheets split cells at semicolons, tabs or line ends, whatever the quotes say.
    parts = re.sub(r"[\t\r\n]+", " ", cell).split(";")
    return ";".join("'" * part.lstrip(' "').startswith(_FORMULA_STARTS) + part for part in parts)
