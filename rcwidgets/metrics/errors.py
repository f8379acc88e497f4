"""How far a forecast is from the truth.

Each function takes the truth, then the forecast, with time first and channels last. Rows are
compared by position. Two lists of trajectories give one result for each. A forecast's NaN, the
mark of divergence, counts as an infinite error.
"""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
import pandas as pd

from rcwidgets._regression import row_blocks
from rcwidgets._scaling import ChannelStatistics
from rcwidgets._series import as_numbers, check_finite, column_order, is_several, like, named_items
from rcwidgets._validation import Array, check_choice, check_number

Normalization = Literal["std", "rms"]


def mse(truth: Any, forecast: Any) -> Any:
    r"""The mean squared error over all :math:`T` steps and :math:`d` channels.

    .. math:: \mathrm{MSE} = \frac{1}{T d} \sum_t \|\hat u_t - u_t\|^2

    Parameters
    ----------
    truth, forecast
        As in `error_curve`.

    Returns
    -------
    float or ndarray
        In the data's units, squared. Lists give ``(trajectories,)``.

    Examples
    --------
    >>> mse([0, 0], [1, 3])
    5.0
    """
    return _scores(truth, [mean_square_errors(*pair).mean() for pair in _pairs(truth, forecast)])


def error_curve(
    truth: Any, forecast: Any, normalization: Normalization = "std", reference: Any = None
) -> Any:
    r"""The normalized error at every step.

    By default, each of the :math:`d` channels is measured in its own standard deviation:

    .. math::

        E(t)^2 = \frac{1}{d} \sum_{i=1}^{d}
        \left( \frac{\hat u_{t,i} - u_{t,i}}{\operatorname{std}(u_i)} \right)^2.

    Nakano, Baur and Räth divide by the root mean square length of the truth instead:

    .. math:: E(t) = \frac{\|\hat u_t - u_t\|}{\sqrt{\langle \|u\|^2 \rangle}}.

    Parameters
    ----------
    truth, forecast
        Of one shape, ``(time,)`` or ``(time, ..., channels)``; or two lists of them. Rows are
        compared by position. A forecast's NaN counts as an infinite error.
    normalization
        "std" for the first form, and "rms" for the second.
    reference
        A series on which to measure that scale, such as the training data. By default it is
        ``truth``, which is unreliable when short.

    Returns
    -------
    ndarray or list
        ``(time,)`` for each trajectory.

    Examples
    --------
    >>> error_curve([-2, 2], [-2, 3]).tolist()
    [0.0, 0.5]
    """
    return like(truth, list(_curves(truth, forecast, normalization, reference)))


def nrmse(
    truth: Any, forecast: Any, normalization: Normalization = "std", reference: Any = None
) -> Any:
    r"""The root mean square of `error_curve`. With "std", forecasting the mean scores 1.

    .. math:: \mathrm{NRMSE} = \sqrt{\frac{1}{T} \sum_t E(t)^2}

    Parameters
    ----------
    truth, forecast, normalization, reference
        As in `error_curve`.

    Returns
    -------
    float or ndarray
        Lists give ``(trajectories,)``.

    Examples
    --------
    >>> nrmse([-2, 2], [0, 0])
    1.0
    """
    curves = _curves(truth, forecast, normalization, reference)
    return _scores(
        truth, [np.sqrt(mean_square_errors(np.zeros(len(curve)), curve).mean()) for curve in curves]
    )


def valid_time(
    truth: Any,
    forecast: Any,
    threshold: float = 0.4,
    normalization: Normalization = "std",
    *,
    dt: float = 1.0,
    reference: Any = None,
) -> Any:
    r"""The time before `error_curve` first exceeds a threshold.

    .. math:: \Delta t \cdot \min \{\, t \ge 0 : E(t) > \theta \,\}

    A forecast that never fails scores its own length, which is then only a lower bound.

    Parameters
    ----------
    truth, forecast, normalization, reference
        As in `error_curve`.
    threshold
        :math:`\theta`.
    dt
        :math:`\Delta t`. The default counts steps. For Lyapunov times, pass the time step times the
        Lyapunov exponent.

    Returns
    -------
    float or ndarray
        Lists give ``(trajectories,)``.

    Examples
    --------
    >>> valid_time([1, -1, 1, -1], [1, -1, 0, -1])
    2.0
    """
    threshold = check_number("threshold", threshold, 0, above=True)
    dt = check_number("dt", dt, 0, above=True)
    curves = _curves(truth, forecast, normalization, reference)
    return _scores(truth, [dt * np.append(curve > threshold, True).argmax() for curve in curves])


