"""Sharing compiled work between cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import Any, TypeVar

import numba

from rcwidgets._compile import classes_within

Item = TypeVar("Item")

_WORK_WORTH_A_THREAD = 500_000


def n_threads(work: int, *kernels: Any) -> int:
    """How many threads should share ``work``, counted in unit updates, on these kernels.

    Python objects hold the interpreter and may not be thread-safe. A kernel marked ``uses_blas``
    is left to BLAS's own threads.
    """
    alone = work < _WORK_WORTH_A_THREAD or any(
        not issubclass(kind, tuple) or hasattr(kind, "uses_blas")
        for kind in classes_within(kernels)
    )
    return 1 if alone else numba.config.NUMBA_NUM_THREADS


@cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """Starting threads costs a tenth of a field's step. A forked process needs its own."""
    return ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS)


def run_all(task: Callable[[Any], None], items: Iterable[Any], threads: int) -> None:
    """Share ``items`` between this thread and helpers. An error or interrupt drops the rest."""
    waiting = deque(items)

    def work() -> None:
        try:
            while True:
                try:
                    item = waiting.popleft()
                except IndexError:
                    return
                task(item)
        finally:
            waiting.clear()

    helpers = [_pool(os.getpid()).submit(work) for _ in range(min(len(waiting), threads) - 1)]
    try:
        work()
    finally:
        started = [helper for helper in helpers if not helper.cancel()]
        wait(started)
    for helper in started:
        helper.result()


def ahead(items: Iterator[Item]) -> Iterator[Item]:
    """Yield ``items``, while a helper makes the next one."""
    item = next(items, None)
    while item is not None:
        following = _pool(os.getpid()).submit(next, items, None)
        try:
            yield item
        finally:
            begun = not following.cancel()
            wait([following] * begun)
        item = following.result() if begun else next(items, None)
