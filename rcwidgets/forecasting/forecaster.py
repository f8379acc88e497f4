"""The estimator that users call."""

import warnings
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from rcwidgets._scaling import ChannelStatistics, Scaling
from rcwidgets._series import Trajectory, is_several, like, like_states, read_trajectories
from rcwidgets._validation import (
    Array,
    check_fitted,
    check_flag,
    check_integer,
    check_number,
    check_seed,
    check_size,
    is_auto,
    is_regressor,
)
from rcwidgets.forecasting.closed_loop import Bounds, divergence_warning, free_run
from rcwidgets.forecasting.listening import Listener, Noise
from rcwidgets.forecasting.training import train
from rcwidgets.forecasting.washout import (
    MAX_WASHOUT,
    ShortHistoryWarning,
    affordable_washout,
    measure_forgetting,
)
from rcwidgets.reservoirs.base import Reservoir, check_reservoir, read_states
from rcwidgets.reservoirs.esn import ESN


class Forecaster(BaseEstimator):
    """A reservoir with a readout trained so that W·features[t] + c estimates u[t + 1].

    A series is an array, a list of numbers, a Series or a DataFrame, with time first. Wherever one
    is accepted, so is a list of them. Results have the form and the units of the input.

    Parameters
    ----------
    reservoir
        `ESN` with its defaults if None.
    ridge
        Penalty on ‖W‖², added to the sum of squared errors; 0 is allowed. "auto" picks the one that
        best forecasts the end of the training data in closed loop, then refits on all of it.
    washout
        Rows at the start of each trajectory that drive the reservoir but are not fitted. "auto"
        measures how long the reservoir takes to forget its initial state, and uses at most
        a quarter of a typical trajectory.
    standardize
        Show the reservoir each channel with mean 0 and variance 1, as measured in `fit`.
    noise
        Standard deviation of Gaussian noise added to the training inputs, as a share of each
        channel's own. It is seeded by the reservoir's ``random_state``.
    readout
        `NeuralNetwork`, or any scikit-learn regressor, instead of ridge regression.
        ``ridge`` is then unused.

    Attributes
    ----------
    ridge_, washout_
        The values used.
    validation_
        With ``ridge="auto"``, a Series of each candidate penalty's loss.
    min_history_
        The shortest history after which the initial state is mostly forgotten.
    kernel_, readout_, scaling_
        The reservoir's weights, the fitted readout, and the change to their units.

    Examples
    --------
    >>> wave = np.sin(0.1 * np.arange(1000))
    >>> forecast = Forecaster().fit(wave[:900]).forecast(wave[:900], 100)
    >>> bool(np.abs(forecast - wave[900:]).max() < 1e-6)
    True
    """

    def __init__(
        self,
        reservoir: Reservoir | None = None,
        ridge: float | Literal["auto"] = "auto",
        washout: int | Literal["auto"] = "auto",
        standardize: bool = True,
        noise: float = 0.0,
        readout: Any = None,
    ):
        self.reservoir = reservoir
        self.ridge = ridge
        self.washout = washout
        self.standardize = standardize
        self.noise = noise
        self.readout = readout

    def set_params(self, **params: Any) -> Self:
        """Set parameters. ``reservoir__n_units`` and its like work on the default reservoir too."""
        if self.reservoir is None and any(name.startswith("reservoir__") for name in params):
            params = {"reservoir": ESN()} | params
        return super().set_params(**params)

    def fit(self, series: Any) -> Self:
        """Train on one trajectory or a list of them. No pair of samples spans two trajectories."""
        reservoir = self._checked_reservoir()
        ridge = None if is_auto("ridge", self.ridge) else check_number("ridge", self.ridge, 0)
        washout = (
            None if is_auto("washout", self.washout) else check_integer("washout", self.washout, 0)
        )
        noise_share = check_number("noise", self.noise, 0)
        standardize = check_flag("standardize", self.standardize)
        _refuse_rows(series)
        trajectories = read_trajectories(series, "series")
        data = [trajectory.values for trajectory in trajectories]
        longest_washout = _longest_washout(data, washout)

        statistics = ChannelStatistics.of(data)
        scaling = statistics.standardizing() if standardize else Scaling.identity(data[0].shape[1])
        kernel = reservoir.build(scaling)
        forgetting = measure_forgetting(kernel, scaling.apply(max(data, key=len)[:longest_washout]))
        washout = forgetting.entirely if washout is None else washout
        check_lengths(data, washout, "series")
        seed = check_seed(getattr(reservoir, "random_state", 0))
        noise = Noise(noise_share * statistics.std, seed) if noise_share else None
        trained = train(kernel, scaling, statistics, data, washout, noise, ridge, self.readout)

        # Set last, so that a fit that fails or is interrupted leaves the previous model whole.
        self.kernel_, self.readout_, self.scaling_ = kernel, trained.readout, scaling
        self.ridge_, self.validation_ = trained.ridge, trained.validation
        self.washout_, self.min_history_ = washout, forgetting.mostly
        self.bounds_, self.layout_ = Bounds.around(statistics, scaling), trajectories[0].layout
        return self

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

    def _checked_reservoir(self) -> Reservoir:
        if not (self.readout is None or is_regressor(self.readout)):
            raise TypeError(
                "readout must be a scikit-learn regressor, such as NeuralNetwork(), or None; "
                f"got {self.readout!r}."
            )
        return ESN() if self.reservoir is None else check_reservoir(self.reservoir)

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


def check_forecaster(model: Any) -> Forecaster:
    """For tools that build on a fitted forecaster."""
    if not isinstance(model, Forecaster):
        raise TypeError(f"model must be a fitted Forecaster, got {type(model).__name__}.")
    check_fitted(model, "kernel_")
    return model


def _refuse_rows(series: Any) -> None:
    nested = is_several(series) and all(isinstance(item, (list, tuple)) for item in series)
    if nested and max(map(len, series)) < len(series):
        raise ValueError(
            f"series is {len(series)} short lists, which could be rows or trajectories. "
            "Pass np.array(series) for one trajectory, or a list of arrays for several."
        )


def _longest_washout(data: list[Array], washout: int | None) -> int:
    lengths = [len(values) for values in data]
    if sum(lengths) < data[0].shape[1]:
        raise ValueError(
            f"series has {sum(lengths)} sample(s) of {data[0].shape[1]} channels. "
            "Time comes first: pass (time, channels), transposing if need be."
        )
    if washout is not None:
        return min(washout, MAX_WASHOUT)
    return affordable_washout(data, parts=4)


def check_lengths(data: list[Array], washout: int, name: str) -> None:
    for number, values in enumerate(data):
        if len(values) < washout + 2:
            name = name if len(data) == 1 else f"{name}[{number}]"
            raise ValueError(
                f"{name} has {len(values)} sample(s), but a washout of {washout} needs at least "
                f"{washout + 2}. Give more data, or a smaller washout."
            )
