"""The map from a few recent samples to the state that a long washout would reach."""

from collections.abc import Sequence
from copy import copy
from typing import Any, Literal, Self

import numpy as np
from scipy.spatial import KDTree

from rcwidgets._scaling import ChannelStatistics, Scaling
from rcwidgets._series import Trajectory, like, named_items, read_trajectories
from rcwidgets._validation import (
    Array,
    check_fitted,
    check_integer,
    check_number,
    check_size,
    is_auto,
    is_regressor,
)
from rcwidgets.coldstart.local_polynomial import LocalPolynomial
from rcwidgets.forecasting.gaps import segments
from rcwidgets.forecasting.listening import Listener
from rcwidgets.forecasting.model import Model, check_forecaster
from rcwidgets.forecasting.washout import affordable_washout, measure_forgetting
from rcwidgets.readouts.regressor import fitted_copy
from rcwidgets.saving import Saveable

MIN_WINDOWS = 10
MIN_TOLERANCE = 0.3
_PROBES = 500


class UnfamiliarHistoryError(ValueError):
    """A history is unlike any that the starting map was trained on.

    Examples
    --------
    >>> from rcwidgets import ESN, Forecaster, StartingMap
    >>> wave = np.sin(0.2 * np.arange(300))
    >>> start = StartingMap(window=3).fit(wave, Forecaster(ESN(20), ridge=1e-6).fit(wave))
    >>> try:
    ...     start.state([5.0, 5.0, 5.0])
    ... except UnfamiliarHistoryError:
    ...     print("The wave never reaches 5.")
    The wave never reaches 5.
    """


