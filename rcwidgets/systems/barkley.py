"""The Barkley model of an excitable medium."""

import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rcwidgets._compile import compiled, kernel_loop, kernel_method
from rcwidgets._series import as_numbers
from rcwidgets._validation import Array, check_flag, check_integer, check_number
from rcwidgets.systems.base import System

_BLOCK, _ATTEMPTS = 8, 50
#: A random start must outlive this many settling times. Larger grids than 80 by 80 seldom die
#: late, and are watched for as much less as they cost more.
_PROBATION = 25
#: A medium is dead when U varies over the grid by less than this.
_FLAT = 0.01
# Resting tissue decays towards the denormal numbers, on which processors are many times slower.
_NEGLIGIBLE = 1e-60


class DeadMediumWarning(RuntimeWarning):
    """The waves from a given start died out. Any model forecasts a resting medium perfectly.

    Examples
    --------
    >>> import warnings
    >>> from rcwidgets.systems import Barkley
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     field = Barkley(size=8).simulate(3, initial=np.zeros((8, 8, 2)))
    >>> print(caught[0].message)
    The waves died out by step 0, and the medium is at rest.
    """


class BarkleyFlow(NamedTuple):
    """One Euler step on flattened ``(rows, columns, 2)`` fields. Parameters are by site."""

    diffusion: Array  # D·dt / dx²
    rate: Array  # dt / ε
    inverse_a: Array
    b: Array
    dt: float
    cubic: bool

    @kernel_method
    def move(self, states: Array, out: Array) -> None:
        n_rows, n_columns = self.b.shape
        width, last = 2 * n_columns, n_columns - 1
        for run in range(len(states)):
            for i in range(n_rows):
                # Repeating the edge cells makes the flux through the edge zero.
                above = states[run, max(i - 1, 0) * width :]
                below = states[run, min(i + 1, n_rows - 1) * width :]
                here, target = states[run, i * width :], out[run, i * width :]
                _update(self, i, 0, 0, min(1, last), above, here, below, target)
                for left in range(last - 1):
                    _update(self, i, left + 1, left, left + 2, above, here, below, target)
                _update(self, i, last, max(last - 1, 0), last, above, here, below, target)


@compiled
def _update(
    flow: BarkleyFlow,
    i: int,
    j: int,
    left: int,
    right: int,
    above: Array,
    here: Array,
    below: Array,
    target: Array,
) -> None:
    u, v = here[2 * j], here[2 * j + 1]
    laplacian = above[2 * j] + below[2 * j] + here[2 * left] + here[2 * right] - 4 * u
    reaction = u * (1 - u) * (u - (v + flow.b[i, j]) * flow.inverse_a[i, j])
    new_u = u + flow.diffusion[i, j] * laplacian + flow.rate[i, j] * reaction
    new_v = v + flow.dt * ((u * u * u if flow.cubic else u) - v)
    target[2 * j] = 0.0 if abs(new_u) < _NEGLIGIBLE else new_u
    target[2 * j + 1] = 0.0 if abs(new_v) < _NEGLIGIBLE else new_v


@kernel_loop
def _advance_twice_over(flow: BarkleyFlow, state: Array, scratch: Array, repeats: int) -> None:
    for _ in range(repeats):
        flow.move(state, scratch)
        flow.move(scratch, state)


