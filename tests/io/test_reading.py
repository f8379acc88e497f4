import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rcwidgets import Forecaster, datasets, read_series
from rcwidgets.io import reading

DAYS = pd.date_range("2001-01-25", periods=40, name="date", unit="us")
CLEAN = pd.DataFrame(
    {"level": (1200 * np.sin(np.arange(40))).round(2), "flow": np.arange(40.0) ** 2 % 7}, DAYS
)
CSV = CLEAN.to_csv()
HEADER, *ROWS = CSV.splitlines()


@pytest.fixture
def read(tmp_path):
    def from_text(text, **options):
        (tmp_path / "file.csv").write_bytes(text.encode())
        return read_series(tmp_path / "file.csv", **options)

    return from_text


def lines(*parts):
    return "\n".join(parts)


def assert_same(table, expected=CLEAN):
    pd.testing.assert_frame_equal(table, expected, check_exact=True, check_freq=False)


FORMS = {
    "clean": CSV,
    "tabs": CLEAN.to_csv(sep="\t"),
    "aligned": CLEAN.reset_index().to_string(index=False),
    "semicolons and decimal commas": CLEAN.to_csv(sep=";", decimal=","),
    "tabs and decimal commas": CLEAN.to_csv(sep="\t", decimal=","),
    "spaces and decimal commas": CLEAN.to_csv(sep=" ", decimal=","),
    "quoted decimal commas": CLEAN.to_csv(decimal=","),
    "thousands": CLEAN.map("{:,.2f}".format).to_csv(),
    "German thousands": CLEAN.map(lambda v: f"{v:_.2f}".replace(".", ",").replace("_", ".")).to_csv(
        sep=";"
    ),
    "all quoted": CLEAN.to_csv(quoting=1),
    "padded": CSV.replace(",", " , "),
    "mark and Windows ends": "\ufeff" + CSV.replace("\n", "\r\n"),
    "old Mac ends": CSV.replace("\n", "\r"),
    "title": lines("River gauge 7, 2001", "", CSV),
    "title from a spreadsheet": lines("River gauge,,", ",,", CSV, ",,", "Source: the agency,,"),
    "comments": lines("# station 12", "# 2001, daily, raw", CSV),
    "units": lines(HEADER, ",(cm),(l/s)", *ROWS),
    "footer": lines(CSV, "Total,12.5,3", "1) Provisional after 2001", "-----"),
    "blank rows": lines(HEADER, "", *ROWS[:9], "", ",,", *ROWS[9:], "", ""),
    "newest first": lines(HEADER, *ROWS[::-1]),
    "trailing separators": CSV.replace("\n", ",\n"),
    "time last": CLEAN.reset_index()[["level", "flow", "date"]].to_csv(index=False),
    "separator line": lines("sep=;", CLEAN.to_csv(sep=";")),
    "row numbers from pandas": CLEAN.reset_index().to_csv(),
    "row labels from R": lines(
        '"date" "level" "flow"', *(f'"{k}" {r.replace(",", " ")}' for k, r in enumerate(ROWS, 1))
    ),
    "bare units": lines(HEADER, "UTC,cm,l/s", *ROWS),
    "separator after the header only": lines(HEADER + ",", *ROWS),
    "separator after the rows only": lines(HEADER, *(row + "," for row in ROWS)),
    "restarted logger": lines(HEADER, "# on", *ROWS[:9], "# reset", HEADER, *ROWS[9:]),
    "lone year and date": lines("2001", CSV, "2020-03-04"),
    "the date over again": CLEAN.assign(year=DAYS.year, month=DAYS.month).to_csv(),
    "day of the year": CLEAN.set_index([DAYS.year, DAYS.day_of_year])
    .rename_axis(["year", "doy"])
    .to_csv(),
    "French thousands": CLEAN.map(
        lambda v: f"{v:_.2f}".replace(".", ",").replace("_", "\u202f")
    ).to_csv(sep=";"),
    "three columns": CLEAN.set_axis(
        pd.MultiIndex.from_arrays([DAYS.year, DAYS.month, DAYS.day], names=["Year", "Month", "Day"])
    ).to_csv(),
}
SPELLINGS = [
    *("%Y%m%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%y", "%m/%d/%y"),
    *("%d%b%Y", "%A, %B %d, %Y", "%Y%m%d %H:%M", "%m/%d/%Y %I:%M%p", "%Y%m%d%H%M%S"),
    *(
        "%d %b %Y",
        "%d-%b-%y",
        "%B %d, %Y",
        "%Y-%m-%dT%H:%M:%S",
        "%m/%d/%Y %I:%M %p",
        "%d.%m.%Y %H:%M",
    ),
]


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_reads_like_the_clean_one(read, form):
    assert_same(read(FORMS[form]))


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings_of_dates(read, spelling, separator):
    assert_same(read(CLEAN.to_csv(sep=separator, date_format=spelling)))


