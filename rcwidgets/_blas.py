"""Keeping small linear algebra on one thread.

BLAS's threads wait for each other by spinning. On small matrices they gain little, and if another
program is using a core, such as the browser that shows a slider, they are 100 times slower.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

#: The most columns for which one thread is used.
SMALL = 640

_lock = threading.Lock()
_limits = ExitStack()
_n_users = 0


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def threads_for(n_columns: int) -> Iterator[None]:
    """The limit is the whole process's, so it lasts until the last caller has left."""
    global _n_users
    if n_columns > SMALL:
        yield
        return
    with _lock:
        if not _n_users:
            _limits.enter_context(_libraries().limit(limits=1))
        _n_users += 1
    try:
        yield
    finally:
        with _lock:
            _n_users -= 1
            if not _n_users:
                _limits.close()
