import numpy as np
import pandas as pd
import pytest

from rcwidgets import ESN, Forecaster

N = 203
INDEXES = {
    "business days": pd.bdate_range("2020-01-01", periods=N),
    "month ends": pd.date_range("2000-01-31", periods=N, freq="ME", name="month"),
    "mid-months": pd.date_range("2000-01-01", periods=N, freq="MS") + pd.Timedelta(days=14),
    "hours over a clock change": pd.date_range("2021-03-25", periods=N, freq="h", tz="Europe/Rome"),
    "days over a clock change": pd.date_range("2021-01-01", periods=N, tz="Europe/Rome"),
    "quarters": pd.period_range("1970Q1", periods=N, freq="Q"),
    "durations": pd.timedelta_range(0, periods=N, freq="250ms"),
    "years": pd.Index(np.arange(1500, 1500 + 2 * N, 2)),
    "seconds": pd.Index(0.25 * np.arange(N)),
    "row numbers": pd.RangeIndex(40, 40 + N),
}


@pytest.fixture
def model():
    return Forecaster(ESN(30), ridge=1e-6)


@pytest.mark.parametrize("name", INDEXES)
def test_the_index_is_continued(model, wave, name):
    index = INDEXES[name]
    series = pd.Series(wave[:200], pd.Index(list(index[:200]), name=index.name))  # no freq
    model.fit(series)
    assert list(model.forecast(series, 3).index) == list(index[200:])
    assert list(model.predict(series).index) == list(index[1:201])
    assert model.forecast(series, 3).index.name == index.name


@pytest.mark.parametrize("name", ["business days", "month ends", "durations", "seconds"])
def test_a_history_sampled_at_another_rate_is_refused(model, wave, name):
    series = pd.Series(wave[:N], INDEXES[name])
    with pytest.raises(ValueError, match="time step"):
        model.fit(series).forecast(series.iloc[::5], 3)


def test_columns_are_matched_by_name(model, lorenz):
    table = pd.DataFrame(lorenz[:500], columns=["x", "y", "z"])
    expected = model.fit(table).forecast(table, 5)
    shuffled = ["z", "x", "y"]
    pd.testing.assert_frame_equal(model.forecast(table[shuffled], 5), expected[shuffled])
    np.testing.assert_array_equal(model.forecast(lorenz[:500], 5), expected)
    with pytest.raises(ValueError, match="columns"):
        model.forecast(table.rename(columns={"x": "w"}), 5)


def test_labels_that_are_not_times_continue_as_row_numbers(model, wave):
    series = pd.Series(wave[:200], [f"row {k}" for k in range(200)])
    assert list(model.fit(series).forecast(series, 2).index) == [200, 201]


DATES = pd.date_range("2020-01-01", periods=100)
RAMP = pd.Series(np.arange(100.0), DATES)


@pytest.mark.parametrize(
    ("series", "message"),
    [
        (RAMP.drop(DATES[50]), "not evenly spaced"),
        (RAMP[::-1], "must increase"),
        (RAMP.set_axis(DATES.astype(str))[::-1], "must increase"),
        (RAMP.set_axis(DATES.date)[::-1], "must increase"),
        (np.ones((50, 3)).tolist(), "rows or trajectories"),
        (RAMP.reset_index(drop=True)[::-1], "must increase"),
        (pd.concat([RAMP, RAMP]), "must increase"),
        ([RAMP, RAMP.where(RAMP != 7, np.inf)], r"series\[1\].*row 7"),
        (RAMP.rename_axis("day").reset_index(), "Column 'day'"),
        (["1", "2"], "real numbers"),
        (np.ones(9) * 1j, "real numbers"),
        ([], "at least one sample"),
        (np.ones((4, 50, 3)), "as a list"),
        ([np.ones((50, 3)), np.ones((50, 2))], r"series\[1\] has 2 channel"),
        ([1.0, 2.0, 3.0], "Give more data"),
    ],
)
def test_a_bad_series_is_refused_with_its_cause(series, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Forecaster().fit(series)


@pytest.mark.parametrize(
    "series", [RAMP.astype("Int64").where(RAMP != 7), np.ma.masked_equal(RAMP.to_numpy(), 7)]
)
def test_every_kind_of_missing_value_is_a_gap(series):
    plain = RAMP.where(RAMP != 7)
    expected = Forecaster().fit(plain).forecast(plain, 3)
    np.testing.assert_array_equal(Forecaster().fit(series).forecast(series, 3), expected)
