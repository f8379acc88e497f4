"""A knowledge model, as a flow: ``move(states, out)`` on rows of flattened samples."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rcwidgets._validation import Array
from rcwidgets.systems.base import System


class CalledFlow:
    """Any Python function of one sample, with its results checked."""

    def __init__(self, step: Callable[[Any], Any], shape: tuple[int, ...]):
        self.step, self.shape = step, shape
        owner = getattr(step, "__self__", None)
        self.name = getattr(step, "__name__", None) or repr(step)
        if owner is not None and not isinstance(owner, type(np)):
            self.name = f"{type(owner).__name__}.{self.name}"

    def move(self, states: Array, out: Array) -> None:
        for state, row in zip(states, out, strict=True):
            try:
                # A copy, since the function may write into its argument.
                result = np.asarray(self.step(state.reshape(self.shape).copy()[()]))
            except Exception as error:
                error.add_note(f"In the knowledge model {self.name}, given shape {self.shape}.")
                raise
            same = result.shape == self.shape or result.size == len(row) == 1
            if not (same and result.dtype.kind in "biuf"):
                raise ValueError(
                    f"The knowledge model {self.name} must return real numbers of shape "
                    f"{self.shape}, like its argument; it returned {result.dtype} of shape "
                    f"{result.shape}."
                )
            row[:] = result.ravel()


def as_flow(step: Any, shape: tuple[int, ...]) -> Any:
    """The flow of ``step`` for samples of this shape: a system's own, if it is one of ours."""
    if not callable(step) or isinstance(step, type):
        raise TypeError(
            "knowledge must be a function from one sample to the next, such as "
            f"systems.Lorenz().step; got {step!r}."
        )
    called, system = CalledFlow(step, shape), getattr(step, "__self__", None)
    if not (isinstance(system, System) and step == system.step):
        return called
    if not step.__module__.startswith("rcwidgets."):  # a subclass has replaced it
        return called
    # Compiled code does not check shapes, so the checked route goes first, once.
    probe = np.zeros((1, int(np.prod(shape))))
    called.move(probe, probe.copy())
    if shape[-len(system.state_shape) :] == system.state_shape != shape:
        return called  # several independent states in one sample
    return system.flow_on(shape)


def name_of(flow: Any) -> str:
    if isinstance(flow, CalledFlow):
        return flow.name
    return f"{type(getattr(flow, 'field', flow)).__name__} (built in)"


def check_estimates(estimates: Array, name: str) -> None:
    if not np.isfinite(estimates).all():
        raise ValueError(f"The knowledge model {name} returned NaN or infinity for this series.")
