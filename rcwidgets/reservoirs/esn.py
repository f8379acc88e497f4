"""The echo state network."""

from copy import copy
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rcwidgets._compile import fused, kernel_method
from rcwidgets._scaling import Scaling
from rcwidgets._validation import (
    Array,
    check_flag,
    check_integer,
    check_number,
    check_seed,
    check_size,
    is_auto,
)
from rcwidgets.reservoirs.activations import Activation, activate, activation_number
from rcwidgets.reservoirs.base import Reservoir, Space
from rcwidgets.reservoirs.weights import Matrix, add_product, distinct_columns, recurrent_matrix


class ESNKernel(NamedTuple):
    recurrent: Matrix
    input_weights: Array  # (channels, units)
    sole_channels: NDArray[np.uint32]  # if each unit hears one channel, which; otherwise empty
    sole_weights: Array
    bias: Array
    leak_rate: float
    activation: int
    n_features: int

    def initial_state(self) -> Array:
        return np.zeros(len(self.bias))

    @kernel_method
    def advance(self, states: Array, inputs: Array, out: Array) -> None:
        self.recurrent.multiply(states, out)
        _finish(self, states, inputs, out)

    @kernel_method
    def observe(self, states: Array, out: Array) -> None:
        n_units = states.shape[1]
        for run in range(len(states)):
            for unit in range(n_units):
                out[run, unit] = states[run, unit]
            squares = out[run, n_units : self.n_features]
            for unit in range(len(squares)):
                squares[unit] = states[run, unit] * states[run, unit]


@fused
def _finish(kernel: ESNKernel, states: Array, inputs: Array, out: Array) -> None:
    """Finish the update, given the recurrent product in ``out``."""
    bias, leak_rate = kernel.bias, kernel.leak_rate
    for run in range(len(states)):
        if len(kernel.sole_channels):
            for unit in range(len(bias)):
                out[run, unit] += (
                    kernel.sole_weights[unit] * inputs[run, kernel.sole_channels[unit]]
                )
        else:
            add_product(kernel.input_weights, inputs[run], out[run])
        for unit in range(len(bias)):
            out[run, unit] += bias[unit]
        activate(kernel.activation, out[run])
        if leak_rate < 1:
            for unit in range(len(bias)):
                out[run, unit] = (1 - leak_rate) * states[run, unit] + leak_rate * out[run, unit]


class ESN(Reservoir):
    r"""The echo state network: a reservoir whose weights are random and fixed.

    .. math:: r_t = (1 - \alpha)\, r_{t-1} + \alpha f(A r_{t-1} + C u_t + b)

    For :math:`N` units and :math:`d` channels, :math:`A` is :math:`N \times N` and :math:`C` is
    :math:`N \times d`. The state starts at 0.

    Parameters
    ----------
    n_units
        Size of the state r.
    spectral_radius
        Largest modulus among the eigenvalues of A. "auto" is 0.6.
    leak_rate
        α, in (0, 1]. "auto" is 0.5. If this, the radius and the input scaling are all "auto",
        a `Forecaster` also tries two gentler settings on a noisy series.
    input_scaling, bias_scaling
        The entries of C and of b are uniform between minus and plus these. "auto" suits d
        standardized channels: 0.4/√d, but 1.25/d for one or two, since those are seldom a system's
        whole state and recovering the rest takes a stronger nonlinearity.
    degree
        Connections into each unit, with uniform weights. None, or ``n_units`` or more, makes A
        dense and Gaussian.
    squared
        Give the readout r and r², instead of r alone.
    random_state
        Seed of the weights, and of a forecaster's training noise. None draws afresh at each fit.
    activation
        f: "tanh", "sin", "sigmoid", "sine_series" or "lobachevsky".
    input_degree
        Channels that each unit hears, chosen at random; all if None. It stands in for d above.

    Examples
    --------
    >>> ESN(n_units=50).states([0.0, 1.0, 0.0, 0.0]).shape
    (4, 50)
    """

    def __init__(
        self,
        n_units: int = 300,
        spectral_radius: float | Literal["auto"] = "auto",
        leak_rate: float | Literal["auto"] = "auto",
        input_scaling: float | Literal["auto"] = "auto",
        bias_scaling: float = 1.0,
        degree: int | None = 6,
        squared: bool = False,
        random_state: int | None = 0,
        activation: Activation = "tanh",
        input_degree: int | None = None,
    ):
        self.n_units = n_units
        self.spectral_radius = spectral_radius
        self.leak_rate = leak_rate
        self.input_scaling = input_scaling
        self.bias_scaling = bias_scaling
        self.degree = degree
        self.squared = squared
        self.random_state = random_state
        self.activation = activation
        self.input_degree = input_degree

    def build(self, scaling: Scaling) -> ESNKernel:
        n_units = check_integer("n_units", self.n_units, 1)
        radius, leak_rate = 0.6, 0.5
        if not is_auto("spectral_radius", self.spectral_radius):
            radius = check_number("spectral_radius", self.spectral_radius, 0)
        if not is_auto("leak_rate", self.leak_rate):
            leak_rate = check_number("leak_rate", self.leak_rate, 0, 1, above=True)
        n_channels = len(scaling.scale)
        heard = n_channels
        if self.input_degree is not None:
            heard = min(check_integer("input_degree", self.input_degree, 1), n_channels)
        if is_auto("input_scaling", self.input_scaling):
            input_scaling = 1.25 / heard if heard < 3 else 0.4 / heard**0.5
        else:
            input_scaling = check_number("input_scaling", self.input_scaling, 0)
        bias_scaling = check_number("bias_scaling", self.bias_scaling, 0)
        degree = None if self.degree is None else check_integer("degree", self.degree, 1)
        n_features = n_units * (2 if check_flag("squared", self.squared) else 1)
        activation = activation_number(self.activation)
        seed = check_seed(self.random_state)
        check_size(f"A readout for n_units={n_units}", n_features**2)

        rng = np.random.default_rng([seed, 1])
        bias = bias_scaling * rng.uniform(-1, 1, n_units)
        input_weights = input_scaling * rng.uniform(-1, 1, (n_channels, n_units))
        if heard < n_channels:
            connected = np.zeros_like(input_weights)
            connected[distinct_columns(n_units, n_channels, heard, rng).T, np.arange(n_units)] = 1
            input_weights *= connected
        sole = np.abs(input_weights).argmax(axis=0)[: n_units * (heard == 1 < n_channels)]
        recurrent = recurrent_matrix(n_units, degree, radius, seed)
        return ESNKernel(
            recurrent,
            input_weights,
            sole.astype(np.uint32),
            input_weights.sum(axis=0),
            bias,
            leak_rate,
            activation,
            n_features,
        )

    def for_noise(self) -> list[Reservoir]:
        if not self.spectral_radius == self.leak_rate == self.input_scaling == "auto":
            return []
        # Noise is averaged best by a reservoir that is nearly linear and remembers for long.
        gentle = {"spectral_radius": 0.95, "input_scaling": 0.1}
        return [copy(self).set_params(leak_rate=leak, **gentle) for leak in (0.1, 1.0)]

    def miniature(self) -> Reservoir:
        return copy(self).set_params(n_units=min(check_integer("n_units", self.n_units, 1), 100))

    def search_space(self) -> Space:
        return {
            "spectral_radius": (0.01, 1.5, "log"),
            "leak_rate": [0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1.0],
            "input_scaling": (0.02, 3.0, "log"),
            "bias_scaling": (0.1, 3.0, "log"),
            "squared": [False, True],
        }
