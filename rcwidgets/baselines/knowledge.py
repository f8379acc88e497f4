"""What a knowledge model achieves with no reservoir."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from rcwidgets._compile import copy_rows, kernel_method
from rcwidgets._scaling import ChannelStatistics, Scaling
from rcwidgets._validation import Array
from rcwidgets.forecasting import Forecaster
from rcwidgets.forecasting.closed_loop import Bounds
from rcwidgets.forecasting.model import Model, read_training_series
from rcwidgets.reservoirs import Hybrid, LocalStates, Reservoir


class EmptyKernel(NamedTuple):
    n_features: int = 0

    @property
    def memory(self) -> int:
        return 1

    def initial_state(self) -> Array:
        return np.zeros(0)

    @kernel_method
    def advance(self, states: Array, inputs: Array, out: Array) -> None:
        pass

    @kernel_method
    def observe(self, states: Array, out: Array) -> None:
        pass


class NoReservoir(Reservoir):
    """No state and no features, which leaves a hybrid with its knowledge model alone."""

    def build(self, scaling: Scaling) -> EmptyKernel:
        return EmptyKernel()


class PassThrough(NamedTuple):
    n_channels: int

    @kernel_method
    def read(self, features: Array, out: Array) -> None:
        copy_rows(features, out)


class KnowledgeOnly(Model):
    r"""A knowledge model, iterated on a series or a field, with the methods of a `Forecaster`.

    .. math:: \hat u_{t+1} = K(\hat u_t)

    Parameters
    ----------
    knowledge
        :math:`K`, a function from one sample to the next, as in `Hybrid`.

    Examples
    --------
    >>> from rcwidgets import systems
    >>> u = systems.Lorenz().simulate(20)
    >>> forecast = KnowledgeOnly(systems.Lorenz().step).fit(u[:10]).forecast(u[:10], 10)
    >>> np.array_equal(forecast, u[10:])
    True
    """

    def __init__(self, knowledge: Callable[[Any], Any]):
        self.knowledge = knowledge

    def fit(self, series: Any) -> Self:
        """Note the form and range of a ``(time, ...)`` series or a list of them. Return self."""
        trajectories = read_training_series(series, fields=True)
        layout, data = trajectories[0].layout, [t.values for t in trajectories]
        scaling = Scaling.identity(layout.n_channels)._replace(shape=layout.shape)
        self.kernel_ = Hybrid(NoReservoir(), self.knowledge).build(scaling)
        extremes = np.array([[values.min(axis=0), values.max(axis=0)] for values in data], float)
        self.bounds_ = Bounds.around(ChannelStatistics.of(list(extremes)), scaling)
        self.readout_, self.scaling_, self.layout_ = PassThrough(layout.n_channels), scaling, layout
        self.washout_, self.min_history_, self.recall_ = 0, 1, 1
        return self


def fitted_knowledge(
    knowledge: Callable[[Any], Any],
    patch: int | None = None,
    ridge: float | Literal["auto"] = "auto",
) -> Forecaster:
    r"""A linear readout on the knowledge model's estimate alone.

    .. math:: \hat u_{t+1} = W_K K(u_t) + c

    This is how we read the "KBM-fitted" baseline of Nakano, Baur and Räth.

    Parameters
    ----------
    knowledge
        :math:`K`, a function from one sample to the next, as in `Hybrid`.
    patch
        For a field, the side of the patch of the estimate that each site's readout sees.
    ridge
        As in `Forecaster`.

    Returns
    -------
    Forecaster
        Not yet fitted.

    Examples
    --------
    The readout mends a model whose error is linear.

    >>> decay = 0.9 ** np.arange(30)
    >>> model = fitted_knowledge(lambda u: 0.5 * u, ridge=0).set_params(washout=0).fit(decay)
    >>> model.forecast([1.0], 2).round(6).tolist()
    [0.9, 0.81]
    """
    reservoir = NoReservoir() if patch is None else LocalStates(NoReservoir(), patch)
    return Forecaster(Hybrid(reservoir, knowledge), ridge)
