"""A way for slow compute functions to say how far they are."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from rcwidgets._validation import check_number

_listener: ContextVar[Callable[[float], None] | None] = ContextVar("progress", default=None)


def report_progress(fraction: float) -> None:
    """Fill the bar of the live figure being computed to ``fraction``. Elsewhere it does nothing."""
    fraction = check_number("fraction", fraction, 0, 1)
    if listener := _listener.get():
        listener(fraction)


@contextmanager
def reporting_to(listener: Callable[[float], None]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
