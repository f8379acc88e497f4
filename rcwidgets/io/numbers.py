"""Columns of text as numbers."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd


def decimal_mark(columns: Iterable[pd.Series], separator: str) -> str:
    """A comma or a point. Three digits after a comma prove neither, except beside semicolons."""
    doubtful = None
    for column in columns:
        commas = column[column.str.fullmatch(r"[-+−]?[\d.]*,[\d.,]*\d([eE][-+]?\d+)?", na=False)]
        if commas.str.contains(r",.*[.,]").any():
            return "."
        if not commas.str.fullmatch(r"[-+−]?[1-9]\d{0,2},\d{3}").all():
            return ","
        doubtful = commas.iloc[0] if len(commas) else doubtful
    if doubtful is None or separator == ";":
        return "." if doubtful is None else ","
    raise ValueError(
        f"The comma in {doubtful!r} could mark decimals or thousands. "
        'Pass decimal="," or decimal=".".'
    )


def as_floats(column: pd.Series, decimal: str, codes: list[float]) -> pd.Series:
    """Thousands marks are accepted only between groups of three, so that 1.5 never becomes 15."""
    if column.dtype.kind not in "iuf":
        text = column.astype("string").str.strip().str.replace("−", "-")
        mark, thousands = re.escape(decimal), "," if decimal == "." else "."
        whole = rf"(\d+|[1-9]\d{{0,2}}([{thousands} '\u00a0\u202f]\d{{3}})+)"
        valid = text.str.fullmatch(rf"[-+]?({whole}({mark}\d*)?|{mark}\d+)([eE][-+]?\d+)?", na=True)
        if not valid.all():
            raise ValueError(
                f"Column {column.name!r} holds {column[~valid].iloc[0]!r} in data row "
                f"{valid.argmin() + 1}, which is not a number. If it marks a gap, pass it in "
                "missing=[...]. To leave the column out, name the others in columns=[...]."
            )
        text = text.str.replace(f"[{thousands} '\u00a0\u202f]", "", regex=True).str.replace(
            decimal, "."
        )
        column = pd.Series(text.to_numpy(object, na_value=np.nan), column.index, name=column.name)
    values = column.astype(np.float64)
    return values.mask(values.isin(codes))
