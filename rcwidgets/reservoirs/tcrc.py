"""Temporal convolution reservoir computing: layers of products of neighbouring inputs."""

from typing import Literal, NamedTuple

import numpy as np

from rcwidgets._compile import allocating, copy_rows, kernel_method
from rcwidgets._scaling import Scaling
from rcwidgets._validation import (
    Array,
    check_choice,
    check_integer,
    check_number,
    check_seed,
    is_auto,
)
from rcwidgets.reservoirs.activations import Activation, activate, activation_number
from rcwidgets.reservoirs.base import Reservoir, Space
from rcwidgets.reservoirs.chaotic_weights import chebyshev_weights, logistic_weights
from rcwidgets.reservoirs.delay_line import check_feature_count, shift_in

Expansion = Literal["logistic", "chebyshev", "random"] | None

_GAINS = {"sine_series": 1.0, "lobachevsky": 4.0}


class TCRCKernel(NamedTuple):
    weights: Array  # times the gain: (nN, N) if dense, (n, N) for chains, (0, N) for neither
    dense: bool
    extended: bool
    input_scaling: float
    input_offset: float
    n_layers: int
    activation: int
    memory: int
    n_channels: int
    n_features: int

    def initial_state(self) -> Array:
        return np.zeros(self.memory * self.n_channels)

    @kernel_method
    def advance(self, states: Array, inputs: Array, out: Array) -> None:
        shift_in(states, inputs, out)

    @kernel_method
    def observe(self, states: Array, out: Array) -> None:
        _features(self, states, out)


@allocating
def _features(kernel: TCRCKernel, windows: Array, out: Array) -> None:
    n_runs, width = windows.shape
    weights, size = kernel.weights, kernel.weights.shape[1]
    stacks, inputs = np.empty((n_runs, size)), np.empty(width)
    for run in range(n_runs):
        _stack_layers(kernel, windows[run], inputs, stacks[run])
    if kernel.extended:
        copy_rows(windows, out)
    first = width if kernel.extended else 0
    if not len(weights):
        copy_rows(stacks, out[:, first:])
        return
    if kernel.dense:
        products = np.dot(weights, stacks[0]).reshape(1, -1) if n_runs == 1 else stacks @ weights.T
        copy_rows(products, out[:, first:])
    for run in range(n_runs):
        if not kernel.dense:
            for link in range(len(weights)):
                copies = out[run, first + link * size :]
                for entry in range(size):
                    copies[entry] = weights[link, entry] * stacks[run, entry]
        activate(kernel.activation, out[run, first:])


@allocating
def _stack_layers(kernel: TCRCKernel, window: Array, scratch: Array, stack: Array) -> None:
    width = len(window)
    below = stack[:width] if kernel.extended else scratch
    for entry in range(width):
        below[entry] = kernel.input_scaling * window[entry] + kernel.input_offset
    filled = width if kernel.extended else 0
    for _ in range(kernel.n_layers):
        layer = stack[filled : filled + len(below) - 1]
        for entry in range(len(layer)):
            layer[entry] = below[entry] * below[entry + 1]
        activate(kernel.activation, layer)
        below, filled = layer, filled + len(layer)


