"""The studies that benchmarks/barkley_studies.py ran, which take too long for a slider."""

from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rcwidgets.widgets import Choice, Explorer, panel, theme

KINDS = {
    "fitted": ("fitted knowledge", theme.MUTED),
    "none": ("reservoir alone", theme.RESERVOIR),
    "input": ("input hybrid", theme.ALTERNATIVE),
    "full": ("full hybrid", theme.ALTERNATIVE),
    "output": ("output hybrid", theme.FORECAST),
}
SIZES, ERRORS = [50, 100, 300, 500], [0.1, 1.0, 10.0, 100.0]


@cache
def results() -> pd.DataFrame:
    """A row for each forecast of each study, on a 48 by 48 medium with a shared readout."""
    return pd.read_csv(Path(__file__).with_name("barkley_studies.csv"))


def _quartiles(mode: str, n_units: int, error: float) -> Any:
    rows = results().query("study == 'ranking' and mode == @mode")
    rows = rows if mode == "fitted" else rows[rows["n_units"] == n_units]
    rows = rows if mode == "none" else rows[rows["error"] == error]
    return rows["valid_steps"].quantile([0.25, 0.5, 0.75]).to_numpy()


def _table(x: list[Any], quartiles: list[Any]) -> dict[str, Any]:
    return dict(zip(["x", "low", "median", "high"], [x, *np.transpose(quartiles)], strict=True))


def experiment(n_units: int) -> dict[str, Any]:
    tables: dict[str, Any] = {"here": {"n_units": [n_units]}}
    for mode in KINDS:
        tables[f"size {mode}"] = _table(SIZES, [_quartiles(mode, n, 0.1) for n in SIZES])
        tables[f"error {mode}"] = _table(ERRORS, [_quartiles(mode, n_units, e) for e in ERRORS])
    medians = (
        f"{name} {_quartiles(mode, n_units, 0.1)[1]:,.0f}" for mode, (name, _) in KINDS.items()
    )
    return tables | {"summary": f"Median valid steps at e = 0.1: {', '.join(medians)}."}


def plot(sources: dict[str, Any]) -> list[Any]:
    make = partial(panel, y_label="valid steps", y_range=(0, 8200), height=220)
    by_size = make("By size, at e = 0.1", "units a site", x_range=(30, 520))
    by_size.vspan("n_units", source=sources["here"], color=theme.MUTED, line_dash="dashed")
    by_error = make(
        "By model error, at the chosen size",
        "model error e",
        x_range=(0.08, 125),
        x_axis_type="log",
    )
    for figure, study in (by_size, "size"), (by_error, "error"):
        for mode, (name, colour) in KINDS.items():
            source = sources[f"{study} {mode}"]
            figure.varea("x", "low", "high", source=source, color=colour, alpha=0.12)
            key = {"legend_label": name} if figure is by_size else {}
            style = theme.line(colour, "dashed" if mode == "input" else "solid")
            figure.line("x", "median", source=source, **key, **style)
            figure.scatter("x", "median", source=source, color=colour, size=6)
    return [by_size, by_error]


def studies() -> Explorer:
    """Valid time against reservoir size and model error: medians, with the quartiles shaded.

    A figure of chapter 11.

    Examples
    --------
    >>> studies().settings
    {'n_units': 100}
    """
    return Explorer(
        experiment,
        plot,
        [Choice("n_units", SIZES[1:], label="Units a site, in the lower panel")],
        title="Which hybrid? (shared readout, 48 by 48)",
        description=(
            "Output and full hybrids last thousands of steps even with few units, while the input "
            "hybrid and the reservoir alone need many more. As the model error rises, "
            "every hybrid falls back towards the reservoir alone."
        ),
    )
