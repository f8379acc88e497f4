"""Random recurrent matrices, their products with states, and their spectral radius."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import scipy.linalg
import scipy.sparse
from numpy.typing import NDArray
from scipy.sparse.linalg import LinearOperator, eigs

from rcwidgets._blas import threads_for
from rcwidgets._compile import allocating, fused, kernel_loop, kernel_method
from rcwidgets._validation import Array

USUAL_DEGREE = 6


class SparseMatrix(NamedTuple):
    """Row i has ``values[i, k]`` in column ``columns[i, k]``: equally many entries a row."""

    values: Array
    columns: NDArray[np.uint32]  # unsigned, so that compiled code skips the check for negatives

    @kernel_method
    def multiply(self, vectors: Array, out: Array) -> None:
        degree = self.values.shape[1]
        if degree == USUAL_DEGREE:  # as a constant, it lets the compiler unroll the inner loop
            _sparse_product(self.values, self.columns, USUAL_DEGREE, vectors, out)
        elif degree == 3:
            _sparse_product(self.values, self.columns, 3, vectors, out)
        else:
            _sparse_product(self.values, self.columns, degree, vectors, out)

    def toarray(self) -> Array:
        n_units, degree = self.values.shape
        rows = np.repeat(np.arange(n_units), degree)
        entries = self.values.ravel(), (rows, self.columns.ravel())
        return scipy.sparse.coo_array(entries, shape=(n_units, n_units)).toarray()


class DenseMatrix(NamedTuple):
    values: Array

    @property
    def uses_blas(self) -> bool:
        return True

    @kernel_method
    def multiply(self, vectors: Array, out: Array) -> None:
        _dense_product(self.values, vectors, out)

    def toarray(self) -> Array:
        return self.values


Matrix = SparseMatrix | DenseMatrix


@allocating
def _dense_product(values: Array, vectors: Array, out: Array) -> None:
    if len(vectors) == 1:
        np.dot(values, vectors[0], out[0])
    else:
        np.dot(vectors, values.T, out)


@fused
def _sparse_product(values: Array, columns: Any, degree: int, vectors: Array, out: Array) -> None:
    # Four runs at a time share the loads of each weight and column.
    grouped = len(vectors) // 4 * 4
    for run in range(0, grouped, 4):
        _for_runs(values, columns, degree, 4, vectors[run:], out[run:])
    for run in range(grouped, len(vectors)):
        _for_runs(values, columns, degree, 1, vectors[run:], out[run:])


@fused
def _for_runs(
    values: Array, columns: Any, degree: int, count: int, vectors: Array, out: Array
) -> None:
    for unit in range(len(values)):
        a = b = c = d = 0.0
        for k in range(degree):
            value, column = values[unit, k], columns[unit, k]
            a += value * vectors[0, column]
            if count == 4:
                b += value * vectors[1, column]
                c += value * vectors[2, column]
                d += value * vectors[3, column]
        out[0, unit] = a
        if count == 4:
            out[1, unit], out[2, unit], out[3, unit] = b, c, d


@fused
def add_product(rows: Array, vector: Array, out: Array) -> None:
    """out += vector·rows. Six rows at a time saves most of the loads and stores of ``out``."""
    grouped = len(rows) // 6 * 6
    for first in range(0, grouped, 6):
        w, u = rows[first:], vector[first:]
        u0, u1, u2, u3, u4, u5 = u[0], u[1], u[2], u[3], u[4], u[5]
        for i in range(len(out)):
            total = out[i] + w[0, i] * u0 + w[1, i] * u1 + w[2, i] * u2
            out[i] = total + w[3, i] * u3 + w[4, i] * u4 + w[5, i] * u5
    for row in range(grouped, len(rows)):
        value = vector[row]
        for i in range(len(out)):
            out[i] += rows[row, i] * value


def recurrent_matrix(n_units: int, degree: int | None, radius: float, seed: int) -> Matrix:
    """Uniform weights on ``degree`` random connections a unit; if None, dense and Gaussian."""
    matrix = _with_unit_radius(n_units, degree, seed)
    return matrix._replace(values=matrix.values * radius)


# A slider on the radius, or on any later parameter, then only rescales.
@lru_cache(maxsize=8)
def _with_unit_radius(n_units: int, degree: int | None, seed: int) -> Matrix:
    rng = np.random.default_rng([seed, 0])
    matrix: Matrix
    if degree is None or degree >= n_units:
        matrix = DenseMatrix(rng.normal(0, n_units**-0.5, (n_units, n_units)))
    else:
        # Bounded, since one large weight on a short cycle would set the radius all by itself.
        values = rng.uniform(-1, 1, (n_units, degree)) * (3 / degree) ** 0.5
        matrix = SparseMatrix(values, distinct_columns(n_units, n_units, degree, rng))
    return matrix._replace(values=matrix.values / spectral_radius(matrix))


def distinct_columns(
    n_rows: int, n_columns: int, degree: int, rng: np.random.Generator
) -> NDArray[np.uint32]:
    """Floyd's sampling without replacement, for all rows at once."""
    columns = np.empty((degree, n_rows), np.uint32)
    for k, largest in enumerate(range(n_columns - degree, n_columns)):
        draws = rng.integers(largest + 1, size=n_rows, dtype=np.uint32)
        columns[k] = np.where((columns[:k] == draws).any(axis=0), largest, draws)
    return np.ascontiguousarray(columns.T)


def spectral_radius(matrix: Matrix) -> float:
    """The largest modulus among the eigenvalues of a matrix whose radius is of order 1.

    A random matrix crowds its eigenvalues at the rim, where Arnoldi's method is slow and may
    settle on the runner-up. A power of the matrix spreads them out first.
    """
    n_units, degree = matrix.values.shape
    if n_units > 50 and degree > 1:
        power = 32 if isinstance(matrix, SparseMatrix) else 8
        scratch = np.empty((1, n_units))

        def times_power(vector: Array) -> Array:
            product = np.array(vector, ndmin=2)
            _multiply_twice_over(matrix, product, scratch, power // 2)
            return product

        operator = LinearOperator((n_units, n_units), times_power, dtype=np.float64)
        start = np.random.default_rng(0).normal(size=n_units)
        with threads_for(n_units if isinstance(matrix, DenseMatrix) else 0):
            largest = eigs(operator, k=2, v0=start, tol=1e-13, return_eigenvectors=False)
        return float(np.abs(largest).max() ** (1 / power))
    # One connection a unit makes cycles, whose eigenvalues tie; no iteration separates those.
    return float(np.abs(scipy.linalg.eigvals(matrix.toarray())).max())


@kernel_loop
def _multiply_twice_over(matrix: Matrix, vectors: Array, scratch: Array, repeats: int) -> None:
    for _ in range(repeats):
        matrix.multiply(vectors, scratch)
        matrix.multiply(scratch, vectors)
