"""Choosing the ridge penalty by closed-loop forecasts of the end of the training data."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rcwidgets._scaling import ChannelStatistics, Scaling
from rcwidgets._validation import Array
from rcwidgets.forecasting.closed_loop import Bounds, free_run
from rcwidgets.forecasting.listening import Listener
from rcwidgets.readouts import Readout
from rcwidgets.readouts.ridge import Factorization, LinearReadout
from rcwidgets.reservoirs.kernel import Kernel

HELD_OUT_SHARE = 0.2
MAX_HELD_OUT = 5000
MIN_PAIRS = 5
N_STARTS = 8
MAX_HORIZON = 400
LONG_RUN = 4000
# Mean squared error, in units of the data's variance, beyond which all failures count alike.
_WORST = 100.0
# A loss below this means errors under 1%, which leaves accuracy to spare for stability.
_ACCURATE = -4.0


def candidate_penalties(fitted: Factorization) -> list[float]:
    """Powers of ten, from one that flattens the readout down to the features' rounding."""
    top = int(np.log10(fitted.energy() or 1.0))
    return [float(f"1e{top - below}") for below in np.r_[0:6, 6:31:2]]


def loss_table(penalties: Sequence[float], losses: Sequence[float]) -> pd.Series:
    return pd.Series(losses, pd.Index(penalties, name="ridge"), name="loss")


def held_out_splits(stops: Sequence[int], washout: int) -> list[int]:
    """The row of each trajectory at which the held-out part begins."""
    pairs = np.subtract(stops, washout)
    if pairs.sum() < MIN_PAIRS:
        raise ValueError(
            f'ridge="auto" needs {MIN_PAIRS} pairs of samples after the washout of {washout}, but '
            f"there are {pairs.sum()}. Give more data, or a number for ridge."
        )
    n_held = min(int(HELD_OUT_SHARE * pairs.sum()), MAX_HELD_OUT)
    return (washout + pairs - last_rows(pairs, n_held)).tolist()


def last_rows(lengths: np.ndarray, count: int) -> np.ndarray:
    """How many of the last ``count`` rows of all lie in each trajectory."""
    return np.clip(np.cumsum(lengths) - (lengths.sum() - count), 0, lengths)


class Holdout:
    """The last rows of the training data, and starts within them from which to forecast."""

    def __init__(
        self,
        kernel: Kernel,
        scaling: Scaling,
        statistics: ChannelStatistics,
        trajectories: Sequence[Array],
        washout: int,
        n_starts: int = N_STARTS,
    ):
        self._kernel, self._scaling, self._statistics = kernel, scaling, statistics
        self._bounds = Bounds.around(statistics, scaling)
        stops = [len(trajectory) - 1 for trajectory in trajectories]
        self.splits = held_out_splits(stops, washout)
        longest = max(np.subtract(stops, self.splits))
        self._horizon = horizon = int(np.clip(longest // 2, 1, MAX_HORIZON))
        possible = [
            (trajectory, end)
            for trajectory, split in zip(trajectories, self.splits, strict=True)
            for end in range(split + 1, len(trajectory) - horizon + 1)
        ]
        picks = np.unique(np.linspace(0, len(possible) - 1, n_starts).astype(int))
        starts = [possible[pick] for pick in picks]
        lead = max(2 * washout, MAX_HORIZON)
        histories = [trajectory[max(0, end - lead) : end] for trajectory, end in starts]
        self._states = Listener(kernel, scaling, histories).skip_to().states
        self._truth = scaling.apply(np.array([data[end : end + horizon] for data, end in starts]))

    def choose(
        self, candidates: dict[float, LinearReadout], everything: Factorization
    ) -> tuple[LinearReadout, pd.Series]:
        """The best penalty's readout, and the losses with those passed over set to infinity.

        An instability that grows from rounding errors needs longer to show than a short holdout
        lasts. So among accurate candidates, the best that survives a long run is preferred.
        """
        losses = loss_table(list(candidates), [self.loss(each) for each in candidates.values()])
        remaining = losses.copy()
        for rank, penalty in enumerate(losses[losses < _ACCURATE].sort_values(kind="stable").index):
            # A refit costs more than a run, so a runner-up must first survive without one.
            if rank == 0 or self._survives(candidates[penalty]):
                readout = everything.solve(penalty)
                if self._survives(readout):
                    return readout, remaining
            remaining[penalty] = np.inf
        return everything.solve(losses.idxmin()), losses

    def loss(self, readout: Readout) -> float:
        """log₁₀ of the mean squared error so far, averaged over horizons and starts.

        Chaos spoils every forecast in the end, so a plain mean would rank models by their luck
        after that point. On a log scale the accurate early steps count as well.
        """
        forecasts = free_run(self._kernel, readout, self._bounds, self._states, self._horizon)
        variance = np.mean(np.square(self._statistics.std / self._scaling.scale)) or 1.0
        errors = np.square(forecasts - self._truth).mean(axis=2) / variance
        so_far = np.cumsum(errors, axis=1) / np.arange(1, self._horizon + 1)
        return float(np.log10(np.fmin(so_far, _WORST) + 1e-32).mean())

    def _survives(self, readout: Readout) -> bool:
        """Whether a long run keeps about the range and the spread of the data."""
        run = free_run(self._kernel, readout, self._bounds, self._states[-1:], LONG_RUN)[0]
        late = ChannelStatistics.of([self._scaling.undo(run[LONG_RUN // 2 :])])
        data = self._statistics
        slack = (data.high - data.low) / 4
        inside = (late.low >= data.low - slack) & (late.high <= data.high + slack)
        return bool(np.all(inside & (np.abs(late.std - data.std) <= data.std / 4)))
