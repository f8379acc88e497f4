"""The estimator that trains a readout on a fixed reservoir."""

from copy import copy
from typing import Any, Literal, Self

from rcwidgets._validation import check_flag, check_integer, check_number, is_auto, is_regressor
from rcwidgets.forecasting.contest import NO_DIFFERENCE, can_difference, settle
from rcwidgets.forecasting.field_training import train_field
from rcwidgets.forecasting.model import Model, read_training_series
from rcwidgets.forecasting.recipe import Recipe, prepare
from rcwidgets.forecasting.training import train
from rcwidgets.reservoirs.base import Reservoir, check_reservoir
from rcwidgets.reservoirs.esn import ESN
from rcwidgets.reservoirs.fields import FieldKernel


class Forecaster(Model):
    r"""A fixed reservoir, with a readout that is trained to predict the next sample.

    .. math::

        r_t &= F(r_{t-1}, u_t) \\
        \hat u_{t+1} &= W r_t + c

    The readout sees the reservoir's features, written here as its state :math:`r_t`. In the units
    that the reservoir sees, `fit` minimizes

    .. math:: \sum_t \|W r_t + c - u_{t+1}\|^2 + \gamma \|W\|^2.

    A series is an array, a list of numbers, a Series or a DataFrame, with time first. Wherever one
    is accepted, so is a list of them. Results have the form and the units of the input.

    Parameters
    ----------
    reservoir
        `ESN` with its defaults if None.
    ridge
        The penalty :math:`\gamma`; 0 is allowed. "auto" picks the one that best forecasts the end
        of the training data in closed loop, then refits on all of it.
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
    difference
        A lag m, to forecast u[t] − u[t − m]: 1 removes a trend, a season's length removes both,
        and 0 is none. ``(m, K)`` subtracts the mean of the last K seasons. "auto" tries these
        on the end of the training data, if that wanders or has a noisy season.

    Attributes
    ----------
    reservoir_, ridge_, washout_, difference_
        The values used.
    validation_
        With ``ridge="auto"``, a Series of each candidate penalty's loss.
    min_history_
        The shortest history after which the initial state is mostly forgotten.
    kernel_, readout_, scaling_
        The reservoir's weights, the fitted readout, and the change to their units.
        A series' ridge readout has ``weights``, ``(channels, features)``, and ``intercept``,
        ``(channels,)``. With differencing, these are under ``readout_.inner``.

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
        difference: int | tuple[int, int] | Literal["auto"] = "auto",
    ):
        self.reservoir = reservoir
        self.ridge = ridge
        self.washout = washout
        self.standardize = standardize
        self.noise = noise
        self.readout = readout
        self.intercept = intercept
        self.difference = difference

    def set_params(self, **params: Any) -> Self:
        """Set parameters. ``reservoir__n_units`` and its like work on the default reservoir too."""
        if self.reservoir is None and any(name.startswith("reservoir__") for name in params):
            params = {"reservoir": ESN()} | params
        return super().set_params(**params)

    def fit(self, series: Any) -> Self:
        """Train on one trajectory or several. No pair of samples spans a gap, or two of them.

        Parameters
        ----------
        series
            ``(time,)`` or ``(time, channels)``, with NaN in any gaps; a field, for `LocalStates`;
            or a list of them.

        Returns
        -------
        Forecaster
            This model, fitted.
        """
        recipe = self._recipe()
        trajectories = read_training_series(series, recipe.reservoir.takes_fields)
        data, layout = [trajectory.values for trajectory in trajectories], trajectories[0].layout
        recipe, contested = settle(recipe, data)
        prepared = prepare(recipe, data, layout.shape)
        if isinstance(prepared.kernel, FieldKernel):
            trained = train_field(prepared.kernel, prepared.lesson)
        else:
            trained = train(prepared.kernel, prepared.lesson)
        loop = prepared.loop(trained.readout)

        # Set last, so that a fit that fails or is interrupted leaves the previous model whole.
        self.kernel_, self.readout_, self.bounds_, self.scaling_ = loop[:4]
        self.washout_, self.min_history_ = loop.washout, loop.min_history
        self.layout_, self.recall_ = layout, prepared.recall
        self.reservoir_, self.difference_ = copy(recipe.reservoir), recipe.difference
        self.ridge_ = trained.ridge
        self.validation_ = trained.validation if contested is None else contested
        return self

    def _recipe(self) -> Recipe:
        reservoir = self.checked_reservoir()
        return Recipe(
            reservoir,
            None if is_auto("ridge", self.ridge) else check_number("ridge", self.ridge, 0),
            None if is_auto("washout", self.washout) else check_integer("washout", self.washout, 0),
            check_flag("standardize", self.standardize),
            check_number("noise", self.noise, 0),
            self.readout,
            check_flag("intercept", self.intercept),
            _checked_difference(self.difference, reservoir),
        )

    def checked_reservoir(self) -> Reservoir:
        """The reservoir that `fit` would use."""
        if not (self.readout is None or is_regressor(self.readout)):
            raise TypeError(
                "readout must be a scikit-learn regressor, such as NeuralNetwork(), or None; "
                f"got {self.readout!r}."
            )
        return ESN() if self.reservoir is None else check_reservoir(self.reservoir)


def _checked_difference(difference: Any, reservoir: Reservoir) -> tuple[int, int] | None:
    if is_auto("difference", difference):
        return None
    is_pair = isinstance(difference, (tuple, list)) and len(difference) == 2
    lag, count = difference if is_pair else (difference, 1)
    if not check_integer("difference", lag, 0):
        return NO_DIFFERENCE
    if not can_difference(reservoir):
        raise ValueError("A Hybrid or LocalStates needs the samples themselves: use difference=0.")
    return int(lag), check_integer("The count in difference", count, 1, 1000)
