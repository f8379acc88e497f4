"""Checks of parameters. Every error names the parameter, its range and what it was given."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import NotFittedError

Array = NDArray[np.float64]

MAX_ARRAY_BYTES = 8 * 2**30


def check_number(
    name: str, value: Any, low: float = -math.inf, high: float = math.inf, *, above: bool = False
) -> float:
    """Return ``value`` as a finite float in [low, high], or in (low, high] if ``above``."""
    opening = "(" if above or low == -math.inf else "["
    closing = ")" if high == math.inf else "]"
    message = f"{name} must be a number in {opening}{low:g}, {high:g}{closing}, got {value!r}."
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(message)
    number = float(value)
    if not (math.isfinite(number) and low <= number <= high) or (above and number == low):
        raise ValueError(message)
    return number


def check_integer(name: str, value: Any, low: int, high: float = math.inf) -> int:
    limits = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
    message = f"{name} must be an integer {limits}, got {value!r}."
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(message)
    if not low <= int(value) <= high:
        raise ValueError(message)
    return int(value)


def check_flag(name: str, value: Any) -> bool:
    if not isinstance(value, (bool, np.bool_)):
        raise TypeError(f"{name} must be True or False, got {value!r}.")
    return bool(value)


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    if value not in list(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, got {value!r}.")


def is_auto(name: str, value: Any) -> bool:
    if isinstance(value, str) and value != "auto":
        raise ValueError(f'{name} must be "auto" or a number, got {value!r}.')
    return isinstance(value, str)


def check_seed(random_state: Any) -> int:
    """Return the seed to use. A generator is refused, since using it twice gives two answers."""
    if random_state is None:
        return int(np.random.default_rng().integers(2**63))
    return check_integer("random_state", random_state, 0)


def is_regressor(value: Any) -> bool:
    methods = ("fit", "predict", "get_params")
    return not isinstance(value, type) and all(hasattr(value, name) for name in methods)


def check_fitted(estimator: Any, attribute: str) -> None:
    # scikit-learn's check_is_fitted takes as long as a short forecast.
    if not hasattr(estimator, attribute):
        raise NotFittedError(f"This {type(estimator).__name__} is not fitted yet. Call fit first.")


def check_size(cause: str, n_values: int) -> None:
    """Refuse an array of ``n_values`` floats that is past the limit, before allocating it."""
    if 8 * n_values > MAX_ARRAY_BYTES:
        raise ValueError(
            f"{cause} needs an array of {8 * n_values / 2**30:,.1f} GiB; "
            f"the limit is {MAX_ARRAY_BYTES // 2**30} GiB."
        )
