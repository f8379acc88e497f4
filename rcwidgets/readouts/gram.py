"""BLAS's symmetric update, called so that other threads can run meanwhile."""

import ctypes

import numpy as np
from numba.extending import get_cython_function_address

from rcwidgets._validation import Array

# SciPy's own wrapper of this routine holds the interpreter. ctypes lets go of it.
_DSYRK = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 10)(
    get_cython_function_address("scipy.linalg.cython_blas", "dsyrk")
)


def add_products(gram: Array, rows: Array) -> None:
    """Add rowsᵀ·rows to the lower triangle of ``gram``, which is in Fortran's order."""
    rows = np.ascontiguousarray(rows, np.float64)
    count, size = (ctypes.byref(ctypes.c_int(length)) for length in rows.shape)
    one = ctypes.byref(ctypes.c_double(1.0))
    _DSYRK(b"L", b"N", size, count, one, rows.ctypes.data, size, one, gram.ctypes.data, size)
