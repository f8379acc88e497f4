"""Adding rows to a Gram matrix or a QR factorization, while other threads run.

SciPy's own wrappers of these routines hold the interpreter. ctypes lets go of it.
"""

import ctypes
from typing import Any

import numpy as np
from numba.extending import get_cython_function_address

from rcwidgets._validation import Array

_QR_PANEL = 32


def _routine(library: str, name: str, n_arguments: int) -> Any:
    address = get_cython_function_address(f"scipy.linalg.cython_{library}", name)
    return ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * n_arguments)(address)


_DSYRK, _DTPQRT = _routine("blas", "dsyrk", 10), _routine("lapack", "dtpqrt", 12)


def _integers(*values: int) -> list[Any]:
    return [ctypes.byref(ctypes.c_int(value)) for value in values]


def add_products(gram: Array, rows: Array) -> None:
    """Add rowsᵀ·rows to the lower triangle of ``gram``, which is in Fortran's order."""
    rows = np.ascontiguousarray(rows, np.float64)
    count, size = _integers(*rows.shape)
    one = ctypes.byref(ctypes.c_double(1.0))
    _DSYRK(b"L", b"N", size, count, one, rows.ctypes.data, size, one, gram.ctypes.data, size)


def stack_under(triangle: Array, rows: Array, triangular: int = 0) -> None:
    """Turn ``triangle`` into the R of itself above ``rows``, the last ``triangular`` of which are
    upper triangular. Both are in Fortran's order, and ``rows`` is overwritten.
    """
    width = min(_QR_PANEL, len(triangle))
    count, size, special, panel, status = _integers(*rows.shape, triangular, width, 0)
    factors, work = np.empty((2, width * len(triangle)))
    top, bottom, t, w = (array.ctypes.data for array in (triangle, rows, factors, work))
    _DTPQRT(count, size, special, panel, top, size, bottom, count, t, panel, w, status)