def _scores(truth: Any, scores: list[Any]) -> Any:
    return np.array(scores, np.float64) if is_several(truth) else float(scores[0])


def mean_square_errors(truth: Array, forecast: Array, scale: Array | float = 1.0) -> Array:
    """At each step. A block of rows at a time, since a field may fill much of the memory."""
    squares = np.empty(len(truth))
    with np.errstate(over="ignore"):
        for rows in row_blocks(len(truth), max(2**17 // truth[0].size, 1)):
            errors = np.subtract(forecast[rows], truth[rows], dtype=np.float64) / scale
            squares[rows] = np.square(errors).reshape(len(errors), -1).mean(axis=1)
    return np.where(np.isnan(squares), np.inf, squares)


def _with_channels(data: Any, name: str, model: Any) -> Array:
    """``data`` with a channel axis, its columns ordered like those of ``model``."""
    if isinstance(data, pd.DataFrame) and isinstance(model, pd.DataFrame):
        data = data.iloc[:, column_order(data.columns, model.columns, name)]
    values = as_numbers(data, name, lazily=True)
    return values[:, None] if values.ndim == 1 else values


def _pairs(truth: Any, forecast: Any) -> Iterator[tuple[Array, Array]]:
    truths, forecasts = named_items(truth, "truth"), named_items(forecast, "forecast")
    if len(truths) != len(forecasts):
        raise ValueError(
            f"truth has {len(truths)} trajectories and forecast {len(forecasts)}. "
            "An array is one trajectory; list(array) makes its first axis several."
        )
    for (true_item, true_name), (item, name) in zip(truths, forecasts, strict=True):
        actual = _with_channels(true_item, true_name, truths[0][0])
        estimate = _with_channels(item, name, truths[0][0])
        if actual.shape != estimate.shape:
            raise ValueError(f"{true_name} has shape {actual.shape} but {name} {estimate.shape}.")
        check_finite(actual, true_name)
        yield actual, estimate


def _curves(truth: Any, forecast: Any, normalization: str, reference: Any) -> Iterator[Array]:
    shared = None
    if reference is not None:
        model = named_items(truth, "truth")[0][0]
        pieces = [_with_channels(*item, model) for item in named_items(reference, "reference")]
        shared = error_scale(pieces, normalization, "reference")
    for actual, estimate in _pairs(truth, forecast):
        scale = error_scale([actual], normalization, "truth") if shared is None else shared
        if len(scale) != actual.shape[-1]:
            raise ValueError(f"reference has {len(scale)} channel(s), truth {actual.shape[-1]}.")
        yield np.sqrt(mean_square_errors(actual, estimate, scale))


def error_scale(pieces: list[Array], normalization: str, name: str) -> Array:
    """What each channel's error is divided by."""
    check_choice("normalization", normalization, ("std", "rms"))
    for piece in pieces:
        check_finite(piece, name)
    statistics = ChannelStatistics.of([piece.reshape(-1, piece.shape[-1]) for piece in pieces])
    scale = statistics.std
    if normalization == "rms":
        sizes = np.hypot(statistics.mean, statistics.std)
        scale = np.full_like(sizes, np.hypot.reduce(sizes) / np.sqrt(len(sizes)))
    if not scale.all():
        raise ValueError(
            f"Channel {scale.argmin()} of {name} is constant, so it gives no scale for errors. "
            "Leave it out, or pass a reference in which it varies."
        )
    return scale
