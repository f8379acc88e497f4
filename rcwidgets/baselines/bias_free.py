"""The echo state network that Viehweg, Poll and Mäder compare with."""

from typing import Literal

from rcwidgets.forecasting import Forecaster
from rcwidgets.reservoirs import ESN


def bias_free_esn(
    n_units: int = 300,
    spectral_radius: float = 1.0,
    input_scaling: float = 0.5,
    ridge: float | Literal["auto"] = "auto",
    random_state: int | None = 0,
) -> Forecaster:
    r"""The network that Viehweg, Poll and Mäder compare with: dense, with no leak or constant.

    .. math::

        r_t &= \tanh(A r_{t-1} + C u_t) \\
        \hat u_{t+1} &= W r_t

    It is odd: about the training mean, a mirrored history gives the mirrored forecast.

    Parameters
    ----------
    n_units, spectral_radius, input_scaling, random_state
        As in `ESN`.
    ridge
        As in `Forecaster`.

    Returns
    -------
    Forecaster
        Not yet fitted.

    Examples
    --------
    >>> bias_free_esn().reservoir.bias_scaling
    0.0
    """
    esn = ESN(n_units, spectral_radius, 1.0, input_scaling, 0.0, None, random_state=random_state)
    return Forecaster(esn, ridge, intercept=False)
