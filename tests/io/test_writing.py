import csv

import numpy as np
import pandas as pd
import pytest

from rcwidgets import read_series, write_series
from rcwidgets.forecasting.bands import Bands


def test_a_dated_table_reads_back(tmp_path):
    index = pd.date_range("2020-01-01", periods=3, name="time", unit="us")
    table = pd.DataFrame({"Δ, °C": [-1.5, np.nan, 2.25], "b": [1.0, 2.0, 3.0]}, index)
    write_series(table, tmp_path / "t.csv")
    pd.testing.assert_frame_equal(read_series(tmp_path / "t.csv"), table, check_column_type=False)


@pytest.mark.parametrize("text", ["=1+1", "+1", "-A1", "@SUM(A1)", "\t=1", " =1", "a;=1", "\r=1"])
@pytest.mark.parametrize("separator", ",;")
def test_no_text_becomes_a_formula(tmp_path, text, separator):
    table = pd.DataFrame({text: [-1.0], "note": [text]}, pd.Index([text], name=text))
    write_series(table, tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
    assert {cell for cell in cells if cell.strip().startswith(tuple("=+-@"))} <= {"-1.0"}


def test_bands_become_columns(tmp_path):
    write_series(Bands(*(pd.Series([k, k], name="x") for k in (2, 1, 3))), tmp_path / "t.csv")
    written = pd.read_csv(tmp_path / "t.csv", index_col=0)
    assert written.iloc[0].to_dict() == {"x forecast": 2, "x lower": 1, "x upper": 3}
