"""Scoring one forecast without computing more of it than is needed."""

from typing import Any

from rcwidgets._series import read_trajectory
from rcwidgets._validation import check_number
from rcwidgets.forecasting.model import check_forecaster
from rcwidgets.metrics.errors import Normalization, error_scale, mean_square_errors


def valid_steps(
    model: Any,
    history: Any,
    future: Any,
    threshold: float = 0.4,
    normalization: Normalization = "std",
    reference: Any = None,
) -> int:
    """`metrics.valid_time` of the forecast of ``future``, which is stopped as soon as it fails.

    The paper of Nakano, Baur and Räth uses ``threshold=0.2, normalization="rms"``.

    Parameters
    ----------
    model
        A fitted `Forecaster`, or a baseline.
    history, future
        Consecutive stretches, each ``(time,)``, ``(time, channels)`` or a field.
    threshold, normalization, reference
        As in `metrics.valid_time`.

    Returns
    -------
    int
        From 0 to ``len(future)``.

    Examples
    --------
    >>> from rcwidgets import baselines, systems
    >>> u = systems.Lorenz().simulate(300)
    >>> valid_steps(baselines.KnowledgeOnly(systems.Lorenz().step).fit(u), u[:100], u[100:])
    200
    """
    layout = check_forecaster(model, fields=True).layout_
    limit = check_number("threshold", threshold, 0, above=True) ** 2
    truth = read_trajectory(future, "future", layout).values
    truth = truth.reshape(len(truth), *layout.shape or (1,))
    past = read_trajectory(history, "history", layout).values  # its columns ordered likewise
    basis = truth if reference is None else read_trajectory(reference, "reference", layout).values
    name = "future" if reference is None else "reference"
    scale, done = error_scale([basis.reshape(-1, *truth.shape[1:])], normalization, name), 0
    for piece in model.stream(past.reshape(-1, *layout.shape), len(truth)):
        actual = truth[done : done + len(piece)]
        failed = mean_square_errors(actual, piece.reshape(actual.shape), scale) > limit
        if failed.any():
            return done + int(failed.argmax())
        done += len(piece)
    return done
