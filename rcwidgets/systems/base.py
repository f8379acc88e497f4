"""What every system shares: starts, transients, and one trajectory or many."""

import math
from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from rcwidgets._series import as_numbers, check_finite
from rcwidgets._validation import Array, check_integer, check_number, check_seed, check_size


class SteppingFlow:
    def __init__(self, system: "System"):
        self.system = system

    def move(self, states: Array, out: Array) -> None:
        out[:] = self.system.step(states)


class System(BaseEstimator, ABC):
    """A dynamical system sampled every ``dt`` time units."""

    dt: float
    #: Random starts are uniform between these two corners.
    start_box: ClassVar[tuple[tuple[float, ...], tuple[float, ...]]]
    #: Time that a random start needs to reach the attractor.
    settling_time: ClassVar[float]

    @property
    def state_shape(self) -> tuple[int, ...]:
        """The shape of one sample."""
        return (len(self.start_box[0]),)

    def simulate(
        self,
        n_steps: int,
        random_state: int | None = 0,
        *,
        n_trajectories: int | None = None,
        initial: ArrayLike | None = None,
        transient: float | None = None,
    ) -> Any:
        """Return a trajectory, or a list of them.

        Parameters
        ----------
        n_steps
            Number of samples. A shorter run is a prefix of a longer one.
        random_state
            Seed of the random starts.
        n_trajectories
            Return a list of this many trajectories, each from its own random start.
        initial
            Start here instead: one state, or ``(trajectories, *state_shape)`` for a list.
        transient
            Time to run before row 0. By default a random start is run onto the attractor,
            and ``initial`` is row 0 itself.

        Returns
        -------
        ndarray or list
            ``(n_steps, *state_shape)`` for each trajectory.
        """
        n_steps = check_integer("n_steps", n_steps, 1)
        check_number("dt", self.dt, 0, above=True)
        shape = self.state_shape
        if initial is None:
            several = n_trajectories is not None
            count = check_integer("n_trajectories", n_trajectories, 1) if several else 1
            check_size(f"n_trajectories={count}", count * math.prod(shape))
            rng = np.random.default_rng(check_seed(random_state))
            starts = self._random_starts(rng, count)
        elif n_trajectories is not None:
            raise ValueError("Pass initial or n_trajectories, not both.")
        else:
            starts = self._states(initial, "initial")
            check_finite(starts, "initial")
            several = starts.ndim > len(shape)
            starts = starts.reshape(-1, *shape)
        if transient is None:
            transient = self.settling_time if initial is None else 0.0
        check_size(f"n_steps={n_steps} for {len(starts)} trajectories", n_steps * starts.size)

        paths = self._integrate(starts, check_number("transient", transient, 0), n_steps)
        if not np.isfinite(paths[:, -1]).all():
            step = next(t for t in range(n_steps) if not np.isfinite(paths[:, t]).all())
            raise FloatingPointError(
                f"{self!r} blew up by step {step}. Check its parameters and initial state."
            )
        self._check_paths(paths, started_at_random=initial is None)
        return list(paths) if several else paths[0]

    def flow(self) -> Any:
        """`step` as a kernel, whose ``move(states, out)`` advances ``(runs, state)`` arrays."""
        return SteppingFlow(self)

    def flow_on(self, shape: tuple[int, ...]) -> Any:
        """`flow` for flattened states of this shape."""
        return self.flow()

    def full_states(self, n_steps: int, random_state: int | None = 0) -> Array:
        """A ``(n_steps, state)`` trajectory of the states that `step` advances exactly."""
        return self.simulate(n_steps, random_state)

    def _random_starts(self, rng: np.random.Generator, count: int) -> Array:
        return rng.uniform(*self.start_box, (count, *self.state_shape))

    def _check_paths(self, paths: Array, started_at_random: bool) -> None:
        """Object to finite paths that are of no use."""

    def _states(self, states: ArrayLike, name: str) -> Array:
        values = as_numbers(np.atleast_1d(states), name)
        shape = self.state_shape
        if values.shape[-len(shape) :] != shape:
            wanted = f"axis must hold the {shape[0]} variable(s)"
            raise ValueError(
                f"{name} has shape {values.shape}, but its last "
                f"{f'axes must be the {shape}' if shape[1:] else wanted} of {type(self).__name__}."
            )
        return np.array(values, order="C")

    @abstractmethod
    def step(self, state: ArrayLike) -> Array:
        """Advance ``state`` by ``dt``. Leading axes hold independent states."""

    @abstractmethod
    def _integrate(self, starts: Array, transient: float, n_steps: int) -> Array:
        """Return ``(trajectories, n_steps, channels)``."""
