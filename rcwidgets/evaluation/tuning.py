"""Bayesian search for the settings that forecast best."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed, effective_n_jobs
from sklearn.base import clone

from rcwidgets._progress import progress_bar
from rcwidgets._validation import check_flag, check_integer, check_seed
from rcwidgets.evaluation.spaces import distributions, search_space
from rcwidgets.evaluation.windows import Windows, count_features
from rcwidgets.forecasting import Forecaster
from rcwidgets.forecasting.model import Model, read_training_series
from rcwidgets.reservoirs.base import Space

_REFUSALS = (TypeError, ValueError, FloatingPointError)


def tune(
    model: Any,
    series: Any,
    horizon: int = 50,
    n_trials: int = 80,
    random_state: int | None = 0,
    *,
    space: Space | None = None,
    held_out: float = 0.2,
    max_features: int = 3000,
    n_jobs: int | None = None,
    progress: bool = True,
) -> Any:
    r"""Search with Optuna's TPE, and return the best model, fitted on all of ``series``.

    Each trial is fitted on the start of ``series``, and forecasts :math:`J \le 20` windows of the
    rest in closed loop. Its loss is the geometric mean of their mean squared errors, with each
    channel in units of its standard deviation:

    .. math:: \text{loss} = \exp\Big( \frac{1}{J} \sum_j \ln \mathrm{MSE}_j \Big).

    Keep your test data out of ``series``.

    Parameters
    ----------
    model
        Trial 0, and the source of every setting that is not searched. It is left unchanged.
    series
        ``(time,)``, ``(time, channels)`` or a field, or a list of them.
    horizon
        The length of each window.
    n_trials, random_state
        How many settings to try, and the seed of the search.
    space
        What to vary; `search_space` by default.
    held_out
        The share of the samples, at the end, in which the windows lie.
    max_features
        An `NGRC` or `TCRC` trial with more features than this, and than ``model``, fails untried.
    n_jobs
        joblib's number of processes. Trials are then proposed that many at a time, so the result
        depends on it.
    progress
        Show a bar.

    Returns
    -------
    Forecaster or GRU
        Its ``trials_`` is a DataFrame with a row for each trial: the settings, ``loss``,
        ``seconds`` and ``failure``. One that diverges or is refused has a loss of NaN, and says
        why.

    Examples
    --------
    >>> from rcwidgets import NGRC, Forecaster, systems
    >>> u = systems.Lorenz().simulate(1000)
    >>> best = tune(Forecaster(NGRC()), u, n_trials=3, progress=False)
    >>> len(best.trials_)
    3
    """
    if not isinstance(model, Model):
        raise TypeError(f"model must be a Forecaster, such as Forecaster(ESN()); got {model!r}.")
    n_trials = check_integer("n_trials", n_trials, 1)
    space = search_space(model) if space is None else space
    ranges = distributions(space)
    start = clone(model)
    if any(name.startswith("reservoir__") for name in space):
        start.set_params(reservoir=start.checked_reservoir())
    known = start.get_params()
    if unknown := [name for name in space if name not in known]:
        raise ValueError(f"space names {unknown[0]!r}, but the parameters are {list(known)}.")
    fields = isinstance(start, Forecaster) and start.checked_reservoir().takes_fields
    trajectories = read_training_series(series, fields)
    data = [t.values.reshape(len(t.values), *t.layout.shape) for t in trajectories]
    largest = max(check_integer("max_features", max_features, 1), count_features(start, data))
    windows = Windows(data, horizon, held_out, largest, fields)

    tried = [{name: known[name] for name in space}]
    with (
        _study(check_seed(random_state)) as study,
        progress_bar(n_trials, "Tuning", check_flag("progress", progress)) as advance,
        Parallel(n_jobs) as parallel,
    ):
        # An error in the model as given is the user's to see, so none is caught here.
        outcomes = [windows.score(start, refusals=())]
        advance(1)
        while count := min(effective_n_jobs(n_jobs), n_trials - len(tried)):
            asked = [study.ask(ranges) for _ in range(count)]
            tried += [_settings(trial, space) for trial in asked]
            candidates = [clone(start).set_params(**settings) for settings in tried[-count:]]
            outcomes += parallel(delayed(windows.score)(each, _REFUSALS) for each in candidates)
            for trial, outcome in zip(asked, outcomes[-count:], strict=True):
                # Told only that a trial failed, the sampler would not learn to keep away.
                study.tell(trial, np.inf if outcome["failure"] else outcome["loss"])
            advance(count)

    trials = pd.DataFrame(tried).join(pd.DataFrame(outcomes)).rename_axis("trial")
    if trials["loss"].isna().all():
        raise RuntimeError(f"All {n_trials} trial(s) failed. The first: {trials['failure'][0]}")
    best = clone(start).set_params(**tried[trials["loss"].idxmin()]).fit(series)
    best.trials_ = trials
    return best


def _settings(trial: Any, space: Space) -> dict[str, Any]:
    return {
        name: space[name][value] if isinstance(space[name], list) else value
        for name, value in trial.params.items()
    }


@contextmanager
def _study(seed: int) -> Iterator[Any]:
    import optuna  # it takes as long to import as the rest of the library

    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed % 2**32))
    finally:
        optuna.logging.set_verbosity(verbosity)