class Barkley(System):
    r"""Spiral waves that break up into chaos, as in fibrillating heart tissue.

    .. math::

        \partial_t U &= D \nabla^2 U
        + \frac{U (1 - U)}{\epsilon} \left( U - \frac{V + b}{a} \right) \\
        \partial_t V &= U^3 - V

    One sample is one Euler step, with a five-point Laplacian and no flux through the edges.
    `simulate` returns ``(time, rows, columns, 2)``, with U first. It tries random starts until one
    lasts, and raises an error if that one dies later. If a given start dies, it warns.

    Parameters
    ----------
    size
        The side of the grid, or ``(rows, columns)``. `step` takes its grid from the state.
    epsilon, a, b, diffusion
        Each a number, or a ``(rows, columns)`` array with a value for every site.
    dt, dx
        The time step, and the distance between sites.
    cubic
        False makes the recovery :math:`\partial_t V = U - V`, as in Barkley's original model.

    Examples
    --------
    >>> Barkley(size=80).simulate(10).shape
    (10, 80, 80, 2)
    """

    settling_time = 20.0
    #: The largest Lyapunov exponent at the default parameters, per time unit, roughly.
    LYAPUNOV_EXPONENT = 0.08

    def __init__(
        self,
        size: int | tuple[int, int] = 80,
        epsilon: ArrayLike = 0.08,
        *,
        a: ArrayLike = 0.75,
        b: ArrayLike = 0.06,
        diffusion: ArrayLike = 0.02,
        dt: float = 0.01,
        dx: float = 0.1,
        cubic: bool = True,
    ):
        self.size = size
        self.epsilon = epsilon
        self.a = a
        self.b = b
        self.diffusion = diffusion
        self.dt = dt
        self.dx = dx
        self.cubic = cubic

    @property
    def state_shape(self) -> tuple[int, ...]:
        sides: Any = self.size if np.shape(self.size) == (2,) else (self.size, self.size)
        return (*(check_integer("size", side, 1) for side in sides), 2)

    def step(self, state: ArrayLike) -> Array:
        """Advance ``(..., rows, columns, 2)`` fields by ``dt``."""
        fields = np.require(as_numbers(state, "state"), None, ["C", "W"])
        flow, out = self.flow_on(fields.shape[-3:]), np.empty_like(fields)
        flow.move(fields.reshape(-1, 2 * flow.b.size), out.reshape(-1, 2 * flow.b.size))
        return out

    def flow(self) -> BarkleyFlow:
        return self.flow_on(self.state_shape)

    def flow_on(self, shape: tuple[int, ...]) -> BarkleyFlow:
        if len(shape) != 3 or shape[2] != 2:
            raise ValueError(f"A Barkley field is (rows, columns, 2), not {shape}.")
        dt, dx = (check_number(name, getattr(self, name), 0, above=True) for name in ("dt", "dx"))
        return BarkleyFlow(
            self._on_grid("diffusion", shape[:2]) * (dt / dx**2),
            dt / self._on_grid("epsilon", shape[:2], above=True),
            1 / self._on_grid("a", shape[:2], above=True),
            self._on_grid("b", shape[:2], low=-np.inf),
            dt,
            check_flag("cubic", self.cubic),
        )

    def full_states(self, n_steps: int, random_state: int | None = 0) -> Array:
        """A trajectory of flattened fields, ``(n_steps, rows * columns * 2)``."""
        return self.simulate(n_steps, random_state).reshape(n_steps, -1)

    def _on_grid(
        self, name: str, grid: tuple[int, ...], low: float = 0, above: bool = False
    ) -> Array:
        values = getattr(self, name)
        if np.ndim(values) == 0:
            return np.full(grid, check_number(name, values, low, above=above))
        values = np.array(as_numbers(values, name), order="C")
        if values.shape != grid:
            raise ValueError(f"{name} has shape {values.shape}, but the grid is {grid}.")
        for extreme in (values.min(), values.max()):
            check_number(f"Each value of {name}", extreme, low, above=above)
        return values

    def _random_starts(self, rng: np.random.Generator, count: int) -> Array:
        return np.array([self._lasting_start(stream) for stream in rng.spawn(count)])

    def _lasting_start(self, rng: np.random.Generator) -> Array:
        """Blocks of random U, the higher ones already recovering. Finer noise dies at once."""
        rows, columns, _ = self.state_shape
        for _ in range(_ATTEMPTS):
            blocks = rng.uniform(size=(-(-rows // _BLOCK), -(-columns // _BLOCK)))
            u = np.kron(blocks, np.ones((_BLOCK, _BLOCK)))[:rows, :columns]
            start = np.stack([u, u > 0.4], axis=-1)
            field = start
            for _ in range(max(min(_PROBATION, _PROBATION * 80**2 // u.size), 2)):
                field = self._after(field, self.settling_time)
                if _is_dead(field):
                    break
            else:
                return start  # a blow-up is reported later
        raise ValueError(
            f"The waves died out from all of {_ATTEMPTS} random starts on a grid of {rows} by "
            f"{columns}. Use a larger size or more excitable parameters, or pass initial."
        )

    def _after(self, start: Array, duration: float) -> Array:
        flow, state, n_steps = self.flow(), start.reshape(1, -1).copy(), round(duration / self.dt)
        for done in range(0, n_steps // 2, 100):  # a stretch at a time, to notice an interrupt
            _advance_twice_over(flow, state, np.empty_like(state), min(100, n_steps // 2 - done))
        field = state.reshape(start.shape)
        return self.step(field) if n_steps % 2 else field

    def _integrate(self, starts: Array, transient: float, n_steps: int) -> Array:
        flow, paths = self.flow(), np.empty((len(starts), n_steps, *starts.shape[1:]))
        for start, path in zip(starts, paths, strict=True):
            path[0] = self._after(start, transient)
            rows = path.reshape(n_steps, -1)
            # Each row is computed before it is read, so a stretch can be moved onto itself.
            for first in range(0, n_steps - 1, 1000):
                following = rows[first + 1 : first + 1001]
                flow.move(rows[first : first + len(following)], following)
        return paths

    def _check_paths(self, paths: Array, started_at_random: bool) -> None:
        for path in paths:
            if _is_dead(path[-1]):
                step = next(t for t, frame in enumerate(path) if _is_dead(frame))
                message = f"The waves died out by step {step}, and the medium is at rest."
                if started_at_random:
                    raise ValueError(f"{message} Use another random_state, or a larger size.")
                warnings.warn(message, DeadMediumWarning, stacklevel=3)


def _is_dead(field: Array) -> bool:
    with np.errstate(invalid="ignore"):
        return bool(np.ptp(field[..., 0]) < _FLAT)
