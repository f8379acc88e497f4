"""A series' backtest, one origin at a time, and then its forecast."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from rcwidgets._series import Trajectory
from rcwidgets._validation import Array
from rcwidgets.evaluation import Backtest, backtest
from rcwidgets.forecasting import Forecaster
from rcwidgets.forecasting.bands import Bands
from rcwidgets.io import datasets
from rcwidgets.reservoirs import ESN
from rcwidgets.widgets import Choice, Explorer, Slider, panel, theme
from rcwidgets.widgets.controls import format_number

N_ORIGINS = 20
Study = Callable[[Any], tuple[Backtest, Bands]]

CODE = """\
from rcwidgets import ESN, Forecaster, backtest, datasets

series = {source}
model = Forecaster(ESN(random_state={seed}))
errors = backtest(model, series[{{column!r}}], {horizon}, level=None).errors_of()
print(f"{{{{(errors['model'] < errors['persistence']).sum()}}}} of {horizon} horizons")"""


def experiment(study: Study, origin: int, rival: str, column: Any) -> dict[str, Any]:
    result, bands = study(column)
    values, horizon = result.series.values[:, 0], result.truth.shape[1]
    times = _times(result.series, horizon)
    # Without a season, the seasonal-naive forecast is persistence.
    rival = rival if rival in result.forecasts else "persistence"
    if origin == N_ORIGINS:
        row, other = len(values), np.full(horizon, np.nan)
        forecast, width = np.asarray(bands.forecast), np.asarray(bands.upper - bands.forecast)
    else:
        number = (origin - 1) * (len(result.origins) - 1) // (N_ORIGINS - 2)
        row, other = result.origins[number], result.forecasts[rival][number, :, 0]
        forecast, width = result.forecasts["model"][number, :, 0], result.half_widths[number, :, 0]
    seen, ahead = (
        slice(max(row - 3 * horizon, 0), min(row + horizon, len(values))),
        times[row:][:horizon],
    )
    errors, banded = result.errors_of(), np.isfinite(forecast + width)
    wins = (errors["model"] < errors["persistence"]).sum()
    typical = {name: format_number((errors[name] ** 2).mean() ** 0.5, 2) for name in errors}
    return {
        "truth": {"time": times[seen], "value": values[seen]},
        "ahead": {"time": ahead, "model": forecast, "rival": other},
        "band": {
            "time": ahead[banded],
            "lower": (forecast - width)[banded],
            "upper": (forecast + width)[banded],
        },
        "errors": {"step": errors.index, "model": errors["model"], "rival": errors[rival]},
        "summary": f"{column}: the model's error is {typical['model']}, against {typical[rival]} "
        f"for {rival}. It beats persistence at {wins} of {horizon} horizons, and its 90% band "
        f"held {result.coverage:.0%} of the true values.",
    }


def _times(series: Trajectory, horizon: int) -> Array:
    """Of the series and of its future. Dates become Bokeh's milliseconds."""
    assert series.index is not None
    index = series.index.append(series.future(np.zeros((horizon, 1))).index)
    if isinstance(index, pd.DatetimeIndex):
        return index.tz_localize(None).as_unit("ms").asi8.astype(float)
    if isinstance(index, pd.TimedeltaIndex):
        return np.asarray(index.total_seconds())
    return (
        index.to_numpy(float) if index.dtype.kind in "iuf" else np.arange(len(index), dtype=float)
    )


def plot(sources: dict[str, Any], dated: bool) -> list[Any]:
    kind = "datetime" if dated else "linear"
    series = panel("One forecast", "date" if dated else "time", "value", x_axis_type=kind)
    errors = panel("The error of all forecasts", "steps ahead", "RMS error", height=190)
    errors.y_range.start = 0
    band = {"color": theme.FORECAST, "alpha": 0.18, "legend_label": "90% band"}
    series.varea("time", "lower", "upper", source=sources["band"], **band)
    series.line(
        "time", "value", source=sources["truth"], legend_label="truth", **theme.line(theme.TRUTH)
    )
    for figure, x, table in [(series, "time", "ahead"), (errors, "step", "errors")]:
        line = partial(figure.line, x, source=sources[table])
        line("model", legend_label="model", **theme.line(theme.FORECAST))
        line("rival", legend_label="rival", **theme.line(theme.ALTERNATIVE, "dashed"))
    return [series, errors]


def own_data(series: Any = None, horizon: int | None = None, seed: int = 0) -> Explorer:
    """The backtest and the forecast of each column of ``series``; by default, of two of El Niño's.

    ``horizon`` is by default 24 steps, or a sixth of a short series.

    Examples
    --------
    >>> own_data(datasets.el_nino()["nino12"], horizon=6).settings
    {'origin': 12, 'rival': 'persistence'}
    """
    source = "datasets.el_nino()" if series is None else "...  # your own table"
    table = pd.DataFrame(datasets.el_nino()[["nino12", "nino34"]] if series is None else series)
    table = table.to_timestamp() if isinstance(table.index, pd.PeriodIndex) else table
    horizon = min(24, max(len(table) // 6, 1)) if horizon is None else horizon

    @cache
    def study(column: Any) -> tuple[Backtest, Bands]:
        model, values = Forecaster(ESN(random_state=seed)), table[column]
        values = values.loc[: values.last_valid_index()]
        return backtest(model, values, horizon), model.fit(values).bands(values, horizon)

    compute = partial(experiment, study)
    code = CODE.format(source=source, seed=seed, horizon=horizon)
    controls = [
        Slider("origin", 1, N_ORIGINS, 1, 12, label="Origin (the last is now)", stops=N_ORIGINS),
        Choice("rival", ["persistence", "seasonal naive", "autoregression"]),
    ]
    if table.shape[1] > 1:
        controls.append(Choice("column", list(table)))
    else:
        compute = partial(compute, column=table.columns[0])
        code = code.replace("[{column!r}]", "")
    return Explorer(
        compute,
        partial(plot, dated=isinstance(table.index, pd.DatetimeIndex)),
        controls,
        title="Would it have worked?",
        description=(
            "Above, a forecast from one past origin with its band, over what really followed. "
            "Below, the error of the model and of a simple rival at each number of steps ahead, "
            "over all origins."
        ),
        presets={"The real future": {"origin": N_ORIGINS}},
        code=code,
    )
