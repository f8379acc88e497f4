"""Compilation with numba, and the kernels that let one loop serve every model.

A *kernel* is a ``NamedTuple`` of arrays and numbers whose methods carry ``@kernel_method``.
A loop decorated with ``@kernel_loop`` calls those methods, and is compiled once for each kind of
kernel. Given any other object with the same methods, the loop's source runs as plain Python.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import overload_method

Function = TypeVar("Function", bound=Callable[..., Any])

# NumPy's error model drops the zero check before each division, which would block vectorization.
_OPTIONS = {"error_model": "numpy", "nogil": True, "forceinline": True}


@cache
def _source_digest() -> str:
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    with_kernels = b"".join(text for text in sources if b"rcwidgets._compile" in text)
    return hashlib.sha256(with_kernels).hexdigest()[:12]


def _is_ours(definition: Any) -> bool:
    return definition.__module__.startswith("rcwidgets.")


def compiled(function: Function, fastmath: Iterable[str] = (), allocates: bool = False) -> Function:
    """Compile ``function`` on its first call. The library's own functions are cached on disk."""
    flags = set(fastmath) or False
    if not _is_ours(function):
        return numba.njit(fastmath=flags, _nrt=True, **_OPTIONS)(function)
    # numba names a cache file after the function and misses edits to callees in other files.
    # With the digest in the name, an edit to any compiled source retires every cached kernel.
    function.__qualname__ += f"_{_source_digest()}"
    # Counting references to arrays takes a third of a small reservoir's step. Without it, compiled
    # code cannot allocate, so callers pass their scratch space in.
    return numba.njit(cache=True, fastmath=flags, _nrt=allocates, **_OPTIONS)(function)


def fused(function: Function) -> Function:
    """Like `compiled`, with fused multiply-adds: faster, but the last bit depends on the CPU."""
    return compiled(function, fastmath=["contract"])


def reordered(function: Function) -> Function:
    """Like `fused`, with sums taken in any order, so that dot products vectorize."""
    return compiled(function, fastmath=["contract", "reassoc"])


def allocating(function: Function) -> Function:
    """Like `compiled`, for code that makes arrays or calls BLAS."""
    return compiled(function, allocates=True)


def kernel_method(method: Function) -> Function:
    """Compile a kernel's method, and let compiled loops call it."""
    _expose(method.__name__)
    return compiled(method)


@cache
def _expose(name: str) -> None:
    @overload_method(numba.types.BaseNamedTuple, name, jit_options=_OPTIONS)
    def resolve(kernel: Any, *arguments: Any) -> Any:
        method = getattr(kernel.instance_class, name)

        def call(kernel: Any, *arguments: Any) -> Any:
            return method(kernel, *arguments)

        return call


def _classes_within(value: Any) -> Iterator[type]:
    """The classes of everything in ``value`` that is not an array or a number."""
    if isinstance(value, tuple):
        if hasattr(value, "_fields"):
            yield type(value)
        for part in value:
            yield from _classes_within(part)
    elif not isinstance(value, (int, float)) and not hasattr(value, "dtype"):
        yield type(value)


def kernel_loop(loop: Function) -> Function:
    """Run ``loop`` compiled if its arguments are kernels and arrays, and as Python otherwise."""
    cached = compiled(loop)

    @cache
    def version_for(classes: tuple[type, ...]) -> Callable[..., Any]:
        if not all(issubclass(kind, tuple) for kind in classes):
            return loop
        if all(map(_is_ours, classes)):
            return cached
        # A user's kernel may be edited at any time, and cannot be loaded by other processes.
        return numba.njit(**_OPTIONS)(loop)

    @wraps(loop)
    def run(*arguments: Any) -> Any:
        return version_for(tuple(_classes_within(arguments)))(*arguments)

    return cast(Function, run)


N_THREADS: int = numba.config.NUMBA_NUM_THREADS
_WORK_WORTH_A_THREAD = 500_000


def run_all(task: Callable[[Any], Any], items: list[Any], work: int) -> list[Any]:
    """Map ``task`` over ``items``, on all cores if ``work`` (in unit updates) repays threads."""
    if min(len(items), N_THREADS) < 2 or work < _WORK_WORTH_A_THREAD:
        return [task(item) for item in items]
    with ThreadPoolExecutor(N_THREADS) as pool:
        return list(pool.map(task, items))
