"""The base class of reservoirs."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from rcwidgets._scaling import Scaling
from rcwidgets._series import as_numbers, check_finite, like, read_trajectories
from rcwidgets._validation import Array, check_size
from rcwidgets.reservoirs.driving import Keep, drive, fresh_states
from rcwidgets.reservoirs.kernel import Kernel

#: What to try for each parameter: a list of values, ``(low, high)``, or ``(low, high, "log")``.
Space = dict[str, list[Any] | tuple[Any, ...]]


class Reservoir(BaseEstimator, ABC):
    """The base class of reservoirs, which holds their parameters.

    .. math:: r_t = F(r_{t-1}, u_t)

    A subclass stores each argument of ``__init__`` under its own name. Its `build` turns them into
    the `Kernel` that computes :math:`F`. The other methods have defaults.

    Examples
    --------
    >>> class TotalKernel:
    ...     n_features = 1
    ...     def initial_state(self):
    ...         return np.zeros(1)
    ...     def advance(self, states, inputs, out):
    ...         out[:] = states + inputs
    ...     def observe(self, states, out):
    ...         out[:] = states
    >>> class Total(Reservoir):
    ...     def build(self, scaling):
    ...         return TotalKernel()
    >>> Total().states([1.0, 2.0, 3.0]).tolist()
    [[1.0], [3.0], [6.0]]
    """

    @property
    def takes_fields(self) -> bool:
        """Whether the inputs are fields, instead of plain series."""
        return False

    def adapted_to(self, frames: Array) -> "Reservoir":
        """This reservoir, with any setting that depends on ``(time, ...)`` data filled in."""
        return self

    @abstractmethod
    def build(self, scaling: Scaling) -> Kernel:
        """Check the parameters, draw the weights, and return the `Kernel`.

        Inputs arrive as ``scaling.apply(user's values)``, with ``len(scaling.scale)`` channels.
        """

    def search_space(self) -> Space:
        """The settings that `tune` varies by default."""
        return {}

    def for_noise(self) -> list["Reservoir"]:
        """Other readings of this reservoir's "auto" settings, to try on a noisy series."""
        return []

    def miniature(self) -> "Reservoir":
        """A cheaper stand-in, for ranking candidates."""
        return self

    def states(self, inputs: Any, initial: ArrayLike | None = None) -> Any:
        """Drive the reservoir with unscaled ``inputs``, and return its ``(time, state)`` array.

        Row t has seen inputs 0 to t. Several trajectories give a list.

        Parameters
        ----------
        inputs
            ``(time,)``, ``(time, channels)``, or a field if the reservoir takes those.
        initial
            The state before input 0, ``(state,)``. By default the kernel's own.
        """
        return self._record(inputs, initial, "states")

    def features(self, inputs: Any, initial: ArrayLike | None = None) -> Any:
        """Like `states`, but return the ``(time, features)`` array that a readout would see."""
        return self._record(inputs, initial, "features")

    def _record(self, inputs: Any, initial: ArrayLike | None, keep: Keep) -> Any:
        trajectories = read_trajectories(inputs, "inputs", fields=self.takes_fields)
        layout, frames = trajectories[0].layout, trajectories[0].values[:100]
        scaling = Scaling.identity(layout.n_channels)._replace(shape=layout.shape)
        kernel = self.adapted_to(frames.reshape(-1, *layout.shape)).build(scaling)
        start = fresh_states(kernel, 1) if initial is None else read_states(kernel, initial)
        if len(start) > 1:
            raise ValueError(f"initial must be one state, not {len(start)}.")
        width = start.size if keep == "states" else kernel.n_features
        check_size(f"Keeping all {keep}", width * sum(len(t.values) for t in trajectories))
        records = [
            drive(kernel, start.copy(), trajectory.values[:, None], keep)[:, 0]
            for trajectory in trajectories
        ]
        return like(inputs, records)


def check_reservoir(reservoir: Any) -> Reservoir:
    if not isinstance(reservoir, Reservoir):
        raise TypeError(f"reservoir must be a Reservoir, such as ESN(); got {reservoir!r}.")
    return reservoir


def read_states(kernel: Kernel, state: ArrayLike) -> Array:
    """A user's state or states, as a ``(runs, state)`` copy."""
    values = as_numbers(state, "state")
    size = len(kernel.initial_state())
    if values.ndim > 2 or values.shape[-1] != size:
        raise ValueError(
            f"A state of this reservoir has shape ({size},), or (runs, {size}) for several; "
            f"got {values.shape}."
        )
    check_finite(values, "state")
    return np.array(values, order="C", ndmin=2)


def nested_space(reservoir: Any) -> Space:
    """The search space of a reservoir that is another's ``reservoir`` parameter."""
    own = check_reservoir(reservoir).search_space()
    return {f"reservoir__{name}": values for name, values in own.items()}
