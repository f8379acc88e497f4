"""The estimator that trains a readout on a fixed reservoir."""

from typing import Any, Literal, Self

from rcwidgets._scaling import ChannelStatistics, Scaling
from rcwidgets._validation import (
    Array,
    check_flag,
    check_integer,
    check_number,
    check_seed,
    is_auto,
    is_regressor,
)
from rcwidgets.forecasting.closed_loop import Bounds
from rcwidgets.forecasting.field_training import train_field
from rcwidgets.forecasting.listening import Noise
from rcwidgets.forecasting.model import Model, read_training_series
from rcwidgets.forecasting.training import Lesson, train
from rcwidgets.forecasting.washout import (
    MAX_WASHOUT,
    affordable_washout,
    measure_forgetting,
)
from rcwidgets.reservoirs.base import Reservoir, check_reservoir
from rcwidgets.reservoirs.esn import ESN
from rcwidgets.reservoirs.fields import FieldKernel, field_statistics, sample_frames


class Forecaster(Model):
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
    intercept
        False holds ridge regression's c at 0, in the units that the reservoir sees.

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
    >>> import numpy as np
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
        intercept: bool = True,
    ):
        self.reservoir = reservoir
        self.ridge = ridge
        self.washout = washout
        self.standardize = standardize
        self.noise = noise
        self.readout = readout
        self.intercept = intercept

    def set_params(self, **params: Any) -> Self:
        """Set parameters. ``reservoir__n_units`` and its like work on the default reservoir too."""
        if self.reservoir is None and any(name.startswith("reservoir__") for name in params):
            params = {"reservoir": ESN()} | params
        return super().set_params(**params)

    def fit(self, series: Any) -> Self:
        """Train on one trajectory or a list of them. No pair of samples spans two trajectories."""
        reservoir = self.checked_reservoir()
        ridge = None if is_auto("ridge", self.ridge) else check_number("ridge", self.ridge, 0)
        washout = (
            None if is_auto("washout", self.washout) else check_integer("washout", self.washout, 0)
        )
        noise_share = check_number("noise", self.noise, 0)
        standardize = check_flag("standardize", self.standardize)
        intercept = check_flag("intercept", self.intercept)
        trajectories = read_training_series(series, reservoir.takes_fields)
        data, layout = [trajectory.values for trajectory in trajectories], trajectories[0].layout
        longest = affordable_washout(data, 4) if washout is None else min(washout, MAX_WASHOUT)

        if reservoir.takes_fields:
            frames = sample_frames(data, layout.shape)
            reservoir, statistics = reservoir.adapted_to(frames), field_statistics(frames)
        else:
            statistics = ChannelStatistics.of(data)
        scaling = statistics.standardizing() if standardize else Scaling.identity(layout.n_channels)
        scaling = scaling._replace(shape=layout.shape)
        kernel = reservoir.build(scaling)
        opening = max(data, key=len)[:longest]
        if isinstance(kernel, FieldKernel):
            forgetting = measure_forgetting(kernel.site, kernel.central_inputs(opening))
        else:
            forgetting = measure_forgetting(kernel, scaling.apply(opening))
        washout = forgetting.entirely if washout is None else washout
        check_lengths(data, washout, "series")
        seed = check_seed(getattr(reservoir, "random_state", 0))
        noise = Noise(noise_share * statistics.std, seed) if noise_share else None
        lesson = Lesson(scaling, statistics, data, washout, noise, ridge, self.readout, intercept)
        if isinstance(kernel, FieldKernel):
            trained = train_field(kernel, lesson, seed)
            recall = 2 * forgetting.entirely + 2 if forgetting.entirely < longest else None
        else:
            trained, recall = train(kernel, lesson), None

        # Set last, so that a fit that fails or is interrupted leaves the previous model whole.
        self.kernel_, self.readout_, self.scaling_ = kernel, trained.readout, scaling
        self.ridge_, self.validation_ = trained.ridge, trained.validation
        self.washout_, self.min_history_ = washout, forgetting.mostly
        self.bounds_, self.layout_ = Bounds.around(statistics, scaling), layout
        self.recall_ = recall
        return self

    def checked_reservoir(self) -> Reservoir:
        """The reservoir that `fit` would use."""
        if not (self.readout is None or is_regressor(self.readout)):
            raise TypeError(
                "readout must be a scikit-learn regressor, such as NeuralNetwork(), or None; "
                f"got {self.readout!r}."
            )
        return ESN() if self.reservoir is None else check_reservoir(self.reservoir)


def check_lengths(data: list[Array], washout: int, name: str) -> None:
    for number, values in enumerate(data):
        if len(values) < washout + 2:
            name = name if len(data) == 1 else f"{name}[{number}]"
            raise ValueError(
                f"{name} has {len(values)} sample(s), but a washout of {washout} needs at least "
                f"{washout + 2}. Give more data, or a smaller washout."
            )
