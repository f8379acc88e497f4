"""The training routine: listen to the data, then fit the readout to the next sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from rcwidgets._blas import threads_for
from rcwidgets._scaling import ChannelStatistics, Scaling
from rcwidgets._validation import Array, check_size
from rcwidgets.forecasting.listening import Listener, Noise
from rcwidgets.forecasting.penalty import Holdout, candidate_penalties
from rcwidgets.readouts import Readout
from rcwidgets.readouts.regressor import fit_regressor
from rcwidgets.readouts.ridge import Blocks, Factorization, fit_ridge
from rcwidgets.reservoirs.kernel import Kernel


@dataclass(frozen=True)
class Trained:
    readout: Readout
    ridge: float | None = None
    validation: pd.Series | None = None


class Lesson(NamedTuple):
    """What a readout is to learn from, and how."""

    scaling: Scaling
    statistics: ChannelStatistics
    trajectories: Sequence[Array]
    washout: int
    noise: Noise | None
    ridge: float | None  # None chooses the penalty
    regressor: Any  # if given, it replaces ridge regression
    intercept: bool
    seed: int


def washed_out(kernel: Kernel, lesson: Lesson) -> Listener:
    listener = Listener(kernel, lesson.scaling, lesson.trajectories, noise=lesson.noise)
    return listener.skip_to([lesson.washout] * len(lesson.trajectories))


def train(kernel: Kernel, lesson: Lesson) -> Trained:
    _, _, trajectories, washout, _, ridge, regressor, intercept, _ = lesson
    stops = [len(trajectory) - 1 for trajectory in trajectories]

    def pairs() -> Blocks:
        return washed_out(kernel, lesson).pairs(stops)

    if regressor is not None:
        n_pairs = sum(stops) - washout * len(stops)
        check_size("This readout's training set", n_pairs * kernel.n_features)
        return Trained(fit_regressor(regressor, pairs()))
    with threads_for(kernel.n_features):
        if ridge is None:
            return _choosing_the_penalty(kernel, lesson, stops)
        return Trained(fit_ridge(pairs, ridge, intercept), ridge)


def _choosing_the_penalty(kernel: Kernel, lesson: Lesson, stops: list[int]) -> Trained:
    holdout = Holdout(kernel, *lesson[:4])
    listener = washed_out(kernel, lesson)
    factorization = Factorization(lesson.intercept).add(listener.pairs(holdout.splits))
    penalties = candidate_penalties(factorization)
    candidates = dict(zip(penalties, factorization.path(penalties), strict=True))
    readout, validation = holdout.choose(candidates, factorization.add(listener.pairs(stops)))
    return Trained(readout, float(validation.idxmin()), validation)
