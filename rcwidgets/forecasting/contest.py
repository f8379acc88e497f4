"""Settling what "auto" leaves open for a measured series, by trying the candidates on it."""

from collections.abc import Sequence

import pandas as pd

from rcwidgets._validation import Array
from rcwidgets.forecasting import traits
from rcwidgets.forecasting.recipe import Recipe
from rcwidgets.forecasting.trial import MAX_ROWS, Trial
from rcwidgets.reservoirs import Hybrid, Reservoir

NO_DIFFERENCE = (0, 0)
MAX_LAGS, MAX_SPAN = 8, 1500
MIN_ROWS = 8
N_FINALISTS = 3

_NOISY = 3e-5
_WANDERS, _TRENDS = 0.15, 0.5
# Held-out forecasts overlap, so they hold far less information than the one-step errors.
_WEIGHT = 0.1
_ROWS_TO_MASTER = 400
_MASTERY = 1.8  # the log of a sixfold smaller mean squared error


def can_difference(reservoir: Reservoir) -> bool:
    """Knowledge is about the samples themselves, and a field's sites share one scale."""
    return not (reservoir.takes_fields or isinstance(reservoir, Hybrid))


def settle(recipe: Recipe, data: Sequence[Array]) -> tuple[Recipe, pd.Series | None]:
    """``recipe`` with its differencing chosen. After a contest also its penalty, and the losses.

    Clean series that stay in one range, such as chaotic ones, need no contest.
    """
    plain = recipe._replace(difference=recipe.difference or NO_DIFFERENCE)
    entrants, handicap = _entrants(recipe, plain, data)
    if entrants == [recipe._replace(difference=NO_DIFFERENCE)]:
        return plain, None
    trial = Trial(data)
    settled = handicap < 1 and sum(map(len, data)) >= _ROWS_TO_MASTER
    if settled and plain.difference == NO_DIFFERENCE and _masters(plain, trial):
        return plain, None
    winner = entrants[0] if len(entrants) == 1 else _winner(entrants, handicap, trial) or plain
    if not _chooses_ridge(recipe) or (losses := trial.surprises(winner)) is None:
        return winner, None
    if (held_out := trial.forecast_losses(winner, losses.index)) is not None:
        losses += _WEIGHT * held_out
    return winner._replace(ridge=float(losses.idxmin())), losses


def _chooses_ridge(recipe: Recipe) -> bool:
    return recipe.ridge is None and recipe.regressor is None


def _entrants(recipe: Recipe, plain: Recipe, data: Sequence[Array]) -> tuple[list[Recipe], float]:
    """The recipes worth trying, and the handicap of those that do not difference."""
    values = max(data, key=len)
    if not can_difference(recipe.reservoir) or len(values) < MIN_ROWS:
        return [plain], 0.0
    overall = wandering = 0.0
    if recipe.difference is None:
        overall = traits.wandering(data)
        wandering = max(overall, traits.wandering([values])) if len(data) > 1 else overall
    if not (_chooses_ridge(recipe) or wandering > _TRENDS):
        return [plain], 0.0
    latest = traits.standardized(values[-MAX_ROWS:])
    noisy = traits.noise_share(latest) > _NOISY
    if not noisy:
        # A short stretch of chaos wanders too, so a clean series must rise or fall throughout.
        wandering = float(overall >= 1)
    others = recipe.reservoir.for_noise() if noisy else []
    differences = [plain.difference]
    if recipe.difference is None and (noisy or wandering > _TRENDS):
        differences += [(1, 1)] * (wandering > _WANDERS or bool(others))
        for lag in traits.seasons(latest):
            most = min(MAX_LAGS, MAX_SPAN // lag, len(values) // (2 * lag))
            differences += [(lag, count) for count in sorted({1, max(most, 1)})]
    entrants = [
        recipe._replace(reservoir=reservoir, difference=difference)
        for difference in differences
        for reservoir in (recipe.reservoir, *others)
    ]
    # A series that has trended is likely to leave its range, which no past error can show.
    return entrants, 1.0 if wandering >= 1 else 0.1 if wandering > _TRENDS else 0.0


def _masters(recipe: Recipe, trial: Trial) -> bool:
    """Whether it already finds a law in the series, as in chaos under some measurement noise.

    A contest would then do harm, since it stresses the first steps over a long forecast.
    """
    small = recipe._replace(reservoir=recipe.reservoir.miniature())
    losses = trial.forecast_losses(small, None if recipe.ridge is None else [recipe.ridge])
    return losses is not None and losses.min() < trial.persistence_loss() - _MASTERY


def _winner(entrants: list[Recipe], handicap: float, trial: Trial) -> Recipe | None:
    """One-step errors pick the finalists, and their forecasts then count as well."""
    small = [each._replace(reservoir=each.reservoir.miniature()) for each in entrants]
    losses = {
        number: surprises + handicap * (each.difference == NO_DIFFERENCE)
        for number, each in enumerate(small)
        if (surprises := trial.surprises(each)) is not None
    }
    if handicap >= 1 and all(small[number].difference == NO_DIFFERENCE for number in losses):
        trial.check_differences()
    finalists = sorted(losses, key=lambda number: losses[number].min())[:N_FINALISTS]
    totals = {
        number: (losses[number] + _WEIGHT * held_out).min()
        for number in finalists
        if (held_out := trial.forecast_losses(small[number], losses[number].index)) is not None
    }
    # A finalist may need more rows than holding some out leaves it.
    if len(totals) == len(finalists):
        finalists.sort(key=totals.__getitem__)
    return entrants[finalists[0]] if finalists else None
