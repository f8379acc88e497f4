"""Columns of text as numbers."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

_SPACERS = " '’\u00a0\u202f"


def decimal_mark(columns: Iterable[pd.Series], separator: str) -> str:
    """A comma or a point. Three digits after a comma prove neither, except beside semicolons."""
    doubtful, pointed = None, False
    for column in columns:
        marked = column[column.str.fullmatch(rf"[-+−]?[\d.,{_SPACERS}]*\d([eE].?\d+)?", na=False)]
        commas = marked[marked.str.contains(",")]
        if commas.str.contains(r",.*[.,]").any():
            return "."
        if not commas.str.fullmatch(r"[-+−]?[1-9]\d{0,2},\d{3}").all():
            return ","
        doubtful = commas.iloc[0] if len(commas) else doubtful
        pointed |= marked.str.fullmatch(r"[-+−]?(0\.\d+|\d+\.(\d\d?|\d{4,}))").any()
    if doubtful is None or (separator == ";" and not pointed):
        return "." if doubtful is None else ","
    raise ValueError(_either("comma", doubtful))


def check_points(columns: Iterable[pd.Series]) -> None:
    """Files with semicolons mostly come from countries where 1.020 is a thousand and twenty."""
    cells = pd.concat(columns).str.strip()
    points = cells[cells.str.fullmatch(r"[-+−]?[\d,]*\.\d+", na=False)]
    if len(points) and points.str.fullmatch(r"[-+−]?[1-9]\d{0,2}\.\d{3}").all():
        raise ValueError(_either("point", points.iloc[0]))


def _either(mark: str, cell: str) -> str:
    return (
        f'The {mark} in {cell!r} could mark decimals or thousands. Pass decimal="," or decimal=".".'
    )


def as_floats(column: pd.Series, decimal: str, codes: list[float]) -> pd.Series:
    """Thousands marks are accepted only between groups of three, so that 1.5 never becomes 15."""
    if column.dtype.kind not in "iuf":
        text = column.astype("string").str.strip().str.replace("−", "-")
        mark, thousands = re.escape(decimal), "," if decimal == "." else "."
        whole = rf"(\d+|[1-9]\d{{0,2}}([{thousands}{_SPACERS}]\d{{3}})+)"
        valid = text.str.fullmatch(rf"[-+]?({whole}({mark}\d*)?|{mark}\d+)([eE][-+]?\d+)?", na=True)
        if not valid.all():
            cell = column[~valid].iloc[0]
            advice = "If it marks a gap, pass it in missing=[...]."
            if re.fullmatch(r"[-+]?[\d.,]*\d", str(cell)):
                advice = f"The decimal mark is taken as {decimal!r}; decimal= changes that."
            elif re.search(r"\d ?[%€£$°]|[€£$] ?\d", str(cell)):
                advice = "Remove the unit from the cells."
            raise ValueError(
                f"Column {column.name!r} holds {cell!r} in data row {valid.argmin() + 1}, which is "
                f"not a number. {advice} To leave the column out, name the others in columns=[...]."
            )
        text = text.str.replace(f"[{thousands}{_SPACERS}]", "", regex=True).str.replace(
            decimal, "."
        )
        column = pd.Series(text.to_numpy(object, na_value=np.nan), column.index, name=column.name)
    values = column.astype(np.float64)
    return values.mask(values.isin(codes))