@pytest.mark.parametrize(
    "spelling", ["%Y-%m", "%Y%m", "%b %Y", "%b-%y", "%m/%Y", "%YM%m", "%Y,%m", "%Y,%b"]
)
def test_spellings_of_months(read, spelling):
    months = pd.date_range("1967-01-01", periods=40, freq="MS", name="date", unit="us")
    rows = (
        f"{month:{spelling}},{value}" for month, value in zip(months, CLEAN["level"], strict=True)
    )
    table = read(lines("year,month,level" if "," in spelling else "date,level", *rows))
    assert_same(table, CLEAN[["level"]].set_axis(months))


def test_hours_in_a_column_of_their_own_and_across_summer_time(read):
    hours = pd.date_range("2021-03-27 20:00", periods=40, freq="h", name="date", unit="us")
    rows = [
        f"{hour:%Y-%m-%d %H:%M} {value}" for hour, value in zip(hours, CLEAN["flow"], strict=True)
    ]
    assert_same(read(lines("date time flow", *rows)), CLEAN[["flow"]].set_axis(hours))
    zoned = CLEAN.set_axis(hours.tz_localize("UTC"))
    assert_same(read(zoned.tz_convert("Europe/Berlin").to_csv()), zoned)


@pytest.mark.parametrize(
    ("names", "spelling"),
    [
        ("date,hour,", "%Y-%m-%d,%H,"),
        ("time,date,", "%H:%M,%d.%m.%Y,"),
        ("date,time,", "%Y%m%d,%H:%M,"),
        ("date,time,", "%Y-%m-%d 00:00:00,%I:%M %p,"),
        ("year,month,day,time,", "%Y,%m,%d,%H:%M,"),
        ("year,month,day,hour,", "%Y,%m,%d,%H%M,"),
        ("yr mo dy hr mn ", "%Y %m %d %H %M "),
        ("date ", "%Y-%m-%d %H:%M "),
        ("date time half ", "%m/%d/%Y %I:%M %p "),
    ],
)
def test_a_time_spread_over_columns(read, names, spelling):
    hours = pd.date_range("2021-03-27 20:00", periods=40, freq="h", name="date", unit="us")
    rows = (f"{hour:{spelling}}{value}" for hour, value in zip(hours, CLEAN["flow"], strict=True))
    assert_same(read(lines(names + "flow", *rows)), CLEAN[["flow"]].set_axis(hours))


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("date,y\nQ3 2001,1\nQ4 2001,5\nQ1 2002,2", pd.Timestamp("2002-01-01")),
        ("year,quarter,y\n2001,2,1\n2001,3,5\n2001,4,2", pd.Timestamp("2001-10-01")),
        ("week,y\n2001-W01,1\n2001-W02,5\n2001-W03,2", pd.Timestamp("2001-01-15")),
        ("Monat;Jahr;y\n11;2001;1\n12;2001;5\n1;2002;2", pd.Timestamp("2002-01-01")),
        ("y,DATUM_X\n1,20010130\n5,20010131\n2,20010201", pd.Timestamp("2001-02-01")),
        (
            "date,y\n2001-01-13 22:00,1\n2001-01-13 23:00,5\n2001-01-13 24:00,2",
            pd.Timestamp("2001-01-14"),
        ),
        ("time,y\n23:00,1\n00:00,5\n01:00,2", pd.Timedelta(hours=25)),
        (",t,y\n0,0.0,1\n1,0.5,5\n2,1.0,2", 1.0),
        ("y,elapsed_time\n1,10\n5,20\n2,30", 30),
        (f"time,y\n{10**18},1\n{10**18 + 1},5\n{10**18 + 2},2", 10**18 + 2),
    ],
)
def test_other_forms_of_time(read, text, last):
    table = read(text)
    assert (table.to_dict("list"), table.index[-1]) == ({"y": [1, 5, 2]}, last)


