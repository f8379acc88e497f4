"""An experiment over settings, seeds and sections of the data."""

import inspect
import itertools
import os
import time
import warnings
from collections.abc import Callable, Iterable, Mapping
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import clone

from rcwidgets._progress import progress_bar
from rcwidgets._series import is_several
from rcwidgets._validation import check_flag, check_integer
from rcwidgets.evaluation.fingerprint import fingerprint
from rcwidgets.evaluation.finished_runs import FinishedRuns, Scores
from rcwidgets.evaluation.scoring import valid_steps
from rcwidgets.evaluation.sections import Sections
from rcwidgets.forecasting import DivergenceWarning, Forecaster
from rcwidgets.forecasting.model import Model

_OWN_COLUMNS = ("seed", "training", "prediction", "fit_seconds", "score_seconds", "failure")


def sweep(
    model: Any,
    series: Any,
    grid: Mapping[str, Iterable[Any]] | None = None,
    *,
    sections: Sections | None = None,
    seeds: Iterable[int] | None = None,
    score: Callable[[Any, Any, Any], Any] = valid_steps,
    n_jobs: int | None = None,
    folder: str | os.PathLike[str] | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Fit and score every combination of settings, seed and training section.

    Parameters
    ----------
    model
        A model, whose parameters ``grid`` names; or a function that makes one from them.
    series
        One long trajectory: ``(time,)``, ``(time, channels)`` or a field.
    grid
        The values of each parameter.
    sections
        By default, training on the first half and five forecasts in the second.
    seeds
        Each replaces every ``random_state`` in the model. By default the model keeps its own.
    score
        ``score(fitted model, history, future)`` returns a number, or a dict of them.
    n_jobs
        joblib's number of processes.
    folder
        Each finished run is saved here, and the same call skips it, in any later process too.
        Without a folder, an interrupted sweep resumes within this process.
    progress
        Show a bar.

    Returns
    -------
    DataFrame
        A row for each prediction section of each run: the settings, ``seed``, ``training``,
        ``prediction``, the scores, ``fit_seconds``, ``score_seconds`` and ``failure``. A run that
        raises has NaN scores and its error under ``failure``, and is tried again on resuming.

    Examples
    --------
    >>> from rcwidgets import Forecaster, systems
    >>> u = systems.Lorenz().simulate(4000)
    >>> grid = {"reservoir__n_units": [10, 50]}
    >>> table = sweep(Forecaster(), u, grid, seeds=[0, 1], progress=False)
    >>> table.groupby("reservoir__n_units")["valid_steps"].count().tolist()
    [10, 10]
    """
    if is_several(series):
        raise ValueError("series must be one long trajectory, which sections cuts up.")
    rows = series.iloc if isinstance(series, (pd.Series, pd.DataFrame)) else np.asanyarray(series)
    sections = _checked_sections(sections, len(series))
    _check_arguments({} if grid is None else grid, seeds, score)
    seed_list = [None] if seeds is None else [check_integer("Each seed", s, 0) for s in seeds]
    runs = list(
        itertools.product(_combinations(grid or {}), seed_list, range(sections.n_trainings))
    )
    if not runs:
        raise ValueError("There is nothing to run: seeds, or a parameter in grid, has no values.")
    models = [_made(model, settings, seed) for settings, seed, _ in runs]
    common = fingerprint([version("rcwidgets"), rows[: sections.length], vars(sections), score])
    keys = [fingerprint([common, made, run[2]]) for made, run in zip(models, runs, strict=True)]

    finished = FinishedRuns(folder)
    results = {number: kept for number, key in enumerate(keys) if (kept := finished.get(key))}
    pending = [number for number in range(len(runs)) if number not in results]
    whole, taken = rows[: sections.length], {*_OWN_COLUMNS, *(grid or {})}
    tasks = (
        delayed(_run)(n, models[n], whole, sections, runs[n][2], score, taken) for n in pending
    )
    with progress_bar(len(pending), "Sweeping", check_flag("progress", progress)) as advance:
        for number, scores in Parallel(n_jobs, return_as="generator_unordered")(tasks):
            results[number] = scores
            if not any(row["failure"] for row in scores):
                finished.put(keys[number], scores)
            advance(1)
    finished.release(keys)

    table = pd.DataFrame(
        {**settings, "seed": seed, "training": training, "prediction": prediction, **scores}
        for number, (settings, seed, training) in enumerate(runs)
        for prediction, scores in enumerate(results[number])
    )
    failures = table["failure"][table["failure"] != ""]
    if len(failures):
        message = f"{len(failures)} of {len(table)} rows failed. The first: {failures.iloc[0]}"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    return table[[*(name for name in table if name not in _OWN_COLUMNS[3:]), *_OWN_COLUMNS[3:]]]


def _checked_sections(sections: Any, length: int) -> Sections:
    if sections is None:
        period = max(length // 10, 2)
        history = min(period // 2, 500)
        sections = Sections(max(length // 2, 1), period - history, 1, 5, history)
    if not isinstance(sections, Sections):
        raise TypeError(f"sections must be a Sections, got {sections!r}.")
    if sections.length > length:
        raise ValueError(
            f"series has {length:,} samples, but the sections need {sections.length:,}."
        )
    return sections


def _check_arguments(grid: Any, seeds: Any, score: Any) -> None:
    if not isinstance(grid, Mapping):
        raise TypeError(f"grid must be a dict from names to lists of values, got {grid!r}.")
    if not (seeds is None or isinstance(seeds, Iterable)):
        raise TypeError(f"seeds must be a list or a range, got {seeds!r}.")
    try:
        inspect.signature(score).bind("model", "history", "future")
    except TypeError:
        raise TypeError(f"score must take (model, history, future); got {score!r}.") from None
    for name, values in grid.items():
        if seeds is not None and name.endswith("random_state"):
            raise ValueError(f"seeds would overwrite {name} from grid. Give only one of them.")
        if name in _OWN_COLUMNS:
            raise ValueError(f"grid cannot use the name {name!r}, which is a column of the result.")
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise TypeError(f"grid[{name!r}] must be a list of values, got {values!r}.")


def _combinations(grid: Mapping[str, Iterable[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]


def _made(model: Any, settings: dict[str, Any], seed: int | None) -> Model:
    made = model(**settings) if callable(model) else model
    if not isinstance(made, Model):
        raise TypeError(f"model must be a Forecaster, or a function that makes one; got {made!r}.")
    if not callable(model):
        made = clone(model).set_params(**clone(settings, safe=False))
    made = clone(made)
    if seed is None:
        return made
    if isinstance(made, Forecaster):
        made.set_params(reservoir=made.checked_reservoir())
    return made.set_params(
        **{key: seed for key in made.get_params() if key.endswith("random_state")}
    )


def _run(
    number: int,
    model: Any,
    series: Any,
    sections: Sections,
    training: int,
    score: Any,
    taken: set[str],
) -> tuple[int, Scores]:
    rows, results = getattr(series, "iloc", series), []
    fitted, fit_seconds = None, np.nan
    for history, future in sections.predictions(training):
        scores, seconds, failure = {}, np.nan, ""
        try:
            began = time.perf_counter()
            if fitted is None:
                fitted = clone(model).fit(rows[sections.training_rows(training)])
                fit_seconds, began = time.perf_counter() - began, time.perf_counter()
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", DivergenceWarning)  # the score shows it
                value = score(fitted, rows[history], rows[future])
            name = getattr(getattr(score, "func", score), "__name__", "")
            named = (
                value
                if isinstance(value, Mapping)
                else {name if name.isidentifier() else "score": value}
            )
            if clashes := taken & set(named):
                raise ValueError(f"score returned {clashes.pop()!r}, which is already a column.")
            scores = {str(key): float(item) for key, item in named.items()}
            seconds = time.perf_counter() - began
        except Exception as error:
            failure = f"{type(error).__name__}: {error}"
        results.append(
            scores | {"fit_seconds": fit_seconds, "score_seconds": seconds, "failure": failure}
        )
        if fitted is None:
            return number, results * sections.n_predictions
    return number, results
