"""How much of its input's past a reservoir holds, in a form that a linear readout can recover."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rcwidgets._blas import threads_for
from rcwidgets._scaling import Scaling
from rcwidgets._validation import Array, check_integer, check_seed, check_size
from rcwidgets.readouts.ridge import Factorization
from rcwidgets.reservoirs.base import Reservoir, check_reservoir
from rcwidgets.reservoirs.driving import drive, fresh_states

_WASHOUT = 200


def recall(
    reservoir: Reservoir,
    max_delay: int | None = None,
    n_steps: int | None = None,
    random_state: int | None = 0,
) -> tuple[Array, Array]:
    r"""Drive ``reservoir`` with noise from U(−1, 1), and fit a readout to each delayed input.

    .. math:: u_{t-k} \approx W_k r_t + c_k

    The readouts are fitted by least squares, and then tried on fresh noise.

    Parameters
    ----------
    reservoir
        A `Reservoir`. It hears one channel, unscaled.
    max_delay
        The largest :math:`k`. By default twice the number of features.
    n_steps
        Samples to fit on, and as many to test on. By default twenty times the number of features,
        or 2,000 if that is more.
    random_state
        Seed of the noise.

    Returns
    -------
    truth, recalled : ndarray
        Both ``(n_steps, max_delay)``. Column k − 1 is the input k steps before the latest.

    Examples
    --------
    >>> from rcwidgets import NGRC
    >>> truth, recalled = recall(NGRC(n_delays=2, degree=1), max_delay=2)
    >>> truth.shape, np.allclose(recalled, truth)
    ((2000, 2), True)
    """
    kernel = check_reservoir(reservoir).build(Scaling.identity(1))
    size = kernel.n_features
    max_delay = 2 * size if max_delay is None else check_integer("max_delay", max_delay, 1)
    n_steps = max(20 * size, 2000) if n_steps is None else check_integer("n_steps", n_steps, 2)
    check_size(f"n_steps={n_steps} with max_delay={max_delay}", 2 * n_steps * (size + max_delay))
    rng = np.random.default_rng(check_seed(random_state))
    inputs = rng.uniform(-1, 1, _WASHOUT + max_delay + 2 * n_steps)

    features = drive(kernel, fresh_states(kernel, 1), inputs[:, None, None], keep="features")
    train, test = np.split(features[-2 * n_steps :, 0], 2)
    targets, truth = np.split(sliding_window_view(inputs[:-1], max_delay)[-2 * n_steps :, ::-1], 2)
    with threads_for(size):
        weights, intercept = Factorization().add([(train, targets)]).solve(0.0)
        return truth.copy(), test @ weights.T + intercept


def memory_curve(
    reservoir: Reservoir,
    max_delay: int | None = None,
    n_steps: int | None = None,
    random_state: int | None = 0,
) -> Array:
    r"""The share of the input's variance that `recall` recovers at delays 1 to ``max_delay``.

    .. math::

        m_k = \max\left(0,\ 1 -
        \frac{\langle (W_k r_t + c_k - u_{t-k})^2 \rangle}{\operatorname{var}(u_{t-k})} \right)

    Parameters
    ----------
    reservoir, max_delay, n_steps, random_state
        As in `recall`.

    Returns
    -------
    ndarray
        ``(max_delay,)``. Entry 0 is for delay 1.

    Examples
    --------
    A delay line remembers perfectly, and then not at all.

    >>> from rcwidgets import NGRC
    >>> memory_curve(NGRC(n_delays=2, degree=1), max_delay=4).round(1).tolist()
    [1.0, 1.0, 0.0, 0.0]
    """
    return recovered_share(*recall(reservoir, max_delay, n_steps, random_state))


def recovered_share(truth: Array, recalled: Array) -> Array:
    """Each column's R², or 0 where the readout does worse than a constant.

    A squared correlation would credit every forgotten delay with a little chance agreement.
    """
    return np.maximum(1 - np.square(recalled - truth).mean(axis=0) / truth.var(axis=0), 0)


def memory_capacity(
    reservoir: Reservoir,
    max_delay: int | None = None,
    n_steps: int | None = None,
    random_state: int | None = 0,
) -> float:
    r"""The sum of `memory_curve`: roughly how many past inputs the reservoir holds.

    .. math:: \mathrm{MC} = \sum_{k \ge 1} m_k

    Parameters
    ----------
    reservoir, max_delay, n_steps, random_state
        As in `recall`.

    Returns
    -------
    float
        It cannot exceed the number of features.

    Examples
    --------
    >>> from rcwidgets import ESN
    >>> 10 < memory_capacity(ESN(50, 0.9, leak_rate=1.0, input_scaling=0.1, bias_scaling=0)) < 50
    True
    """
    return float(memory_curve(reservoir, max_delay, n_steps, random_state).sum())
