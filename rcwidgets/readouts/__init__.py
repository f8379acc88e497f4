"""Readouts: the trained maps from a reservoir's features to the next sample."""

from typing import Protocol

from rcwidgets._validation import Array


class Readout(Protocol):
    def read(self, features: Array, out: Array) -> None:
        """Write a prediction for each row of ``features`` into ``out``."""
