"""What every fitted model can do, however it was trained."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rcwidgets._scaling import Scaling
from rcwidgets._series import (
    Layout,
    Trajectory,
    is_several,
    like,
    like_states,
    read_trajectories,
    read_trajectory,
)
from rcwidgets._validation import (
    Array,
    check_fitted,
    check_integer,
    check_number,
    check_size,
)
from rcwidgets.forecasting.bands import Bands, measure_widths
from rcwidgets.forecasting.closed_loop import Bounds, divergence_warning, free_run
from rcwidgets.forecasting.gaps import bridge, complete_rows, has_gaps
from rcwidgets.forecasting.listening import Listener
from rcwidgets.forecasting.washout import (
    ShortHistoryWarning,
)
from rcwidgets.readouts import Readout
from rcwidgets.reservoirs.base import read_states
from rcwidgets.reservoirs.fields import bar_for
from rcwidgets.reservoirs.kernel import Kernel
from rcwidgets.saving import Saveable


class Model(Saveable):
    """A kernel and a readout in a closed loop. A subclass's ``fit`` sets these attributes."""

    kernel_: Kernel
    readout_: Readout
    scaling_: Scaling
    bounds_: Bounds
    layout_: Layout
    washout_: int
    min_history_: int
    #: If set, earlier rows of a history leave no trace above rounding, and are skipped.
    recall_: int | None = None

    def forecast(self, history: Any, n_steps: int) -> Any:
        """Continue ``history`` in closed loop. Row 0 is the sample after ``history[-1]``.

        The model crosses a gap (NaN) in the history on its own forecast.
        A forecast that runs away is NaN from that step on, and a `DivergenceWarning` names it.

        Parameters
        ----------
        history
            ``(time,)``, ``(time, channels)`` or a field, as in training; or a list of them.
        n_steps
            Samples to forecast.

        Returns
        -------
        array, Series, DataFrame or list
            ``(n_steps, ...)``, in the form of ``history``.
        """
        histories = self.read_histories(history)
        forecasts = self._free_run(self._synchronized(histories), n_steps)
        return like(history, [h.future(f) for h, f in zip(histories, forecasts, strict=True)])

    def bands(self, history: Any, n_steps: int, level: float = 0.9) -> Bands:
        """`forecast`, with a band that should hold each true value with probability ``level``.

        A copy of the model is refitted on the first two thirds of ``history``, and its errors on
        the rest set the width at each horizon. So pass a long history, such as the training data.

        Parameters
        ----------
        history
            One trajectory, ``(time,)`` or ``(time, channels)``.
        n_steps
            Samples to forecast: a little under half the length of the history at most.
        level
            Above 0, and at most 0.999.

        Returns
        -------
        named tuple
            ``forecast``, ``lower`` and ``upper``, each like the result of `forecast`.
        """
        check_forecaster(self)
        level = check_number("level", level, 0, 0.999, above=True)
        past = read_trajectory(history, "history", self.layout_, gaps=True)
        n_steps = check_integer("n_steps", n_steps, 1)
        blind_for = int(complete_rows(past.values)[::-1].argmax())  # a gap at the end counts too
        widths = measure_widths(self, past.values, blind_for + n_steps, level)
        middle = self._free_run(self._synchronized(self.read_histories(history)), n_steps)[0]
        return Bands(*(past.future(middle + side * widths.around(middle)) for side in (0, -1, 1)))

    def stream(self, history: Any, n_steps: int, stretch: int = 100) -> Iterator[Array]:
        """Yield the values of `forecast` for one history, as arrays of ``stretch`` rows.

        Only one stretch is held at a time, and the caller may stop early. If the forecast
        diverges, the stretch in which its rows turn to NaN is the last; there is no warning.

        Yields
        ------
        ndarray
            ``(stretch, ...)``. The last may be shorter.
        """
        check_fitted(self, "kernel_")
        n_steps = check_integer("n_steps", n_steps, 1)
        stretch = min(check_integer("stretch", stretch, 1), n_steps)
        check_size(f"stretch={stretch}", stretch * self.layout_.n_channels)
        (past, *others) = self.read_histories(history)
        if others:
            raise ValueError("history must be one trajectory.")
        return self._stretches(past, n_steps, stretch)

    def _stretches(self, past: Trajectory, n_steps: int, stretch: int) -> Iterator[Array]:
        states = self._synchronized([past])
        for start in range(0, n_steps, stretch):
            length = min(stretch, n_steps - start)
            rows = free_run(self.kernel_, self.readout_, self.bounds_, states, length, states)[0]
            yield np.asarray(past.future(self.scaling_.undo(rows)))
            if np.isnan(rows[-1, 0]):
                return

    def predict(self, series: Any, state: ArrayLike | None = None) -> Any:
        """Predict one step ahead from true inputs: row t estimates ``series[t + 1]``.

        This is not a forecast. The first ``washout_`` rows are a warm-up, unless ``state`` is
        the result of `synchronize` on what came before. A pandas result is labelled with the
        times that it estimates.

        Parameters
        ----------
        series
            ``(time,)``, ``(time, channels)`` or a field, as in training; or a list of them.
        state
            ``(state,)``, or one for each series.

        Returns
        -------
        array, Series, DataFrame or list
            In the form and the shape of ``series``.
        """
        trajectories = self._read(series, "series")
        if any(has_gaps(trajectory.values) for trajectory in trajectories):
            results = [self.scaling_.undo(rows) for rows, _ in self._bridged(trajectories, state)]
        else:
            results = self._listener(trajectories, state).outputs(self.readout_, self.scaling_)
        return like(series, [t.shifted(r) for t, r in zip(trajectories, results, strict=True)])

    def synchronize(self, history: Any, state: ArrayLike | None = None) -> Any:
        """Drive the reservoir with ``history`` and return its state.

        It starts from ``state`` if given: one for all histories, or one for each.

        Returns
        -------
        ndarray or list
            ``(state,)`` for each ``(time, ...)`` history.
        """
        return like(history, list(self._synchronized(self._read(history, "history"), state)))

    def rollout(self, state: ArrayLike, n_steps: int) -> Any:
        """Run the closed loop from a state, a list of states or a ``(runs, state)`` array.

        ``rollout(synchronize(h), n)`` has the values of ``forecast(h, n)``. A state carries no
        dates, so the result is an array: 1-D if the training series was.

        Returns
        -------
        ndarray or list
            ``(n_steps, ...)`` for a state, a list for a list, and ``(runs, n_steps, ...)`` for an
            array of states.
        """
        check_fitted(self, "kernel_")
        forecasts = self._free_run(read_states(self.kernel_, state), n_steps)
        return like_states(state, forecasts, self.layout_)

    def read_histories(self, history: Any) -> list[Trajectory]:
        """Check the histories for a forecast, and warn of any that is too short.

        Each comes back as a record whose ``values`` are ``(time, channels)``.
        """
        histories = self._read(history, "history")
        recent = (trajectory.values[-2 * self.min_history_ - 1 :] for trajectory in histories)
        shortest = min(
            complete_rows(rows).sum() if has_gaps(rows) else len(rows) for rows in recent
        )
        if shortest < self.min_history_:
            message = (
                f"A history of {shortest} sample(s), not counting any before a long gap, is too "
                f"short: this reservoir needs {self.min_history_} to forget its initial state, "
                "so the forecast starts wrong."
            )
            warnings.warn(message, ShortHistoryWarning, stacklevel=3)
        return histories

    def _read(self, data: Any, name: str) -> list[Trajectory]:
        check_fitted(self, "kernel_")
        return read_trajectories(data, name, self.layout_, gaps=True)

    def _synchronized(self, histories: list[Trajectory], state: Any = None) -> Array:
        if self.recall_:
            histories = [replace(h, values=h.values[-self.recall_ :]) for h in histories]
        if not any(has_gaps(history.values) for history in histories):
            return self._listener(histories, state).skip_to().states
        states = [final for _, final in self._bridged(histories, state)]
        if any(final is None for final in states):
            raise ValueError(
                "The history ends in a gap that the model cannot forecast across. "
                "End it at its last complete row."
            )
        return np.array(states)

    def _bridged(self, trajectories: list[Trajectory], state: Any) -> list[tuple[Array, Any]]:
        states = self._states(state, len(trajectories))
        loop = self.kernel_, self.readout_, self.bounds_
        return [
            bridge(*loop, self.scaling_.apply(t.values), None if states is None else states[number])
            for number, t in enumerate(trajectories)
        ]

    def _listener(self, trajectories: list[Trajectory], state: Any = None) -> Listener:
        values = [trajectory.values for trajectory in trajectories]
        return Listener(self.kernel_, self.scaling_, values, self._states(state, len(values)))

    def _states(self, state: Any, count: int) -> Array | None:
        states = None if state is None else read_states(self.kernel_, state)
        if states is None or len(states) == count:
            return states
        if len(states) > 1:
            raise ValueError(f"Got {len(states)} states for {count} trajectories.")
        return np.repeat(states, count, axis=0)

    def _free_run(self, states: Array, n_steps: int) -> Array:
        n_steps = check_integer("n_steps", n_steps, 1)
        check_size(f"n_steps={n_steps}", len(states) * n_steps * self.layout_.n_channels)
        with bar_for(self.kernel_, len(states) * n_steps, "Forecasting") as advance:
            loop = self.kernel_, self.readout_, self.bounds_
            forecasts = free_run(*loop, states, n_steps, advance_bar=advance)
        if warning := divergence_warning(forecasts, self.kernel_):
            warnings.warn(warning, stacklevel=3)
        # In place, since a field's forecast can fill much of the memory.
        forecasts *= self.scaling_.scale
        forecasts += self.scaling_.offset
        return forecasts


