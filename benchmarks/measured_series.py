"""The defaults on measured series, against simple rivals; and the cost of a million-row file."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from rcwidgets import Forecaster, backtest, datasets

READ_AND_FIT = """
import sys, time
began = time.perf_counter()
from rcwidgets import Forecaster, read_series
table = read_series(sys.argv[1])
read = time.perf_counter()
Forecaster().fit(table)
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
print(f"{read - began:.1f} s to import and read, {time.perf_counter() - read:.1f} s to fit, "
      f"{int(peak) / 1e6:.2f} GB at most")"""


def trend_and_season(n_rows, seed, period=12):
    rng, t = np.random.default_rng([seed, 100]), np.arange(n_rows)
    values = 0.03 * t + np.sin(2 * np.pi * t / period) + rng.normal(0, 0.3, n_rows)
    values[rng.random(n_rows) < 0.02] = np.nan
    for start in rng.integers(n_rows, size=3):
        values[start : start + 8] = np.nan
    return values


def accuracy():
    nino = datasets.el_nino()
    cases = {
        "El Niño, all 8 columns": [nino],
        "El Niño, `nino12`": [nino["nino12"]],
        "El Niño, `nino34`": [nino["nino34"]],
        "Sunspots": [datasets.sunspots()],
        "Trend, season and gaps: 360 rows": [trend_and_season(360, seed) for seed in range(10)],
        "The same: 72 rows": [trend_and_season(72, seed) for seed in range(10)],
        "Growth, with a growing season: 240 rows": [
            np.exp(0.2 * trend_and_season(240, seed)) for seed in range(10, 20)
        ],
        "Random walk: 500 rows": list(np.random.default_rng(99).normal(size=(10, 500)).cumsum(1)),
    }
    print("| Series | Persistence | Seasonal naive | Autoregression | 90% bands cover |")
    print("|---|---|---|---|---|")
    for name, group in cases.items():
        results = [backtest(Forecaster(), series) for series in group]
        ratios = pd.DataFrame([result.scores["model"] / result.scores for result in results])
        ratios["coverage"] = [result.coverage for result in results]
        cells = []
        for column in ["persistence", "seasonal naive", "autoregression", "coverage"]:
            values = ratios[column].dropna() if column in ratios else []
            form = "{:.0%}" if column == "coverage" else "{:.2f}"
            cell = form.format(np.median(values)) if len(values) == len(group) else "no season"
            if len(values) == len(group) > 1:
                cell += f" ({form.format(min(values))}-{form.format(max(values))})"
            cells.append(cell)
        print("|", " | ".join([name, *cells]), "|", flush=True)


def million_rows():
    index = pd.date_range("2000-01-01", periods=10**6, freq="min", name="time")
    columns = {name: trend_and_season(10**6, seed, 60) for seed, name in enumerate("abc")}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "million.csv")
        pd.DataFrame(columns, index).round(3).to_csv(path)
        subprocess.run([sys.executable, "-c", READ_AND_FIT, path], check=True)


if __name__ == "__main__":
    accuracy()
    million_rows()
