"""Timing calls side by side."""

import time
from collections.abc import Callable

ROUNDS, TURN_SECONDS = 3, 0.25
# After this long, a call is too slow for warm-up or drift to matter.
LONG_SECONDS = 2.0


def best_times(calls: dict[str, Callable]) -> dict[str, float]:
    """The shortest time of each call. They take turns, so that drift affects all alike.

    A turn is long enough for the previous caller's BLAS threads to stop spinning.
    """
    best = dict.fromkeys(calls, float("inf"))
    for round_ in range(ROUNDS):
        for name, call in calls.items():
            turn_ends = time.perf_counter() + TURN_SECONDS
            while not (round_ > 1 and best[name] > LONG_SECONDS):
                start = time.perf_counter()
                call()
                best[name] = min(best[name], time.perf_counter() - start)
                if time.perf_counter() > turn_ends:
                    break
    return best


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1e3 * seconds:.3g} ms"
