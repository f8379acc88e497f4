"""Whether a driven reservoir synchronizes with its input."""

from typing import Any, NamedTuple

import numpy as np

from rcwidgets._scaling import Scaling
from rcwidgets._validation import Array, check_integer, check_seed
from rcwidgets.analysis._driven import driven
from rcwidgets.forecasting.washout import gaps_between
from rcwidgets.reservoirs import ESN
from rcwidgets.systems.ode import ODESystem


def two_copy_gap(reservoir: Any, inputs: Any, random_state: int | None = 0) -> Array:
    r"""The largest difference between two copies' states after each input.

    .. math:: g_t = \max_i \left| r_{t,i} - r'_{t,i} \right|

    This is the auxiliary system test: the copies start at random in (−1, 1) and hear the same
    ``inputs``, so a gap that vanishes shows generalized synchronization.

    Parameters
    ----------
    reservoir
        A `Reservoir`, or a fitted `Forecaster`, whose scaling then applies.
    inputs
        ``(time,)`` or ``(time, channels)``.
    random_state
        Seed of the two starts.

    Returns
    -------
    ndarray
        ``(time,)``.

    Examples
    --------
    >>> from rcwidgets import ESN
    >>> bool(two_copy_gap(ESN(50), np.sin(np.arange(200)))[-1] < 1e-12)
    True
    """
    kernel, values = driven(reservoir, inputs)
    rng = np.random.default_rng(check_seed(random_state))
    states = rng.uniform(-1, 1, (2, len(kernel.initial_state())))
    return np.concatenate(list(gaps_between(kernel, states, values)))


class Contraction(NamedTuple):
    """The two sides of the condition L < min(1, 1/‖Tφ⁻¹‖).

    L, the most that a reservoir step can stretch a gap, lies between ``at_least`` and ``at_most``.
    """

    at_least: float
    at_most: float
    limit: float

    @property
    def holds(self) -> bool:
        """Whether the bounds prove the condition. It surely fails if ``at_least >= limit``."""
        return self.at_most < self.limit


def contraction_condition(
    esn: ESN, system: ODESystem, n_steps: int = 5000, random_state: int | None = 0
) -> Contraction:
    r"""The sufficient condition (8) of Grigoryeva et al. for a differentiable synchronization map.

    The reservoir must contract faster than the system's step :math:`\phi` ever does:

    .. math:: L < \min(1, 1/K), \qquad K = \max \|T\phi^{-1}\|_2.

    :math:`L` is the most that a reservoir step can stretch a gap. It is at least
    :math:`\|(1 - \alpha) I + \alpha A\|_2`, which unsaturated units attain, and at least
    :math:`1 - \alpha`. It is at most :math:`1 - \alpha + \alpha \|A\|_2`.

    Parameters
    ----------
    esn
        An `ESN` whose activation is "tanh" or "sin".
    system
        An ordinary differential equation, such as `Lorenz`.
    n_steps
        Points of the attractor over which :math:`K` is maximized, in the system's own coordinates.
    random_state
        Seed of their orbit.

    Returns
    -------
    named tuple
        ``at_least`` and ``at_most`` bound :math:`L`, and ``limit`` is the right-hand side.
        Its ``holds`` says whether they prove the condition.

    Examples
    --------
    >>> from rcwidgets import ESN
    >>> from rcwidgets.systems import Lorenz
    >>> contraction_condition(ESN(50, spectral_radius=0.1, leak_rate=1.0), Lorenz()).holds
    True
    """
    if not (isinstance(esn, ESN) and isinstance(system, ODESystem)):
        raise TypeError(
            "The condition is computed for an ESN and an ordinary differential equation."
        )
    kernel = esn.build(Scaling.identity(1))
    if esn.activation not in ("tanh", "sin"):
        raise ValueError(
            f'The bounds assume a slope of at most 1, attained at 0, as "tanh" and "sin" have; '
            f"got activation={esn.activation!r}."
        )
    leak, matrix = kernel.leak_rate, kernel.recurrent.toarray()
    linearized = (1 - leak) * np.eye(len(matrix)) + leak * matrix

    points = system.simulate(check_integer("n_steps", n_steps, 1), random_state)[:, None]
    size = 1e-6 * (np.abs(points).max() or 1.0)
    nudges = size * np.eye(points.shape[-1])
    jacobians = (system.step(points + nudges) - system.step(points - nudges)) / (2 * size)
    return Contraction(
        at_least=max(float(np.linalg.norm(linearized, 2)), 1 - leak),
        at_most=1 - leak + leak * float(np.linalg.norm(matrix, 2)),
        limit=min(1.0, float(np.linalg.svdvals(jacobians).min())),
    )
