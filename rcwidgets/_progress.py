"""A way for slow work to say how far it is."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from rcwidgets._validation import check_number

_listener: ContextVar[Callable[[float], None] | None] = ContextVar("progress", default=None)


def tell(message: str) -> None:
    """Tell whoever is waiting. A notebook that runs headless has nobody, and keeps its output."""
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    kernel = getattr(shell, "kernel", None)
    if not kernel or kernel.get_parent().get("content", {}).get("allow_stdin", True):
        print(message, file=sys.stderr, flush=True)


def report_progress(fraction: float) -> None:
    """Fill the bar of the live figure being computed to ``fraction``. Elsewhere it does nothing.

    Examples
    --------
    >>> for done in range(10):
    ...     report_progress(done / 10)
    """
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


@contextmanager
def progress_bar(
    total: int, description: str, shown: bool = True, delay: float = 0.0
) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with each count of work done.

    Inside a live figure it fills the figure's bar. Elsewhere a bar appears after ``delay`` seconds.
    """
    from tqdm.auto import tqdm  # it loads ipywidgets

    listener, done = _listener.get(), 0
    options = {"desc": description, "delay": delay, "disable": bool(listener) or not shown}
    with tqdm(total=total, leave=False, **options) as bar:

        def advance(count: int) -> None:
            nonlocal done
            done += count
            bar.update(count)
            if listener:
                listener(min(done / total, 1.0))

        yield advance


@contextmanager
def progress_between(start: float, stop: float) -> Iterator[None]:
    """Let one stage of the work fill only this part of a live figure's bar."""
    listener = _listener.get() or (lambda _: None)
    with reporting_to(lambda fraction: listener(start + (stop - start) * fraction)):
        yield
