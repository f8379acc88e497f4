"""The settings among which a search chooses."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

from rcwidgets._validation import check_number
from rcwidgets.baselines import GRU
from rcwidgets.forecasting import Forecaster
from rcwidgets.reservoirs.base import Space, nested_space


def search_space(model: Any) -> Space:
    """What `tune` varies for ``model`` by default, under the names that ``set_params`` takes.

    A list gives values to try. ``(low, high)`` is a range, of integers if both ends are, and
    ``(low, high, "log")`` spreads evenly over its powers of ten.

    Parameters
    ----------
    model
        A `Forecaster` or a `GRU`.

    Returns
    -------
    dict
        From each parameter's name to its values or its range.

    Examples
    --------
    >>> from rcwidgets import NGRC, Forecaster
    >>> search_space(Forecaster(NGRC()))["reservoir__degree"]
    (1, 4)
    """
    if isinstance(model, GRU):
        return {"n_units": (8, 128, "log"), "learning_rate": (1e-3, 3e-2, "log")}
    if not isinstance(model, Forecaster):
        raise TypeError(f"model must be a Forecaster or a GRU, got {model!r}.")
    space = nested_space(model.checked_reservoir())
    space["noise"] = [0.0, 1e-6, 1e-4, 1e-2]
    if model.ridge != "auto" and model.readout is None:
        space["ridge"] = (1e-24, 10.0, "log")
    return space


def distributions(space: Any) -> dict[str, Any]:
    """``space`` as Optuna's distributions. A list becomes a choice among its positions."""
    from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution

    if not (isinstance(space, Mapping) and space):
        raise TypeError(f"space must be a dict with at least one parameter, got {space!r}.")
    made: dict[str, Any] = {}
    for name, values in space.items():
        if isinstance(values, list) and values:
            made[name] = CategoricalDistribution(range(len(values)))
        elif isinstance(values, tuple) and len(values) >= 2 and values[2:] in ((), ("log",)):
            log, whole = len(values) == 3, all(isinstance(end, Integral) for end in values[:2])
            floor = 0 if log else -float("inf")
            low = check_number(f"The low end of {name}", values[0], floor, above=log)
            check_number(f"The high end of {name}", values[1], low)
            made[name] = (IntDistribution if whole else FloatDistribution)(
                values[0], values[1], log=log
            )
        else:
            raise TypeError(
                f'space[{name!r}] must be a list of values, (low, high) or (low, high, "log"); '
                f"got {values!r}."
            )
    return made
