"""The local-state forecaster of Nakano, Baur and Räth."""

from collections.abc import Callable
from typing import Any, get_args

from rcwidgets._validation import check_choice
from rcwidgets.forecasting import Forecaster
from rcwidgets.reservoirs import ESN, Hybrid, LocalStates
from rcwidgets.reservoirs.hybrid import Mode


def local_esn(
    n_units: int = 400,
    knowledge: Callable[[Any], Any] | None = None,
    mode: Mode = "output",
    *,
    shared: bool = True,
    tuned: bool = False,
    random_state: int | None = 0,
    progress: bool = True,
) -> Forecaster:
    """The settings of Nakano, Baur and Räth for the Barkley medium.

    They are a patch of 3, a spectral radius of 0.5, squared features, and a penalty and noise of
    10⁻⁶. The paper leaves the rest open: here each unit has three connections and one input, and
    the input weights and a bias are uniform within ±0.5.

    Parameters
    ----------
    n_units
        Units at each site.
    knowledge, mode
        As in `Hybrid`. With no knowledge model, the reservoirs work alone.
    shared, progress
        As in `LocalStates`.
    tuned
        Use our best settings for clean data instead: a radius of 0.02, a penalty of 10⁻¹⁰ and no
        noise.
    random_state
        Seed of the weights and of the noise.

    Returns
    -------
    Forecaster
        Not yet fitted. It takes ``(time, rows, columns, variables)``.

    Examples
    --------
    >>> local_esn(100).reservoir.patch
    3
    """
    check_choice("mode", mode, (*get_args(Mode), None) if knowledge is None else get_args(Mode))
    radius, ridge, noise = (0.02, 1e-10, 0.0) if tuned else (0.5, 1e-6, 1e-6)
    esn = ESN(n_units, radius, 1.0, 0.5, 0.5, 3, True, random_state, input_degree=1)
    local = LocalStates(esn, 3, shared, progress=progress)
    reservoir = local if knowledge is None else Hybrid(local, knowledge, mode)
    return Forecaster(reservoir, ridge, standardize=False, noise=noise)