@pytest.mark.parametrize(
    ("text", "channels"),
    [
        ("year,mm\n2000,3\n2001,1\n2002,7", ["mm"]),
        ("year,month,day,HR\n2000,1,1,65\n2000,1,2,70\n2000,1,3,61", ["HR"]),
        ("Date,unknown\nt,V\n0,1\n1,5\n2,2", ["V"]),
        ("# two words\n# and some more\n2000 1\n2001 5\n2002 2", [1]),
        ("2000 2002 means of flow\nyear y z\n2000 1 2\n2001 5 3\n* 2001 revised", ["y", "z"]),
        ("y,T (C)\n1,20\n5,19\n2,18", ["y", "T (C)"]),
        ("Year  Sea level\n2000  1\n2001  5\n2002  2", ["Sea level"]),
        ('year,"level\n(cm)"\n2000,1\n2001,5\n2002,2', ["level (cm)"]),
    ],
)
def test_channels_keep_their_place_and_names(read, text, channels):
    assert list(read(text)) == channels


@pytest.mark.parametrize("gap", ["NA", "#N/A", "-", "ERR"])
def test_gaps_in_the_first_and_last_rows_are_kept(read, gap):
    table = read(f"a,b\n{gap},{gap}\n1,2\n5,3\n2,7\n{gap},4", missing=gap)
    np.testing.assert_array_equal(table["a"], [np.nan, 1, 5, 2, np.nan])


def test_codes_match_by_value_and_spare_the_time(read):
    table = read("t;y\n0;1,5\n1;-99,90\n2;0", missing=["-99,9", 0])
    pd.testing.assert_series_equal(
        table["y"], pd.Series([1.5, np.nan, np.nan], pd.Index([0, 1, 2], name="t"), name="y")
    )


def test_a_total_labelled_in_a_column_of_text(read):
    assert read("site,y\nA,1\nB,5\nC,2\nTotal,8", columns="y")["y"].tolist() == [1, 5, 2]
    assert len(read("sex,y\nTotal,1\nTotal,5\nTotal,2", columns="y")) == 3


def test_rare_decimal_commas_in_a_long_file(read):
    table = read("a;b\n" + "3;1\n" * 300_001 + "2,5;1.020\n3;1\n")
    assert table.iloc[-2].tolist() == [2.5, 1020]


@pytest.mark.parametrize(
    "months", ["1,2,3,4,5,6,7,8,9,10,11,12", "Jan,Feb,Mär,Apr,Mai,Jun,Jul,Aug,Sep,Okt,Nov,Dez"]
)
def test_other_year_by_month_tables(read, months):
    table = read(lines(f"station,year,{months}", *(f"7,{y}" + ",1.5" * 12 for y in (2000, 2001))))
    assert (table.shape, table.index[-1]) == ((24, 1), pd.Timestamp("2001-12-01"))


def test_true_numbers_in_a_workbook_are_never_thousands(tmp_path):
    pd.DataFrame({"y": [1.234, "2,5", 3]}).to_excel(tmp_path / "book.xlsx", index=False)
    with pytest.raises(ValueError, match="decimal="):
        read_series(tmp_path / "book.xlsx")
    assert read_series(tmp_path / "book.xlsx", decimal=",")["y"].tolist() == [1.234, 2.5, 3]


def test_no_header_loses_no_row(read):
    assert_same(read(lines(*ROWS)), CLEAN.set_axis([1, 2], axis=1).rename_axis(None))
    np.testing.assert_array_equal(read("3.5\n1\n2\n"), [[3.5], [1], [2]])
    np.testing.assert_array_equal(read("NaN\n1\n2\nNaN\n"), [[np.nan], [1], [2], [np.nan]])
    months = read(lines(*(f"{2000 + k // 12} {k % 12 + 1} {k % 5}" for k in range(30))))
    assert (months.index[-1], months.shape) == (pd.Timestamp("2002-06-01"), (30, 1))