def check_forecaster(model: Any, fields: bool = False) -> Model:
    """For tools that build on a fitted forecaster."""
    if not isinstance(model, Model):
        raise TypeError(f"model must be a fitted Forecaster, got {type(model).__name__}.")
    check_fitted(model, "kernel_")
    if not fields and (model.layout_.field or hasattr(model.kernel_, "neighbours")):
        raise ValueError("This tool works on models of plain series, not of fields.")
    return model


def read_training_series(series: Any, fields: bool = False) -> list[Trajectory]:
    nested = is_several(series) and all(isinstance(item, (list, tuple)) for item in series)
    if nested and max(map(len, series)) < len(series):
        raise ValueError(
            f"series is {len(series)} short lists, which could be rows or trajectories. "
            "Pass np.array(series) for one trajectory, or a list of arrays for several."
        )
    trajectories = read_trajectories(series, "series", fields=fields, gaps=True)
    n_samples, n_channels = (
        sum(len(t.values) for t in trajectories),
        trajectories[0].values.shape[1],
    )
    if n_samples < n_channels and not fields:
        raise ValueError(
            f"series has {n_samples} sample(s) of {n_channels} channels. "
            "Time comes first: pass (time, channels), transposing if need be."
        )
    first = trajectories[0]
    if (
        not fields
        and has_gaps(first.values)
        and (empty := np.isnan(first.values).all(axis=0)).any()
    ):
        names = range(n_channels) if first.layout.columns is None else list(first.layout.columns)
        raise ValueError(f"Column {names[empty.argmax()]!r} of series has no values. Drop it.")
    return trajectories
