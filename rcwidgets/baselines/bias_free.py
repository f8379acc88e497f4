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
    """x[t] = tanh(A·x[t − 1] + C·u[t]) with a dense A, and a readout with no intercept.

    It is odd: about the training mean, a mirrored history gives the mirrored forecast.

    >>> bias_free_esn().reservoir.bias_scaling
    0.0
    """
    esn = ESN(n_units, spectral_radius, 1.0, input_scaling, 0.0, None, random_state=random_state)
    return Forecaster(esn, ridge, intercept=False)