@given(st.integers(3, 30), st.integers(1, 4), st.sampled_from([",", ";", "\t", " "]), st.booleans())
def test_any_array_comes_back_exactly(tmp_path_factory, n_rows, width, separator, header):
    values = np.random.default_rng(n_rows).normal(size=(n_rows, width)) * 10.0 ** (n_rows - 15)
    path = tmp_path_factory.mktemp("arrays") / "values.txt"
    names = separator.join("abcd"[:width]) * header
    np.savetxt(path, values, delimiter=separator, header=names)
    np.testing.assert_array_equal(read_series(path), values)


@pytest.mark.parametrize("name", ["time", "t", "Time (s)", "x", ""])
def test_a_numeric_time_becomes_the_index(read, name):
    table = read(CLEAN.set_axis(pd.Index(np.arange(40) / 4, name=name)).to_csv())
    assert (list(table), table.index[-1]) == (["level", "flow"], 9.75)


def test_a_temperature_called_t_stays_a_channel(read):
    assert list(read(CLEAN.rename(columns={"level": "T"}).to_csv(index=False))) == ["T", "flow"]
    assert list(read("n,y\n1,5\n2,3\n3,4", time=False)) == ["n", "y"]


def test_one_column_with_decimal_commas(read):
    assert read("Pegel\n1,5\n2\n-0,25")["Pegel"].tolist() == [1.5, 2, -0.25]
    assert read("1,5\n2,25", decimal=",")[0].tolist() == [1.5, 2.25]


def test_repeated_names_and_year_and_month(read):
    table = read(
        " YR MON  A  ANOM  B  ANOM\n1950 11 1.5 -1 2.5 -2\n1950 12 2 -3 3 -4\n1951 1 2 0 3 0"
    )
    assert list(table) == ["A", "ANOM", "B", "ANOM.1"]
    assert table.loc["1950-12-01", "ANOM.1"] == -4


def test_a_year_by_month_table_with_an_unfinished_year(read):
    months = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
    years = [f"{1749 + k} " + " ".join(f"{12 * k + m}.0" for m in range(12)) for k in range(3)]
    note = "No observations were available during February 1824.  The value shown was"
    table = read(
        lines(
            "MONTHLY MEAN",
            "=====",
            f"Year {months}",
            "-----",
            *years,
            "",
            "1752 36.0 37.0",
            "-----",
            note,
        )
    )
    assert table["value"].tolist() == list(range(38))
    assert table.index[-1] == pd.Timestamp("1752-02-01")
    assert note in table.attrs["skipped"]


