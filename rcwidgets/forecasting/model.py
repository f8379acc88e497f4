"""What every fitted model can do, however it was trained."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from rcwidgets._scaling import Scaling
from rcwidgets._series import Layout, Trajectory, is_several, like, like_states, read_trajectories
from rcwidgets._validation import (
    Array,
    check_fitted,
    check_integer,
    check_size,
)
from rcwidgets.forecasting.closed_loop import Bounds, divergence_warning, free_run
from rcwidgets.forecasting.listening import Listener
from rcwidgets.forecasting.washout import (
    ShortHistoryWarning,
)
from rcwidgets.readouts import Readout
from rcwidgets.reservoirs.base import read_states
from rcwidgets.reservoirs.kernel import Kernel


class Model(BaseEstimator):
    """A kernel and a readout in a closed loop. A subclass's ``fit`` sets these attributes."""

    kernel_: Kernel
    readout_: Readout
    scaling_: Scaling
    bounds_: Bounds
    layout_: Layout
    washout_: int
    min_history_: int

    def forecast(self, history: Any, n_steps: int) -> Any:
        """Continue ``history`` in closed loop. Row 0 is the sample after ``history[-1]``.

        A forecast that runs away is NaN from that step on, and a `DivergenceWarning` names it.
        """
        histories = self.read_histories(history)
        forecasts = self._free_run(self._listener(histories).skip_to().states, n_steps)
        return like(history, [h.future(f) for h, f in zip(histories, forecasts, strict=True)])

    def predict(self, series: Any, state: ArrayLike | None = None) -> Any:
        """Predict one step ahead from true inputs: row t estimates ``series[t + 1]``.

        This is not a forecast. The first ``washout_`` rows are a warm-up, unless ``state`` is
        the result of `synchronize` on what came before. A pandas result is labelled with the
        times that it estimates.
        """
        trajectories = self._read(series, "series")
        results = self._listener(trajectories, state).outputs(self.readout_, self.scaling_)
        return like(series, [t.shifted(r) for t, r in zip(trajectories, results, strict=True)])

    def synchronize(self, history: Any, state: ArrayLike | None = None) -> Any:
        """Drive the reservoir with ``history`` and return its state.

        It starts from ``state`` if given: one for all histories, or one for each.
        """
        listener = self._listener(self._read(history, "history"), state)
        return like(history, list(listener.skip_to().states))

    def rollout(self, state: ArrayLike, n_steps: int) -> Any:
        """Run the closed loop from a state, a list of states or a ``(runs, state)`` array.

        ``rollout(synchronize(h), n)`` has the values of ``forecast(h, n)``. A state carries no
        dates, so the result is an array: 1-D if the training series was.
        """
        check_fitted(self, "kernel_")
        forecasts = self._free_run(read_states(self.kernel_, state), n_steps)
        return like_states(state, forecasts, self.layout_)

    def read_histories(self, history: Any) -> list[Trajectory]:
        """Check the histories for a forecast, and warn of any that is too short."""
        histories = self._read(history, "history")
        shortest = min(len(trajectory.values) for trajectory in histories)
        if shortest < self.min_history_:
            message = (
                f"A history of {shortest} sample(s) is too short: this reservoir needs "
                f"{self.min_history_} to forget its initial state, so the forecast starts wrong."
            )
            warnings.warn(message, ShortHistoryWarning, stacklevel=3)
        return histories

    def _read(self, data: Any, name: str) -> list[Trajectory]:
        check_fitted(self, "kernel_")
        return read_trajectories(data, name, self.layout_)

    def _listener(self, trajectories: list[Trajectory], state: Any = None) -> Listener:
        values = [trajectory.values for trajectory in trajectories]
        states = None if state is None else read_states(self.kernel_, state)
        if states is not None and len(states) != len(values):
            if len(states) > 1:
                raise ValueError(f"Got {len(states)} states for {len(values)} trajectories.")
            states = np.repeat(states, len(values), axis=0)
        return Listener(self.kernel_, self.scaling_, values, states)

    def _free_run(self, states: Array, n_steps: int) -> Array:
        n_steps = check_integer("n_steps", n_steps, 1)
        check_size(f"n_steps={n_steps}", len(states) * n_steps * self.layout_.n_channels)
        forecasts = free_run(self.kernel_, self.readout_, self.bounds_, states, n_steps)
        if warning := divergence_warning(forecasts):
            warnings.warn(warning, stacklevel=3)
        return self.scaling_.undo(forecasts)


def check_forecaster(model: Any) -> Model:
    """For tools that build on a fitted forecaster."""
    if not isinstance(model, Model):
        raise TypeError(f"model must be a fitted Forecaster, got {type(model).__name__}.")
    check_fitted(model, "kernel_")
    return model


def read_training_series(series: Any) -> list[Trajectory]:
    nested = is_several(series) and all(isinstance(item, (list, tuple)) for item in series)
    if nested and max(map(len, series)) < len(series):
        raise ValueError(
            f"series is {len(series)} short lists, which could be rows or trajectories. "
            "Pass np.array(series) for one trajectory, or a list of arrays for several."
        )
    trajectories = read_trajectories(series, "series")
    n_samples, n_channels = (
        sum(len(t.values) for t in trajectories),
        trajectories[0].values.shape[1],
    )
    if n_samples < n_channels:
        raise ValueError(
            f"series has {n_samples} sample(s) of {n_channels} channels. "
            "Time comes first: pass (time, channels), transposing if need be."
        )
    return trajectories
