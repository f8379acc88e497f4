"""What a backtest found, as tables and as a plot."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rcwidgets._scaling import ChannelStatistics
from rcwidgets._series import Trajectory
from rcwidgets._validation import Array, check_choice
from rcwidgets.forecasting.gaps import complete_rows

# Those of the book: the model's own colour, and then the rivals'.
STYLES = {
    "model": ("#d55e00", "solid"),
    "persistence": ("#7d848c", "dashed"),
    "seasonal naive": ("#009e73", "dotted"),
    "autoregression": ("#c86aa0", "dashdot"),
}


@dataclass(frozen=True, repr=False, eq=False)
class Backtest:
    r"""The result of `backtest`.

    Errors are root mean squares over the :math:`J` origins :math:`t_j`. At :math:`h` steps ahead,

    .. math:: E(h)^2 = \frac{1}{J} \sum_j \left( \hat u_{t_j+h-1} - u_{t_j+h-1} \right)^2.

    Gaps are left out. A method that diverged has an infinite error from that step on.

    Attributes
    ----------
    origins
        The row at which each forecast begins, ``(origins,)``.
    truth, forecasts
        ``(origins, horizon, channels)``: what followed, and a dict of each method's estimates.
    half_widths, level
        Of the model's bands, in the same shape; NaN where there is none.
    season
        The period of the seasonal-naive forecast.

    Examples
    --------
    >>> from rcwidgets import NGRC, Forecaster, backtest
    >>> ramp = np.arange(100.0)
    >>> result = backtest(Forecaster(NGRC(degree=1)), ramp, horizon=3)
    >>> result.errors_of()["persistence"].round(6).tolist()
    [1.0, 2.0, 3.0]
    """

    series: Trajectory
    origins: np.ndarray
    truth: Array
    forecasts: dict[str, Array]
    half_widths: Array
    level: float | None
    season: int | None

    @property
    def channels(self) -> list[Any]:
        """The channels' names, or their positions if they have none."""
        labels = self.series.layout.labels
        return list(range(self.truth.shape[2]) if labels is None else labels)

    @property
    def errors(self) -> pd.DataFrame:
        """``(horizon, methods)``, over all channels, each in units of its standard deviation."""
        return self._errors(slice(None), self._spreads)

    def errors_of(self, channel: Any = None) -> pd.DataFrame:
        """``(horizon, methods)``, for one channel in its own units. By default the first."""
        channel = self.channels[0] if channel is None else channel
        check_choice("channel", channel, self.channels)
        position = self.channels.index(channel)
        spread = self._spreads[position]
        return spread * self._errors(slice(position, position + 1), spread)

    @property
    def scores(self) -> pd.Series:
        """Each method's `errors`, as one root mean square over the horizons."""
        return ((self.errors**2).mean() ** 0.5).rename("error")

    @property
    def coverage(self) -> float:
        """The share of true values that fell within the bands; NaN if there are none."""
        return float(self._inside().mean(axis=None))

    @property
    def coverage_by_horizon(self) -> pd.Series:
        """`coverage` at each step ahead, as a Series of length ``horizon``."""
        return self._inside().mean(axis=1).rename("coverage")

    def plot(self, channel: Any = None, axes: Any = None) -> Any:
        """Draw error against horizon with matplotlib, and return the axes.

        It shows ``channel``, or the only one, in its own units; otherwise `errors`.
        """
        from matplotlib import pyplot, ticker

        axes = pyplot.subplots()[1] if axes is None else axes
        pooled = channel is None and len(self.channels) > 1
        for name, errors in (self.errors if pooled else self.errors_of(channel)).items():
            colour, dashes = STYLES[name]
            marker = "o" if len(errors) <= 24 else None
            axes.plot(errors, color=colour, linestyle=dashes, marker=marker, ms=3, label=name)
        label = self.channels[0] if channel is None else channel
        unit = "(standard deviations)" if pooled else f"in {label}" * isinstance(label, str)
        axes.set_ylabel(f"RMS error {unit}".strip(), parse_math=False)
        axes.set(xlabel="steps ahead", ylim=(0, None))
        axes.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2)
        return axes

    def __repr__(self) -> str:
        lines = [
            f"Backtest of {self.truth.shape[1]} step(s) from {len(self.origins)} origins. "
            "RMS error, in standard deviations:",
            *(f"  {name:<15} {score:.3g}" for name, score in self.scores.items()),
        ]
        if np.isfinite(coverage := self.coverage):
            lines.append(f"The {self.level:.0%} bands held {coverage:.0%} of the true values.")
        return "\n".join(lines)

    @cached_property
    def _spreads(self) -> Array:
        values = self.series.values
        return ChannelStatistics.of([values[complete_rows(values)]]).standardizing().scale

    def _by_horizon(self, values: np.ndarray, counted: np.ndarray) -> pd.DataFrame:
        rows = np.where(counted, values, np.nan).swapaxes(0, 1).reshape(values.shape[1], -1)
        return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="horizon"))

    def _errors(self, channels: slice, scale: Any) -> pd.DataFrame:
        truth, table = self.truth[..., channels], {}
        for name, forecasts in self.forecasts.items():
            squares = np.square((forecasts[..., channels] - truth) / scale)
            squares[np.isnan(squares)] = np.inf
            table[name] = self._by_horizon(squares, np.isfinite(truth)).mean(axis=1) ** 0.5
        return pd.DataFrame(table)

    def _inside(self) -> pd.DataFrame:
        inside = np.abs(self.forecasts["model"] - self.truth) <= self.half_widths
        return self._by_horizon(inside, np.isfinite(self.truth + self.half_widths))
