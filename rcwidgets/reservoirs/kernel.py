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
    """

    @property
    def n_features(self) -> int: ...

    def initial_state(self) -> Array:
        """The 1-D state before any input."""

    def advance(self, states: Array, inputs: Array, out: Array) -> None:
        """Write the next states into ``out``, leaving ``states`` as they are."""

    def observe(self, states: Array, out: Array) -> None:
        """Write the features that the readout sees into ``out``."""
