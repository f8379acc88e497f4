"""Choosing the ridge penalty by closed-loop forecasts of the end of the training data."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rcwidgets._scaling import Scaling
from rcwidgets._validation import Array
from rcwidgets.forecasting.closed_loop import Bounds, free_run
from rcwidgets.forecasting.listening import Listener
from rcwidgets.readouts import Readout
from rcwidgets.reservoirs.kernel import Kernel

HELD_OUT_SHARE = 0.2
MAX_HELD_OUT = 5000
MIN_PAIRS = 5
N_STARTS = 8
MAX_HORIZON = 400
# Mean squared error, in units of the data's variance, beyond which all failures count alike.
_WORST = 100.0


def candidate_penalties(energy: float) -> Array:
    """Powers of ten, from one that flattens the readout down to the features' rounding."""
    top = int(np.log10(energy or 1.0))
    return np.array([float(f"1e{top - below}") for below in np.r_[0:6, 6:31:2]])


class Holdout:
    """The last rows of the training data, and starts within them from which to forecast."""

    def __init__(
        self,
        kernel: Kernel,
        scaling: Scaling,
        bounds: Bounds,
        variance: float,
        trajectories: Sequence[Array],
        washout: int,
    ):
        self._kernel, self._bounds, self._variance = kernel, bounds, variance or 1.0
        pairs = np.array([len(trajectory) - 1 - washout for trajectory in trajectories])
        if pairs.sum() < MIN_PAIRS:
            raise ValueError(
                f'ridge="auto" needs {MIN_PAIRS + 1} samples after the washout of {washout}, but '
                f"there are {pairs.sum() + 1}. Give more data, or a number for ridge."
            )
        n_held = min(int(HELD_OUT_SHARE * pairs.sum()), MAX_HELD_OUT)
        held = np.clip(np.cumsum(pairs) - (pairs.sum() - n_held), 0, pairs)
        #: The row of each trajectory at which the held-out part begins.
        self.splits = (washout + pairs - held).tolist()

        self._horizon = horizon = int(np.clip(held.max() // 2, 1, MAX_HORIZON))
        possible = [
            (trajectory, end)
            for trajectory, split in zip(trajectories, self.splits, strict=True)
            for end in range(split + 1, len(trajectory) - horizon + 1)
        ]
        picks = np.unique(np.linspace(0, len(possible) - 1, N_STARTS).astype(int))
        starts = [possible[pick] for pick in picks]
        lead = max(2 * washout, MAX_HORIZON)
        histories = [trajectory[max(0, end - lead) : end] for trajectory, end in starts]
        self._states = Listener(kernel, scaling, histories).skip_to().states
        self._truth = scaling.apply(np.array([data[end : end + horizon] for data, end in starts]))

    def losses(self, penalties: Array, readouts: Sequence[Readout]) -> pd.Series:
        """Each penalty's loss: log₁₀ of the mean squared error so far, averaged over horizons.

        Chaos spoils every forecast in the end, so a plain mean would rank models by their luck
        after that point. On a log scale the accurate early steps count as well.
        """

        def loss(readout: Readout) -> float:
            forecasts = free_run(self._kernel, readout, self._bounds, self._states, self._horizon)
            errors = np.square(forecasts - self._truth).mean(axis=2) / self._variance
            so_far = np.cumsum(errors, axis=1) / np.arange(1, self._horizon + 1)
            return float(np.log10(np.fmin(so_far, _WORST) + 1e-32).mean())

        values = [loss(readout) for readout in readouts]
        return pd.Series(values, pd.Index(penalties, name="ridge"), name="loss")
