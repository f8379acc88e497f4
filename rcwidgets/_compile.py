"""Compilation with numba, and the kernels that let one loop serve every model.

A *kernel* is a ``NamedTuple`` of arrays and numbers whose methods carry ``@kernel_method``.
A loop decorated with ``@kernel_loop`` calls those methods, and is compiled once for each kind of
kernel. Given any other object with the same methods, the loop's source runs as plain Python.
"""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import overload_method

from rcwidgets._progress import tell

Function = TypeVar("Function", bound=Callable[..., Any])

# NumPy's error model drops the zero check before each division, which would block vectorization.
_OPTIONS = {"error_model": "numpy", "nogil": True, "forceinline": True}


@cache
def _source_digest() -> str:
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    with_kernels = b"".join(text for text in sources if b"rcwidgets._compile" in text)
    return hashlib.sha256(with_kernels).hexdigest()[:12]


def _is_ours(definition: Any) -> bool:
    return (definition.__module__ or "").startswith("rcwidgets.")


class _Notice(event.Listener):
    """Says once why the program has paused. A kernel read from the disk does not come here."""

    said = False

    def on_start(self, started: Any) -> None:
        if not self.said and _is_ours(started.data["dispatcher"].py_func):
            self.said = True
            tell("rcwidgets is compiling. Each kind of model takes some seconds, once per machine.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Notice())


def _jit(function: Any, *, on_disk: bool, allocates: bool, fastmath: Iterable[str] = ()) -> Any:
    if on_disk:
        # numba names a cache file after the function and misses edits to callees in other files.
        # With the digest in the name, an edit to any compiled source retires every cached kernel.
        function.__qualname__ += f"_{_source_digest()}"
    # Counting references to arrays takes a third of a small reservoir's step. Without it, compiled
    # code cannot allocate, so callers pass their scratch space in.
    options = {"fastmath": set(fastmath) or False, "_nrt": allocates}
    with suppress(RuntimeError):  # neither the package's folder nor the user's is writable
        return numba.njit(cache=on_disk, **options, **_OPTIONS)(function)
    return numba.njit(**options, **_OPTIONS)(function)


def compiled(function: Function) -> Function:
    """Compile a function of arrays and numbers on its first call, and cache it on disk."""
    return _jit(function, on_disk=True, allocates=False)


def fused(function: Function) -> Function:
    """Like `compiled`, with fused multiply-adds: faster, but the last bit depends on the CPU."""
    return _jit(function, on_disk=True, allocates=False, fastmath=["contract"])


def reordered(function: Function) -> Function:
    """Like `fused`, with sums taken in any order, so that dot products vectorize."""
    return _jit(function, on_disk=True, allocates=False, fastmath=["contract", "reassoc"])


def allocating(function: Function) -> Function:
    """Like `compiled`, for code that makes arrays or calls BLAS."""
    return _jit(function, on_disk=True, allocates=True)


def kernel_method(method: Function, allocates: bool = False) -> Function:
    """Compile a kernel's method, and let compiled loops call it.

    The method takes arrays and numbers, and must be code that numba can compile.

    Parameters
    ----------
    method
        A method of a ``NamedTuple``, such as the ``advance`` or ``observe`` of a `Kernel`.
    allocates
        Whether one of the library's own methods makes arrays. Yours always may.

    Returns
    -------
    callable
        The method, which Python can still call.

    Examples
    --------
    >>> from typing import NamedTuple
    >>> class Gain(NamedTuple):
    ...     factor: float
    ...     @kernel_method
    ...     def amplify(self, value):
    ...         return self.factor * value
    >>> Gain(2.0).amplify(1.5)
    3.0
    """
    _expose(method.__name__)
    from_python: Any = kernel_loop(method, allocates)
    allocates = allocates or not _is_ours(method)
    from_python.from_compiled = _jit(method, on_disk=False, allocates=allocates)
    return from_python


def allocating_method(method: Function) -> Function:
    """Like `kernel_method`, for one of ours that makes arrays."""
    return kernel_method(method, allocates=True)


@cache
def _expose(name: str) -> None:
    @overload_method(numba.types.BaseNamedTuple, name, jit_options=_OPTIONS)
    def resolve(kernel: Any, *arguments: Any) -> Any:
        method = getattr(kernel.instance_class, name).from_compiled

        def call(kernel: Any, *arguments: Any) -> Any:
            return method(kernel, *arguments)

        return call


_PLAIN = {np.ndarray, int, float, bool}


def classes_within(values: tuple[Any, ...]) -> list[type]:
    """The classes of everything in ``values`` that is not an array or a number."""
    found: list[type] = []
    for value in values:
        if type(value) in _PLAIN:  # a Python loop comes here at every step
            continue
        if isinstance(value, tuple):
            found += [type(value)] * hasattr(value, "_fields") + classes_within(value)
        elif not isinstance(value, (int, float)) and not hasattr(value, "dtype"):
            found.append(type(value))
    return found


def kernel_loop(loop: Function, allocates: bool = False) -> Function:
    """Run ``loop`` compiled if its arguments are kernels and arrays, and as Python otherwise."""
    cached = _jit(loop, on_disk=True, allocates=allocates) if _is_ours(loop) else None

    @cache
    def version_for(classes: tuple[type, ...]) -> Callable[..., Any]:
        if not all(issubclass(kind, tuple) for kind in classes):
            return loop
        if cached and all(map(_is_ours, classes)):
            return cached
        # A user's kernel may be edited at any time, and cannot be loaded by other processes.
        return _jit(loop, on_disk=False, allocates=True)

    @wraps(loop)
    def run(*arguments: Any) -> Any:
        return version_for(tuple(classes_within(arguments)))(*arguments)

    return cast(Function, run)


def allocating_loop(loop: Function) -> Function:
    """Like `kernel_loop`, for one that makes arrays."""
    return kernel_loop(loop, allocates=True)


@compiled
def copy_rows(source: np.ndarray, target: np.ndarray) -> None:
    # Slice assignment takes numba seconds to compile.
    for run in range(source.shape[0]):
        for entry in range(source.shape[1]):
            target[run, entry] = source[run, entry]
