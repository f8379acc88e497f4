"""Next-generation reservoir computing: polynomials of delayed inputs."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rcwidgets._compile import kernel_method
from rcwidgets._scaling import Scaling
from rcwidgets._validation import Array, check_integer
from rcwidgets.reservoirs.base import Reservoir, Space
from rcwidgets.reservoirs.delay_line import check_feature_count, shift_in

MAX_DEGREE, MAX_STRIDE = 20, 1000


class NGRCKernel(NamedTuple):
    """Each row of ``products`` multiplies a stretch of earlier features by one tap."""

    taps: NDArray[np.uint32]  # where the delayed samples are in the state
    products: NDArray[np.uint32]  # (tap, start, stop)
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
        for run in range(len(states)):
            features, filled = out[run], len(self.taps)
            for tap in range(filled):
                features[tap] = states[run, self.taps[tap]]
            for row in self.products:
                factor, lower, higher = (
                    features[row[0]],
                    features[row[1] : row[2]],
                    features[filled:],
                )
                for entry in range(len(lower)):
                    higher[entry] = factor * lower[entry]
                filled += len(lower)


class NGRC(Reservoir):
    r"""Next-generation reservoir computing: the products of recent samples.

    The features are every monomial of degree 1 to :math:`p` in the entries of

    .. math:: w_t = (u_t,\ u_{t-\kappa},\ \dots,\ u_{t-\delta\kappa}).

    Nothing is random. For :math:`d` channels, their number is

    .. math:: N = \binom{(\delta + 1)\, d + p}{p} - 1.

    Parameters
    ----------
    n_delays
        :math:`\delta`, the number of past samples that join the present one.
    stride
        :math:`\kappa`, the steps between them.
    degree
        :math:`p`, the highest degree. 1 is linear autoregression.
    random_state
        Seed of a forecaster's training noise.

    Examples
    --------
    >>> NGRC(n_delays=1, degree=2).features([2.0, 3.0])[-1].tolist()
    [3.0, 2.0, 9.0, 6.0, 4.0]
    """

    def __init__(
        self, n_delays: int = 1, stride: int = 1, degree: int = 3, random_state: int | None = 0
    ):
        self.n_delays = n_delays
        self.stride = stride
        self.degree = degree
        self.random_state = random_state

    def n_features(self, n_channels: int = 1) -> int:
        """How many features the readout sees, counted without building them."""
        n_taps = (check_integer("n_delays", self.n_delays, 0) + 1) * n_channels
        degree = check_integer("degree", self.degree, 1, MAX_DEGREE)
        return math.comb(n_taps + degree, degree) - 1

    def build(self, scaling: Scaling) -> NGRCKernel:
        n_channels = len(scaling.scale)
        n_features = self.n_features(n_channels)
        stride = check_integer("stride", self.stride, 1, MAX_STRIDE)
        check_feature_count(n_features, n_channels, n_delays=self.n_delays, degree=self.degree)
        memory = int(self.n_delays) * stride + 1
        taps = np.arange(memory * n_channels, dtype=np.uint32).reshape(memory, -1)[::stride].ravel()
        return NGRCKernel(taps, _products(len(taps), self.degree), memory, n_channels, n_features)

    def search_space(self) -> Space:
        return {"n_delays": (0, 8), "stride": (1, 10), "degree": (1, 4)}


def _products(n_taps: int, degree: int) -> NDArray[np.uint32]:
    """In lexical order, the monomials that use no tap before i are the tail of their degree."""
    rows = []
    starts, stop = list(range(n_taps)), n_taps
    for _ in range(degree - 1):
        filled = stop
        for tap, start in enumerate(starts):
            rows.append((tap, start, stop))
            starts[tap] = filled
            filled += stop - start
        stop = filled
    return np.array(rows, np.uint32).reshape(-1, 3)
