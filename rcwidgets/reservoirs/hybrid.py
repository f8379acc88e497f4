"""A reservoir helped by an imperfect model of the system."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from rcwidgets._compile import allocating_method, compiled, kernel_method
from rcwidgets._scaling import Scaling
from rcwidgets._validation import Array, check_choice, check_flag
from rcwidgets.reservoirs.base import Reservoir, Space, check_reservoir, nested_space
from rcwidgets.reservoirs.kernel import Kernel
from rcwidgets.reservoirs.knowledge import as_flow, check_estimates, name_of
from rcwidgets.reservoirs.local_states import LocalStates
from rcwidgets.reservoirs.wiring import WiredKernel, Wiring

Mode = Literal["input", "output", "full"]


class HybridKernel(NamedTuple):
    """Asks the knowledge model, in the user's units, and passes on sample and estimate."""

    wired: WiredKernel
    knowledge: Any
    offset: Array
    scale: Array
    n_features: int

    @property
    def memory(self) -> int:
        return self.wired.memory

    @property
    def knowledge_name(self) -> str:
        return name_of(self.knowledge)

    def initial_state(self) -> Array:
        return self.wired.initial_state()

    def prepared(self, inputs: Array) -> tuple[WiredKernel, Array]:
        """Estimates need no state, so an open loop makes them first. The rest is then compiled."""
        both = self.with_estimates(inputs.reshape(-1, len(self.scale)))
        check_estimates(both, self.knowledge_name)
        return self.wired, both.reshape(*inputs.shape[:2], both.shape[1])

    @allocating_method
    def with_estimates(self, inputs: Array) -> Array:
        samples, estimates = np.empty(inputs.shape), np.empty(inputs.shape)
        both = np.empty((len(inputs), 2 * inputs.shape[1]))
        _undo_scaling(self.offset, self.scale, inputs, samples)
        self.knowledge.move(samples, estimates)
        _join(self.offset, self.scale, inputs, estimates, both)
        return both

    @allocating_method
    def advance(self, states: Array, inputs: Array, out: Array) -> None:
        self.wired.advance(states, self.with_estimates(inputs), out)

    @kernel_method
    def observe(self, states: Array, out: Array) -> None:
        self.wired.observe(states, out)


@compiled
def _undo_scaling(offset: Array, scale: Array, inputs: Array, out: Array) -> None:
    for run in range(len(inputs)):
        for channel in range(len(scale)):
            out[run, channel] = inputs[run, channel] * scale[channel] + offset[channel]


@compiled
def _join(offset: Array, scale: Array, inputs: Array, estimates: Array, out: Array) -> None:
    width = len(scale)
    for run in range(len(inputs)):
        for channel in range(width):
            out[run, channel] = inputs[run, channel]
            out[run, width + channel] = (estimates[run, channel] - offset[channel]) / scale[channel]


class Hybrid(Reservoir):
    r"""A reservoir joined to a knowledge model, which estimates the next sample.

    With :math:`K(u_t) \approx u_{t+1}`, the full hybrid is

    .. math::

        r_t &= F(r_{t-1}, [u_t; K(u_t)]) \\
        \hat u_{t+1} &= W_r r_t + W_K K(u_t) + c.

    The output hybrid leaves :math:`K` out of the first line, and the input hybrid leaves it out of
    the second.

    Parameters
    ----------
    reservoir
        Any reservoir. Around `LocalStates`, K is called once a step on the whole field, and each
        site is given the patch of its result.
    knowledge
        A function from one sample to the next, in the units and the shape of the data. It must
        have no state of its own. The ``step`` of most of our systems is compiled in, not called.
    mode
        "output" shows K(u) to the readout, "input" gives it to the reservoir, "full" does both.
    with_input
        Also show u itself to the readout. This is our addition.

    Examples
    --------
    >>> from rcwidgets import ESN, Forecaster, systems
    >>> u = systems.Lorenz().simulate(1000)
    >>> hybrid = Hybrid(ESN(50), knowledge=systems.Lorenz(rho=30).step)
    >>> Forecaster(hybrid).fit(u).forecast(u, 100).shape
    (100, 3)
    """

    def __init__(
        self,
        reservoir: Reservoir,
        knowledge: Callable[[Any], Any],
        mode: Mode = "output",
        with_input: bool = False,
    ):
        self.reservoir = reservoir
        self.knowledge = knowledge
        self.mode = mode
        self.with_input = with_input

    @property
    def takes_fields(self) -> bool:
        return check_reservoir(self.reservoir).takes_fields

    @property
    def random_state(self) -> int | None:
        """The seed of the reservoir within."""
        return getattr(self.reservoir, "random_state", 0)

    def adapted_to(self, frames: Array) -> "Hybrid":
        adapted = self.reservoir.adapted_to(frames)
        return Hybrid(adapted, self.knowledge, self.mode, self.with_input)

    def search_space(self) -> Space:
        return nested_space(self.reservoir) | {"mode": ["input", "output", "full"]}

    def build(self, scaling: Scaling) -> Kernel:
        check_choice("mode", self.mode, ("input", "output", "full"))
        with_input = check_flag("with_input", self.with_input)
        wiring = Wiring(self.mode != "output", self.mode != "input", with_input)
        flow = as_flow(
            self.knowledge, scaling.scale.shape if scaling.shape is None else scaling.shape
        )
        if isinstance(self.reservoir, LocalStates):
            return self.reservoir.build(scaling, wiring, flow)
        if self.takes_fields:
            raise ValueError("A field takes one knowledge model: Hybrid(LocalStates(...), ...).")
        wired = wiring.around(self.reservoir, scaling)
        return HybridKernel(wired, flow, scaling.offset, scaling.scale, wired.n_features)
