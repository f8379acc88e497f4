"""The base class of reservoirs."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from rcwidgets._scaling import Scaling
from rcwidgets._series import as_numbers, check_finite, like, read_trajectories
from rcwidgets._validation import Array, check_size
from rcwidgets.reservoirs.driving import drive, fresh_states
from rcwidgets.reservoirs.kernel import Kernel


class Reservoir(BaseEstimator, ABC):
    """A reservoir's parameters. `build` turns them into the kernel that does the work."""

    @abstractmethod
    def build(self, scaling: Scaling) -> Kernel:
        """Check the parameters and draw the weights.

        Inputs arrive as ``scaling.apply(user's values)``, with ``len(scaling.scale)`` channels.
        """

    def states(self, inputs: Any, initial: ArrayLike | None = None) -> Any:
        """Drive the reservoir with unscaled ``inputs``, and return its ``(time, state)`` array.

        Row t has seen inputs 0 to t. Several trajectories give a list.
        """
        trajectories = read_trajectories(inputs, "inputs")
        kernel = self.build(Scaling.identity(trajectories[0].layout.n_channels))
        start = fresh_states(kernel, 1) if initial is None else read_states(kernel, initial)
        if len(start) > 1:
            raise ValueError(f"initial must be one state, not {len(start)}.")
        check_size("Keeping every state", start.size * sum(len(t.values) for t in trajectories))
        records = [
            drive(kernel, start.copy(), trajectory.values[:, None], keep="states")[:, 0]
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