class StartingMap(Saveable):
    r"""Learn the reservoir's synchronized state from the last few samples.

    .. math:: \Sigma(u_{t-n+1}, \dots, u_t) \approx r_t

    Here :math:`n` is the ``window``. A forecast that starts from this state needs no washout.

    Parameters
    ----------
    window
        Samples that a start needs. Twice the system's dimension plus one is usually enough.
    regressor
        Any scikit-learn regressor; `LocalPolynomial` if None. It is given standardized windows,
        oldest sample first. See also `diffusion_harmonics` and `pca_network`.
    washout
        Rows of each trajectory to skip, since their states are not yet synchronized. "auto"
        measures how long the reservoir takes to forget, up to a third of a typical trajectory,
        and is at least the model's washout.
    max_windows
        With more windows than this, an even sample of them is used.
    tolerance
        How far a history may be from the nearest training window, as a root mean square in standard
        deviations. "auto" allows 0.3, or twice the widest gap seen among those windows if that is
        more. None accepts anything.

    Attributes
    ----------
    regressor_
        The fitted regressor, from ``(rows, window * channels)`` to ``(rows, state)``.
    model_
        A copy of the model, as it was in `fit`.
    window_, tolerance_
        The values used.

    Examples
    --------
    >>> wave = np.sin(0.2 * np.arange(1000))
    >>> from rcwidgets import Forecaster
    >>> model = Forecaster().fit(wave)
    >>> start = StartingMap(window=3).fit(wave, model)
    >>> forecast = model.rollout(start.state(wave[10:13]), 20)
    >>> bool(np.abs(forecast - wave[13:33]).max() < 1e-3)
    True
    """

    def __init__(
        self,
        window: int = 7,
        regressor: Any = None,
        washout: int | Literal["auto"] = "auto",
        max_windows: int = 30_000,
        tolerance: float | Literal["auto"] | None = "auto",
    ):
        self.window = window
        self.regressor = regressor
        self.washout = washout
        self.max_windows = max_windows
        self.tolerance = tolerance

    def fit(self, trajectories: Any, model: Model) -> Self:
        """Drive a model's reservoir with ``trajectories``, learn its states, and return self.

        Parameters
        ----------
        trajectories
            ``(time,)`` or ``(time, channels)``, or a list of them.
        model
            A fitted `Forecaster`.
        """
        regressor = LocalPolynomial() if self.regressor is None else self.regressor
        if not is_regressor(regressor):
            raise TypeError(
                f"regressor must be a scikit-learn regressor or None, got {regressor!r}."
            )
        automatic = self.tolerance is not None and is_auto("tolerance", self.tolerance)
        tolerance = np.inf
        if not automatic and self.tolerance is not None:
            tolerance = check_number("tolerance", self.tolerance, 0, above=True)
        windows, states, scaling = self.examples(trajectories, model)

        # Divided by this, distances between windows are root mean squares.
        tree = KDTree(windows / np.sqrt(windows.shape[1]))
        if automatic:
            gaps = tree.query(tree.data[:: len(windows) // _PROBES + 1], k=2)[0][:, 1]
            tolerance = max(MIN_TOLERANCE, 2 * float(gaps.max()))
        self.regressor_ = fitted_copy(regressor, windows, states)
        self.tree_, self.tolerance_, self.scaling_ = tree, tolerance, scaling
        self.window_, self.model_ = self.window, copy(model)  # safe from a refit of the original
        return self

    def examples(self, trajectories: Any, model: Model) -> tuple[Array, Array, Scaling]:
        """What the regressor learns from, given the arguments of `fit`.

        Returns
        -------
        windows : ndarray
            ``(rows, window * channels)``, standardized, oldest sample first.
        states : ndarray
            ``(rows, state)``.
        scaling : Scaling
            What standardized the windows.
        """
        check_forecaster(model)
        window = check_integer("window", self.window, 1)
        max_windows = check_integer("max_windows", self.max_windows, MIN_WINDOWS)
        given = read_trajectories(trajectories, "trajectories", model.layout_, gaps=True)
        data = segments([trajectory.values for trajectory in given])
        first = max(self._washout(data, model), window - 1)
        counts = np.array([max(len(values) - first, 0) for values in data])
        if counts.sum() < MIN_WINDOWS:
            raise ValueError(
                f"After skipping {first} samples of each trajectory, {counts.sum()} window(s) of "
                f"{window} remain; at least {MIN_WINDOWS} are needed. Give more data."
            )
        # Window number k of all those available is kept if k is a multiple of the stride.
        stride = -(-counts.sum() // max_windows)
        n_kept, numbers = -(-counts.sum() // stride), np.cumsum(counts) - counts - first
        state_size = len(model.kernel_.initial_state())
        check_size(
            f"max_windows={max_windows}", n_kept * max(state_size, window * data[0].shape[1])
        )

        states = np.empty((n_kept, state_size))
        listener = Listener(model.kernel_, model.scaling_, data)
        listener.skip_to([min(first, len(values)) for values in data])
        for batch, rows, record in listener.records(list(map(len, data)), "states"):
            slots, skipped = np.divmod(
                np.arange(rows.start, rows.stop)[:, None] + numbers[batch], stride
            )
            states[slots[skipped == 0]] = record[skipped == 0]
        ends = [
            np.arange(first + -(number + first) % stride, len(values), stride)
            for number, values in zip(numbers, data, strict=True)
        ]
        samples = [
            values[end[:, None] + np.arange(1 - window, 1)]
            for values, end in zip(data, ends, strict=True)
        ]
        scaling = ChannelStatistics.of(data).standardizing()
        return _flattened(np.concatenate(samples), scaling), states, scaling

    def state(self, history: Any) -> Any:
        """The reservoir state after ``history``, from its last ``window`` samples.

        ``model.rollout(state, n)`` then begins with the sample after ``history[-1]``. A list of
        histories gives a list of states. Raises `UnfamiliarHistoryError` where the map would guess.

        Parameters
        ----------
        history
            ``(time,)`` or ``(time, channels)``, of at least ``window`` samples.

        Returns
        -------
        ndarray
            ``(state,)``.
        """
        return like(history, list(self._start(history)[1]))

    def forecast(self, history: Any, n_steps: int) -> Any:
        """Continue a short ``history``, in its own form, with the model as it was in `fit`.

        ``(time, channels)`` gives ``(n_steps, channels)``, and a list gives a list.
        """
        histories, states = self._start(history)
        forecasts = self.model_.rollout(states, n_steps).reshape(len(states), n_steps, -1)
        return like(history, [h.future(f) for h, f in zip(histories, forecasts, strict=True)])

    def _start(self, history: Any) -> tuple[list[Trajectory], Array]:
        """The checked histories, and a row of state for each."""
        check_fitted(self, "regressor_")
        histories = read_trajectories(history, "history", self.model_.layout_)
        names = [name for _, name in named_items(history, "history")]
        for name, trajectory in zip(names, histories, strict=True):
            if len(trajectory.values) < self.window_:
                raise ValueError(
                    f"{name} has {len(trajectory.values)} sample(s), but the window is "
                    f"{self.window_}. Give more, or fit a map with a shorter window."
                )
        windows = _flattened([t.values[-self.window_ :] for t in histories], self.scaling_)
        distances = self.tree_.query(windows / np.sqrt(windows.shape[1]))[0]
        if distances.max() > self.tolerance_:
            raise UnfamiliarHistoryError(
                f"{names[distances.argmax()]} is {distances.max():.2g} standard deviations from "
                f"any training window, and the tolerance is {self.tolerance_:.2g}. Check its "
                "units and sampling, or train the map on data like it."
            )
        return histories, np.reshape(self.regressor_.predict(windows), (len(windows), -1))

    def _washout(self, data: list[Array], model: Model) -> int:
        if not is_auto("washout", self.washout):
            return check_integer("washout", self.washout, 0)
        inputs = model.scaling_.apply(max(data, key=len)[: affordable_washout(data, parts=3)])
        return max(model.washout_, measure_forgetting(model.kernel_, inputs).entirely)


def _flattened(samples: Sequence[Array] | Array, scaling: Scaling) -> Array:
    return scaling.apply(np.asarray(samples)).reshape(len(samples), -1)
