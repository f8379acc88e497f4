"""A frame: what one setting of the controls shows, and its form on the way to the browser."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

Table = dict[str, np.ndarray]


@dataclass(frozen=True)
class Frame:
    """Named tables of equally long columns, a line of results, and code that reproduces them."""

    tables: dict[str, Table]
    summary: str
    code: str

    @classmethod
    def of(cls, result: Any, code: str) -> "Frame":
        """Check what a compute function returned."""
        if not isinstance(result, Mapping):
            raise TypeError(f"compute must return a dict of tables, got {type(result).__name__}.")
        tables = {name: _table(name, table) for name, table in result.items() if name != "summary"}
        return cls(tables, str(result.get("summary", "")), code)

    @property
    def columns(self) -> dict[str, list[str]]:
        return {name: sorted(table) for name, table in self.tables.items()}

    def encoded(self) -> dict[str, Any]:
        tables = {
            name: {key: _encoded(column) for key, column in table.items()}
            for name, table in self.tables.items()
        }
        return {"tables": tables, "summary": self.summary, "code": self.code}


def _table(name: str, table: Any) -> Table:
    if not hasattr(table, "items"):
        raise TypeError(
            f'Table {name!r} must be a dict of columns or a DataFrame, like {{"x": x, "y": y}}.'
        )
    columns = {str(key): np.array(column, ndmin=1) for key, column in table.items()}
    lengths = {key: len(column) for key, column in columns.items()}
    if len(set(lengths.values())) > 1:
        raise ValueError(f"The columns of table {name!r} differ in length: {lengths}.")
    for key, column in columns.items():
        is_text = column.ndim == 1 and all(isinstance(entry, str) for entry in column)
        if not (column.dtype.kind in "biufM" or is_text):
            raise TypeError(
                f"Column {key!r} of table {name!r} must be real numbers, dates or text."
            )
    return columns


def as_numbers(column: np.ndarray) -> np.ndarray:
    """Dates become Bokeh's milliseconds."""
    if column.dtype.kind != "M":
        return column
    return (column - np.datetime64(0, "ms")) / np.timedelta64(1, "ms")


def _encoded(column: np.ndarray) -> dict[str, Any]:
    if column.dtype.kind in "UO":
        return {"text": column.tolist()}
    if column.dtype != np.uint8:
        column = _shortest_floats(as_numbers(column).astype(np.float64))
    data = base64.b64encode(column.tobytes()).decode()
    return {"dtype": column.dtype.name, "shape": column.shape, "data": data}


def _shortest_floats(values: np.ndarray) -> np.ndarray:
    """Single precision, unless that would show. Infinities become gaps, as NaN is."""
    finite = np.isfinite(values)
    values = np.where(finite, values, np.nan)
    shown = values[finite & (values != 0)]
    if shown.size:
        largest, smallest = np.abs(shown).max(), np.abs(shown).min()
        if largest > 1e38 or smallest < 1e-37 or 0 < np.ptp(values[finite]) < 1e-3 * largest:
            return values
    return values.astype(np.float32)
