"""Ridge regression on a stream of row blocks, accurate down to a penalty of 0.

It minimizes Σ‖W·x + c − y‖² + penalty·‖W‖² over the rows (x, y); the intercept c is free.

All linear algebra here goes through SciPy. NumPy ships a second BLAS, and alternating between the
two leaves the idle threads of one spinning on the cores that the other needs.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import scipy.linalg
from scipy.linalg import blas

from rcwidgets._compile import compiled, kernel_method, reordered
from rcwidgets._validation import Array
from rcwidgets.readouts.updates import add_products, stack_under

Blocks = Iterable[tuple[Array, Array]]

_EPS = float(np.finfo(np.float64).eps)
# Forming XᵀX perturbs it by less than eps·trace. A penalty this many times larger hides that.
_GRAM_MARGIN = 100.0


class LinearReadout(NamedTuple):
    weights: Array  # (outputs, features)
    intercept: Array

    @kernel_method
    def read(self, features: Array, out: Array) -> None:
        affine(self.weights, self.intercept, features, out)


@reordered
def affine(weights: Array, intercept: Array, features: Array, out: Array) -> None:
    for row in range(len(features)):
        for output in range(len(weights)):
            total = 0.0
            for feature in range(weights.shape[1]):
                total += weights[output, feature] * features[row, feature]
            out[row, output] = total + intercept[output]


def fit_ridge(
    blocks: Callable[[], Blocks], penalty: float, intercept: bool = True
) -> LinearReadout:
    """Solve for the rows that ``blocks()`` yields as (features, targets).

    ``blocks`` may be called twice, and the features that it yields may be overwritten.
    The normal equations are about three times faster than QR, but square the condition number,
    so they serve only while the penalty dwarfs their rounding.
    """
    readout = _by_normal_equations(blocks(), penalty) if intercept else None
    return readout or Factorization(intercept).add(blocks()).solve(penalty)


class _Origin(NamedTuple):
    """A point near the data. Rows are measured from it, so that large means do not cancel."""

    features: Array
    targets: Array

    @classmethod
    def near(cls, features: Array, targets: Array) -> "_Origin":
        # Going by the first row keeps a constant column exactly 0.
        samples = (block[:: len(block) // 64 + 1] for block in (features, targets))
        return cls(*(rows[0] + (rows - rows[0]).mean(axis=0) for rows in samples))

    def readout(self, weights: Array, feature_means: Array, target_means: Array) -> LinearReadout:
        """Pass ``(features, outputs)`` weights through the means, which are measured from here."""
        explained = np.einsum("f,fo->o", self.features + feature_means, weights)
        return LinearReadout(
            np.ascontiguousarray(weights.T), self.targets + target_means - explained
        )


def _by_normal_equations(blocks: Blocks, penalty: float) -> LinearReadout | None:
    """The solution, or None as soon as the penalty proves too small for this route."""
    origin = None
    for features, targets in blocks:
        if origin is None:
            origin = _Origin.near(features, targets)
            gram = np.zeros((features.shape[1],) * 2, order="F")
            # Products of the features, and of the ones, with [1, targets].
            cross = np.zeros((features.shape[1], 1 + targets.shape[1]), order="F")
            sums = np.zeros(1 + targets.shape[1])
        features -= origin.features
        others = np.ones((len(targets), len(sums)), order="F")
        np.subtract(targets, origin.targets, out=others[:, 1:])
        add_products(gram, features)
        if not penalty > _GRAM_MARGIN * _EPS * np.trace(gram):
            return None
        blas.dgemm(1.0, features.T, others, 1.0, cross, overwrite_c=True)
        sums += others.sum(axis=0)
    assert origin is not None
    count, feature_means, target_means = sums[0], cross[:, 0] / sums[0], sums[1:] / sums[0]
    blas.dsyr(-count, feature_means, a=gram, lower=True, overwrite_a=True)
    gram[np.diag_indices_from(gram)] += penalty
    factor = scipy.linalg.cho_factor(gram, lower=True, overwrite_a=True, check_finite=False)
    centred = cross[:, 1:] - np.outer(cross[:, 0], target_means)
    weights = scipy.linalg.cho_solve(factor, centred, check_finite=False)
    return origin.readout(weights, feature_means, target_means)


class Factorization:
    """The triangle R of a QR factorization of [1, features, targets], grown block by block.

    It holds all that the rows say about any penalty. With the ones first, what lies below R's
    first row describes the centred data, which is how the intercept escapes the penalty.
    Without an intercept, that row is a placeholder which gives means of 0.
    """

    def __init__(self, intercept: bool = True) -> None:
        self._intercept = intercept
        self._triangle, self.n_rows = np.empty((0, 0)), 0

    def add(self, blocks: Blocks) -> "Factorization":
        for features, targets in blocks:
            if not self._triangle.size:
                zero = _Origin(np.zeros(features.shape[1]), np.zeros(targets.shape[1]))
                self._origin = _Origin.near(features, targets) if self._intercept else zero
                self._size = 1 + features.shape[1]
                self._triangle = np.zeros((self._size + targets.shape[1],) * 2, order="F")
                self._triangle[0, 0] = not self._intercept
            rows = np.empty((len(features), len(self._triangle)), order="F")
            rows[:, 0] = self._intercept
            _subtract_by_tiles(features, self._origin.features, rows[:, 1 : self._size].T)
            rows[:, self._size :] = targets - self._origin.targets
            stack_under(self._triangle, rows)
            self.n_rows += len(rows)
        if not np.isfinite(self._triangle).all():
            raise FloatingPointError("The reservoir's features are not finite, or overflow.")
        return self

    def energy(self) -> float:
        """The sum of squares of the centred features: the scale on which a penalty is large."""
        return float(np.square(self._triangle[1:, 1 : self._size]).sum())

    def solve(self, penalty: float) -> LinearReadout:
        if not (penalty and self._rounding()):
            return self.path([penalty])[0]
        # Any smaller penalty would only let in rounding errors.
        penalty = max(penalty, self._rounding() ** 2)
        # The penalty is the same as extra rows √penalty·I with targets of 0.
        n = self._size - 1
        centred = self._triangle[1:, 1:].copy(order="F")
        rows = np.sqrt(penalty) * np.eye(n, len(centred), order="F")
        stack_under(centred, rows, triangular=n)
        return self._readout(scipy.linalg.solve_triangular(centred[:n, :n], centred[:n, n:]))

    def path(self, penalties: Iterable[float]) -> list[LinearReadout]:
        """Solutions for many penalties from one SVD. At 0, the solution of least norm."""
        size, triangle = self._size, self._triangle
        left, singular, right = scipy.linalg.svd(triangle[1:size, 1:size], check_finite=False)
        projected = blas.dgemm(1.0, left, triangle[1:size, size:], trans_a=True)
        real = singular > self._rounding()
        readouts = []
        for penalty in penalties:
            gain = np.zeros_like(singular)
            gain[real] = singular[real] / (singular[real] ** 2 + penalty)
            weights = blas.dgemm(1.0, right, gain[:, None] * projected, trans_a=True)
            readouts.append(self._readout(weights))
        return readouts

    def surprise(self, penalties: Iterable[float]) -> Array:
        """``(penalties, outputs)``: −2·log(evidence) a row, up to a constant.

        The evidence is the targets' probability if the weights are drawn from the Gaussian that
        the penalty stands for. It is the log of the mean squared error plus a charge for freedom.
        """
        size, triangle, count = self._size, self._triangle, self.n_rows
        left, singular, _ = scipy.linalg.svd(triangle[1:size, 1:size], check_finite=False)
        explained = blas.dgemm(1.0, left, triangle[1:size, size:], trans_a=True) ** 2
        ratios = singular**2 / np.maximum(np.c_[list(penalties)], self._rounding() ** 2 or 1.0)
        squares = np.square(triangle[size:, size:]).sum(axis=0) + (1 / (1 + ratios)) @ explained
        free = max(count - self._intercept, 1)
        return np.log(squares / free + 1e-32) + np.log1p(ratios).sum(axis=1)[:, None] / free

    def _readout(self, weights: Array) -> LinearReadout:
        means = self._triangle[0] / self._triangle[0, 0]
        return self._origin.readout(weights, means[1 : self._size], means[self._size :])

    def _rounding(self) -> float:
        """Singular values below this are the features' rounding errors, not their content."""
        offset = self._triangle[0, 0] ** 2 * np.square(self._origin.features).sum()
        return _EPS * float(np.sqrt(self.energy() + offset))


@compiled
def _subtract_by_tiles(rows: Array, origin: Array, transposed: Array) -> None:
    """LAPACK wants columns contiguous. Tiles keep both sides of the transposition in cache."""
    for first in range(0, len(rows), 64):
        for column in range(len(origin)):
            for row in range(first, min(first + 64, len(rows))):
                transposed[column, row] = rows[row, column] - origin[column]
