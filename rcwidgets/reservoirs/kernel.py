"""The contract that every reservoir meets."""

from typing import Protocol

from rcwidgets._validation import Array


class Kernel(Protocol):
    """An initial state and one step, which training, forecasting and analysis all use.

    The step comes in two halves, so that a washout computes no features and a forecast can begin
    from a state alone. Arrays have one row for each of several independent runs.

    A ``NamedTuple`` whose two halves carry ``@kernel_method`` runs compiled. Any other object
    runs through the same loops in Python.

    A kernel whose state is just its last few inputs gives their number as ``memory``.

    Examples
    --------
    >>> import numpy as np
    >>> from rcwidgets.reservoirs import NGRC, Scaling
    >>> kernel = NGRC(n_delays=1).build(Scaling.identity(1))
    >>> states, out = np.array([[2.0, 1.0]]), np.empty((1, 2))
    >>> kernel.advance(states, np.array([[3.0]]), out)
    >>> out.tolist()
    [[3.0, 2.0]]
    """

    @property
    def n_features(self) -> int:
        """How many features the readout sees."""

    def initial_state(self) -> Array:
        """The state before any input, ``(state,)``."""

    def advance(self, states: Array, inputs: Array, out: Array) -> None:
        """Write the next states into ``out``, leaving ``states`` as they are.

        Both are ``(runs, state)``, and ``inputs`` is ``(runs, channels)``.
        """

    def observe(self, states: Array, out: Array) -> None:
        """Write the features of ``(runs, state)`` into ``out``, ``(runs, n_features)``."""
