"""The training routine: listen to the data, then fit the readout to the next sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from rcwidgets._scaling import ChannelStatistics, Scaling
from rcwidgets._validation import Array, check_size
from rcwidgets.forecasting.listening import Listener, Noise
from rcwidgets.forecasting.penalty import Holdout
from rcwidgets.readouts import Readout
from rcwidgets.readouts.regressor import fit_regressor
from rcwidgets.readouts.ridge import Factorization, fit_ridge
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


def train(kernel: Kernel, lesson: Lesson) -> Trained:
    scaling, statistics, trajectories, washout, noise, ridge, regressor, intercept = lesson
    starts = [washout] * len(trajectories)
    stops = [len(trajectory) - 1 for trajectory in trajectories]

    def washed_out() -> Listener:
        return Listener(kernel, scaling, trajectories, noise=noise).skip_to(starts)

    if regressor is not None:
        check_size("This readout's training set", (sum(stops) - sum(starts)) * kernel.n_features)
        return Trained(fit_regressor(regressor, washed_out().pairs(stops)))
    if ridge is not None:
        return Trained(fit_ridge(lambda: washed_out().pairs(stops), ridge, intercept), ridge)

    holdout = Holdout(kernel, scaling, statistics, trajectories, washout)
    listener = washed_out()
    factorization = Factorization(intercept).add(listener.pairs(holdout.splits))
    losses = holdout.losses(factorization)
    readout, validation = holdout.choose(losses, factorization.add(listener.pairs(stops)))
    return Trained(readout, float(validation.idxmin()), validation)
