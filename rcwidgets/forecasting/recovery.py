"""Recovering a system's full state from a reservoir that sees only part of it."""

from copy import copy
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from rcwidgets._scaling import ChannelStatistics
from rcwidgets._series import like, like_states, read_trajectories
from rcwidgets._validation import Array, check_fitted, check_number, is_auto
from rcwidgets.forecasting.listening import Listener
from rcwidgets.forecasting.model import Model, check_forecaster
from rcwidgets.forecasting.penalty import candidate_penalties, held_out_splits
from rcwidgets.forecasting.washout import check_lengths
from rcwidgets.readouts.ridge import Factorization
from rcwidgets.reservoirs.base import read_states
from rcwidgets.saving import Saveable


class StateRecovery(Saveable):
    r"""A second readout, from a fitted forecaster's reservoir to the full state at the same time.

    It learns the inverse of the synchronization map :math:`f`, by ridge regression:

    .. math:: m_t = f^{-1}(r_t) \approx W r_t + c.

    The full state :math:`m_t` is needed in `fit` only. Results have the times of the observations
    and the channels of the full state.

    Parameters
    ----------
    ridge
        The penalty. "auto" picks the one with the least error on the end of the training data.

    Attributes
    ----------
    readout_
        ``weights`` is ``(variables, features)`` and ``intercept`` is ``(variables,)``. They give
        the standardized state.
    ridge_
        The penalty used.
    model_
        A copy of the model, as it was in `fit`.

    Examples
    --------
    >>> from rcwidgets import Forecaster, systems
    >>> u = systems.Lorenz().simulate(3000)
    >>> x = u[:, 0]
    >>> recovery = StateRecovery().fit(x, u, Forecaster().fit(x))
    >>> recovery.forecast(x, 100).shape
    (100, 3)
    """

    def __init__(self, ridge: float | Literal["auto"] = "auto"):
        self.ridge = ridge

    def fit(self, observed: Any, full: Any, model: Model) -> Self:
        """Learn from what ``model`` sees and from the full state, row for row. Return self.

        Parameters
        ----------
        observed
            ``(time,)`` or ``(time, channels)``, or a list of them.
        full
            ``(time, variables)``, or a list of them.
        model
            A fitted `Forecaster`.
        """
        model = copy(check_forecaster(model))  # refitting the original must not reach us
        ridge = None if is_auto("ridge", self.ridge) else check_number("ridge", self.ridge, 0)
        seen = read_trajectories(observed, "observed", model.layout_)
        inputs = [trajectory.values for trajectory in seen]
        targets = read_trajectories(full, "full")
        stops = list(map(len, inputs))
        if stops != (lengths := [len(target.values) for target in targets]):
            raise ValueError(f"observed has lengths {stops[:5]}, but full has {lengths[:5]}.")
        for part, whole in zip(seen, targets, strict=True):
            if not (part.index is None or whole.index is None or part.index.equals(whole.index)):
                raise ValueError("observed and full must have the same index, row for row.")
        check_lengths(inputs, model.washout_, "observed")
        scaling = ChannelStatistics.of([target.values for target in targets]).standardizing()
        labels = [scaling.apply(target.values) for target in targets]

        listener = Listener(model.kernel_, model.scaling_, inputs)
        listener.skip_to([model.washout_] * len(inputs))
        factorization = Factorization()
        if ridge is None:
            factorization.add(listener.pairs(held_out_splits(stops, model.washout_), labels))
            held_out = list(listener.pairs(stops, labels))
            ridge = _best_penalty(factorization, *map(np.concatenate, zip(*held_out, strict=True)))
            factorization.add(held_out)
        self.readout_ = factorization.add(listener.pairs(stops, labels)).solve(ridge)
        self.model_, self.ridge_, self.scaling_, self.layout_ = (
            model,
            ridge,
            scaling,
            targets[0].layout,
        )
        return self

    def predict(self, observed: Any) -> Any:
        """Row t estimates the full state at ``observed[t]``. The first rows are a washout.

        ``(time, channels)`` gives ``(time, variables)``, and a list gives a list.
        """
        check_fitted(self, "readout_")
        trajectories = read_trajectories(observed, "observed", self.model_.layout_)
        pairs = zip(trajectories, self._recover([t.values for t in trajectories]), strict=True)
        return like(observed, [t.relabelled(self.layout_).alongside(full) for t, full in pairs])

    def forecast(self, history: Any, n_steps: int) -> Any:
        """Forecast the full state from a partial ``history``. Row 0 follows ``history[-1]``.

        ``(time, channels)`` gives ``(n_steps, variables)``, and a list gives a list.
        """
        check_fitted(self, "readout_")
        histories = self.model_.read_histories(history)
        states = np.array(self.model_.synchronize([h.values for h in histories]))
        pairs = zip(histories, self._continue(states, n_steps), strict=True)
        return like(history, [h.relabelled(self.layout_).future(full) for h, full in pairs])

    def rollout(self, state: ArrayLike, n_steps: int) -> Any:
        """Forecast the full state from a reservoir state, such as a starting map gives.

        ``(state,)`` gives ``(n_steps, variables)``. Several are taken as in `Forecaster.rollout`.
        """
        check_fitted(self, "readout_")
        full = self._continue(read_states(self.model_.kernel_, state), n_steps)
        return like_states(state, np.array(full), self.layout_)

    def _continue(self, states: Array, n_steps: int) -> list[Array]:
        # Driving the reservoir with its own forecast retraces the closed loop's states.
        forecasts = self.model_.rollout(states, n_steps).reshape(len(states), n_steps, -1)
        return self._recover(list(forecasts), states)

    def _recover(self, inputs: list[Array], states: Array | None = None) -> list[Array]:
        listener = Listener(self.model_.kernel_, self.model_.scaling_, inputs, states)
        return listener.outputs(self.readout_, self.scaling_)


def _best_penalty(fitted: Factorization, features: Array, targets: Array) -> float:
    penalties, errors, estimates = candidate_penalties(fitted), [], np.empty_like(targets)
    for readout in fitted.path(penalties):
        readout.read(features, estimates)
        errors.append(np.square(estimates - targets).mean())
    return penalties[int(np.argmin(errors))]
