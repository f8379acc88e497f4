"""Real Fourier transforms of rows. A small one is a matrix, which compiled code can apply."""

from typing import Any, NamedTuple

import numpy as np

from rcwidgets._compile import allocating_method, reordered
from rcwidgets._validation import Array

# Up to here, the product costs less than a call to NumPy's transform.
_LARGEST_MATRIX = 160


class FastFourier:
    def __init__(self, size: int):
        self.size = size

    def to_modes(self, rows: Array) -> Any:
        return np.fft.rfft(rows)

    def from_modes(self, modes: Any) -> Array:
        return np.fft.irfft(modes, self.size)


class MatrixFourier(NamedTuple):
    """The modes' real and imaginary parts alternate along one axis of each matrix."""

    forward: Array
    back: Array

    @allocating_method
    def to_modes(self, rows: Array) -> Any:
        out = np.empty((len(rows), len(self.forward)))
        _apply(self.forward, rows, out)
        return out.view(np.complex128)

    @allocating_method
    def from_modes(self, modes: Any) -> Array:
        out = np.empty((len(modes), len(self.back)))
        _apply(self.back, modes.view(np.float64), out)
        return out


@reordered
def _apply(matrix: Array, rows: Array, out: Array) -> None:
    for row in range(len(rows)):
        for entry in range(len(matrix)):
            total = 0.0
            for column in range(matrix.shape[1]):
                total += matrix[entry, column] * rows[row, column]
            out[row, entry] = total


def fourier(size: int) -> FastFourier | MatrixFourier:
    fast = FastFourier(size)
    if size > _LARGEST_MATRIX:
        return fast
    forward = fast.to_modes(np.eye(size)).view(np.float64)
    back = fast.from_modes(np.eye(forward.shape[1]).view(np.complex128))
    return MatrixFourier(forward.T.copy(), back.T.copy())