class TCRC(Reservoir):
    r"""Temporal convolution reservoir computing: layers of products of neighbours in time.

    .. math::

        w_t &= (u_t,\ u_{t-1},\ \dots,\ u_{t-\delta}) \\
        h^0 &= a\, w_t + b \\
        h^l_i &= f(h^{l-1}_i\, h^{l-1}_{i+1}) \\
        z &= [h^0; h^1; \dots; h^L] \\
        \text{features} &= [w_t; f(g M z)]

    That is the extended form. The delay vector lists all channels of one time and then the next.
    This is our reading of Viehweg, Poll and Mäder, whose code we have not seen.

    Parameters
    ----------
    n_delays, n_layers
        δ, and the number of layers. Each layer is one entry shorter than the one below.
        "auto" is 1, or up to 8 when there is no expansion to supply the nonlinearity.
    expansion
        M: "logistic" (`logistic_weights`, sparse), "chebyshev" (`chebyshev_weights`), "random"
        (uniform within ±1; the paper's TCRC-ELM), or None to give the readout z itself.
    activation
        f: "tanh", "sin", "sigmoid", "sine_series" or "lobachevsky".
    form
        "literal" is the paper's: a = 1, b = 0, and z starts at the first layer of products. It
        cannot tell x̂ from −x̂. "extended" is ours: z starts with h⁰, and the readout also sees x̂.
    expansion_factor
        n: M has n rows for each entry of z.
    input_scaling, input_offset
        a and b, in the extended form.
    gain
        g. "auto" is 1 in the literal form. In the extended one it makes the activation bend over
        the range of z: 1 for "sine_series", 4 for "lobachevsky" and 20 for the rest, divided by
        √len(z) if M is dense.
    r, k
        The parameter of the logistic map, in (0, 4], and the order of the Chebyshev map.
    amplitude, stretch
        Height and half-wavelength of the sine that seeds either map. By default, the map's own.
    random_state
        Seed of the "random" expansion, and of a forecaster's training noise.

    Examples
    --------
    >>> TCRC(n_delays=3, n_layers=2, expansion=None, form="literal").features([1, 2, 3, 4]).shape
    (4, 5)
    """

    def __init__(
        self,
        n_delays: int = 32,
        n_layers: int | Literal["auto"] = "auto",
        expansion: Expansion = "logistic",
        activation: Activation = "sine_series",
        *,
        form: Literal["extended", "literal"] = "extended",
        expansion_factor: int = 8,
        input_scaling: float = 0.07,
        input_offset: float = 0.25,
        gain: float | Literal["auto"] = "auto",
        r: float = 3.7,
        k: float = 5,
        amplitude: float = 0.5,
        stretch: float | None = None,
        random_state: int | None = 0,
    ):
        self.n_delays = n_delays
        self.n_layers = n_layers
        self.expansion = expansion
        self.activation = activation
        self.form = form
        self.expansion_factor = expansion_factor
        self.input_scaling = input_scaling
        self.input_offset = input_offset
        self.gain = gain
        self.r = r
        self.k = k
        self.amplitude = amplitude
        self.stretch = stretch
        self.random_state = random_state

    def n_features(self, n_channels: int = 1) -> int:
        """How many features the readout sees, counted without building them."""
        width, _, size = self._sizes(n_channels)
        factor = check_integer("expansion_factor", self.expansion_factor, 1)
        return width * (self.form == "extended") + size * (factor if self.expansion else 1)

    def build(self, scaling: Scaling) -> TCRCKernel:
        n_channels = len(scaling.scale)
        n_features = self.n_features(n_channels)
        _, n_layers, size = self._sizes(n_channels)
        sizes = {"n_delays": self.n_delays, "n_layers": n_layers}
        if self.expansion:
            sizes["expansion_factor"] = self.expansion_factor
        check_feature_count(n_features, n_channels, **sizes)
        extended, dense = self.form == "extended", self.expansion in ("chebyshev", "random")
        scale = check_number("input_scaling", self.input_scaling, 0, above=True)
        offset = check_number("input_offset", self.input_offset)
        activation = activation_number(self.activation)
        if is_auto("gain", self.gain):
            gain = _GAINS.get(self.activation, 20.0) / size ** (dense / 2) if extended else 1.0
        else:
            gain = check_number("gain", self.gain, 0, above=True)
        return TCRCKernel(
            gain * self._weights(size),
            dense,
            extended,
            scale if extended else 1.0,
            offset if extended else 0.0,
            n_layers,
            activation,
            int(self.n_delays) + 1,
            n_channels,
            n_features,
        )

    def search_space(self) -> Space:
        space: Space = {"n_delays": (5, 250), "n_layers": (1, 3 if self.expansion else 5)}
        if self.form == "extended":
            space = {
                "n_delays": (2, 50),
                "n_layers": (1, 2 if self.expansion else 10),
                "input_scaling": (0.02, 1.0, "log"),
                "input_offset": (0.0, 1.0),
            }
        if self.expansion:
            most = 10 if self.form == "extended" else 4
            space |= {"expansion_factor": (2, most), "gain": (0.01, 50.0, "log")}
        if self.expansion == "logistic":
            space |= {"r": (3.0, 4.0), "amplitude": (0.1, 1.0)}
        if self.expansion == "chebyshev":
            space |= {"k": (2, 8), "amplitude": (0.1, 1.0)}
        return space

    def _sizes(self, n_channels: int) -> tuple[int, int, int]:
        """The length of x̂, the number of layers, and the length of z."""
        check_choice("form", self.form, ("extended", "literal"))
        check_choice("expansion", self.expansion, ("logistic", "chebyshev", "random", None))
        width = (check_integer("n_delays", self.n_delays, 0) + 1) * n_channels
        if is_auto("n_layers", self.n_layers):
            n_layers = 1 if self.expansion else max(1, min(8, width - 1))
        else:
            n_layers = check_integer("n_layers", self.n_layers, 1)
        if n_layers >= width:
            raise ValueError(
                f"n_layers={n_layers} is too many for n_delays={self.n_delays}: each layer is one "
                f"shorter than the last, and the delay vector has {width} value(s)."
            )
        products = n_layers * width - n_layers * (n_layers + 1) // 2
        return width, n_layers, products + width * (self.form == "extended")

    def _weights(self, size: int) -> Array:
        n = int(self.expansion_factor)
        seeds = {"amplitude": self.amplitude}
        if self.stretch is not None:
            seeds["stretch"] = self.stretch
        if self.expansion == "logistic":
            return logistic_weights(size, n, self.r, **seeds)
        if self.expansion == "chebyshev":
            return chebyshev_weights(size, n * size, self.k, **seeds)
        if self.expansion == "random":
            rng = np.random.default_rng([check_seed(self.random_state), 1])
            return rng.uniform(-1, 1, (n * size, size))
        return np.empty((0, size))