def test_workbooks_and_arrays(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        CLEAN.to_excel(book, sheet_name="gauge", startrow=2, startcol=1)
        book.sheets["gauge"]["A1"] = "River gauge"
        CLEAN[:5].to_excel(book, sheet_name="extract")
    assert_same(read_series(tmp_path / "book.xlsx", sheet="gauge"))
    with pytest.raises(ValueError, match=r"\['gauge', 'extract'\].*sheet="):
        read_series(tmp_path / "book.xlsx")
    np.save(tmp_path / "values.npy", CLEAN.to_numpy())
    np.testing.assert_array_equal(read_series(tmp_path / "values.npy"), CLEAN)


@pytest.mark.parametrize(
    ("text", "message", "argument", "expected"),
    [
        (
            "date,y\n01/02/2001,1\n01/03/2001,2\n01/04/2001,3",
            "day or the month first.*dayfirst",
            {"dayfirst": True},
            [1, 2, 3],
        ),
        (
            "year,y\n2000,1\n2001,2\n2001,4",
            "2001 appears more than once.*duplicates",
            {"duplicates": "mean"},
            [1, 3],
        ),
        (
            "date,y\n2001-01-01,1\n2001-01-02,2\n2001-01-04,4",
            "not evenly.*frequency",
            {"frequency": "D"},
            [1, 2, np.nan, 4],
        ),
        (
            "time,y\n0,1\n0.5,2\n1.5,4",
            "not evenly.*frequency",
            {"frequency": 0.5},
            [1, 2, np.nan, 4],
        ),
        (
            "year,y\n2000,1\n2001,?\n2002,-99.0",
            r"'\?' in data row 2.*missing",
            {"missing": ["?", -99]},
            [1, np.nan, np.nan],
        ),
        (
            "year,site,y\n2000,New York,1\n2001,New York,2",
            "'site' holds 'New York'.*columns",
            {"columns": "y"},
            [1, 2],
        ),
        (
            'year,y\n2000,"1,234"\n2001,"2,000"',
            "decimals or thousands.*decimal",
            {"decimal": "."},
            [1234, 2000],
        ),
        ("year;y\n2000;998\n2001;1.020", "or thousands.*decimal", {"decimal": ","}, [998, 1020]),
        ("date,y\n21-01-13,1\n21-01-14,2", "year first.*dayfirst", {"dayfirst": True}, [1, 2]),
        ("2000 1\n2001 2\n2002 3\n2004 4", "frequency=1", {"frequency": 1}, [1, 2, 3, np.nan, 4]),
        (
            "7,5\n2,25\n4,1",
            "two columns, or one.*separator",
            {"separator": ",", "columns": 1},
            [5, 25, 1],
        ),
    ],
)
def test_an_ambiguity_names_the_argument_that_settles_it(read, text, message, argument, expected):
    with pytest.raises(ValueError, match=message):
        read(text)
    np.testing.assert_array_equal(read(text, **argument).to_numpy().ravel(), expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no numbers"),
        (HEADER, "no numbers"),
        (lines(HEADER, *ROWS, "2001-03-6x,1,2"), "'2001-03-6x' in data row 41"),
        (lines(HEADER, "2001-01-24,1.2x,2", *ROWS), "'1.2x' in data row 1"),
        (lines(HEADER, *ROWS[:5], ROWS[5] + ",9", *ROWS[6:]), "this row has more"),
        ("a b c\n1.5 2 3\n4 5\n1 7 8\n2 2 2", "this row has fewer: '4 5'"),
        ("year;y\n2000;1,5\n2001;2.5", "'2.5' in data row 2"),
        ("y\n1.5\n2.5\n3.5x", "'3.5x'"),
        ("a,b\n<0.1,3\n1,2\n5,3\n2,2", "'<0.1' in data row 1"),
        ("year,y\n2000,1\n2001,5\n2002 (p),2", r"'2002 \(p\)'.*as a time"),
        (lines(HEADER, *ROWS, "2001-03-06,1,2,estimated"), "this row has more"),
        ('year,y,note\n2000,1,"a\n2001,5,"b\n2002,2,c', "quotation mark"),
        ("year,y\n2000,1%\n2001,5%", "Remove the unit"),
        (
            "Year,Oct,Nov,Dec,Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep\n2000" + ",1" * 12,
            "calendar years",
        ),
        (CLEAN[DAYS.day_of_week < 5].drop(DAYS[6]).to_csv(), '01-30 .*02-01 .*frequency="B"'),
        ("t,y\n0,1\n1,2\n,3\n3,4", "nothing in data row 3"),
        ("date,y\n13/01/2001 10:00,1\n13/01/2001 71:00,2", "71:00' in data row 2"),
        ("YY MM y\n98 1 1\n98 2 5", "no century"),
        ("year,ok\n2000,True\n2001,False", "not a number"),
    ],
)
def test_a_damaged_file_is_reported_and_not_trimmed(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_other_encodings_and_large_files_are_refused_by_name(tmp_path, monkeypatch):
    path = tmp_path / "file.csv"
    path.write_bytes(CSV.replace("level", "°C").encode("cp1252"))
    with pytest.raises(ValueError, match="encoding="):
        read_series(path)
    assert list(read_series(path, encoding="cp1252")) == ["°C", "flow"]
    monkeypatch.setattr(reading, "MAX_BYTES", 100)
    with pytest.raises(ValueError, match="the limit is"):
        read_series(path)


def test_the_bundled_series_are_whole_and_give_dated_forecasts():
    sea, spots = datasets.el_nino(), datasets.sunspots()
    assert (sea.iloc[0, 0], spots.loc["1749-11-01", "sunspots"], spots.iloc[-1, 0]) == (
        23.11,
        158.6,
        2.6,
    )
    assert Forecaster().fit(sea).forecast(sea, 1).index[0] == pd.Timestamp("2011-01-01")
