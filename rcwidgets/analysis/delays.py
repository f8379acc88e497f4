"""Delay embedding, and estimates of its lag and dimension."""

from typing import Any

import numpy as np
from scipy.special import entr

from rcwidgets._series import read_trajectory
from rcwidgets._validation import Array, check_integer, check_number, check_size
from rcwidgets.analysis.neighbours import nearest_others

_BINS = 16
# The limits of the two tests in false_neighbour_curve.
_STRETCH, _SPREAD = 15.0, 2.0


def delay_embed(series: Any, dimension: int, lag: int = 1) -> Array:
    r"""The delay vectors of a series, newest sample first.

    .. math:: w_t = (u_t,\ u_{t-\tau},\ \dots,\ u_{t-(n-1)\tau})

    Parameters
    ----------
    series
        ``(time,)`` or ``(time, channels)``.
    dimension
        :math:`n`, the number of samples in a vector.
    lag
        :math:`\tau`, the steps between them.

    Returns
    -------
    ndarray
        ``(time - (dimension - 1) * lag, dimension * channels)``. The rows line up with the last
        rows of the series.

    Examples
    --------
    >>> delay_embed([0, 1, 2, 3, 4], dimension=2, lag=3).tolist()
    [[3.0, 0.0], [4.0, 1.0]]
    """
    values = read_trajectory(series, "series").values
    span = (check_integer("dimension", dimension, 1) - 1) * check_integer("lag", lag, 1)
    if len(values) <= span:
        raise ValueError(
            f"dimension={dimension} and lag={lag} span {span + 1} samples, of {len(values)}."
        )
    check_size(f"dimension={dimension}", values.size * dimension)
    return np.hstack([values[span - back : len(values) - back] for back in range(0, span + 1, lag)])


def mutual_information(series: Any, max_lag: int) -> Array:
    r"""Bits that a sample tells about the one a lag later, for lags 0 to ``max_lag``.

    .. math:: I(\tau) = \sum_{i,j} p_{ij} \log_2 \frac{p_{ij}}{p_{i\cdot}\, p_{\cdot j}}

    The range is cut into 16 equal bins, and :math:`p_{ij}` is the share of the pairs
    :math:`(u_t, u_{t+\tau})` that fall in bins :math:`i` and :math:`j`. A dot sums over an index.

    Parameters
    ----------
    series
        One channel, ``(time,)``.
    max_lag
        Less than half the length of the series.

    Returns
    -------
    ndarray
        ``(max_lag + 1,)``.

    Examples
    --------
    A square wave says nothing about itself a quarter of a period later.

    >>> mutual_information([0, 0, 1, 1] * 250, max_lag=2).round(3).tolist()
    [1.0, 0.0, 1.0]
    """
    x = _signal(series)
    if len(x) <= 2 * check_integer("max_lag", max_lag, 1):
        raise ValueError(
            f"max_lag={max_lag} needs over {2 * max_lag} samples; series has {len(x)}."
        )
    bins = np.minimum((_BINS * (x - x.min()) / np.ptp(x)).astype(int), _BINS - 1)
    bits = []
    for lag in range(max_lag + 1):
        joint = np.bincount(_BINS * bins[lag:] + bins[: len(x) - lag], minlength=_BINS**2)
        shares = joint.reshape(_BINS, _BINS) / joint.sum()
        apart = entr(shares.sum(axis=0)).sum() + entr(shares.sum(axis=1)).sum()
        bits.append(apart - entr(shares).sum())
    return np.array(bits) / np.log(2)


def estimate_lag(series: Any, max_lag: int = 100) -> int:
    r"""The first clear minimum of `mutual_information`.

    Binning makes the curve rough, so a minimum must not be undercut by half its lag again. If 95%
    of the information is gone before any minimum, this is the lag at which that happens.

    Parameters
    ----------
    series
        One channel, ``(time,)``.
    max_lag
        Where the search gives up, with an error.

    Returns
    -------
    int
        The lag :math:`\tau`, in steps.

    Examples
    --------
    >>> from rcwidgets import systems
    >>> estimate_lag(systems.Lorenz(dt=0.02).simulate(20_000)[:, 0])
    10
    """
    x = _signal(series)
    bits = mutual_information(x, min(check_integer("max_lag", max_lag, 2), (len(x) - 1) // 2))
    for lag in range(1, len(bits) - 1):
        if bits[lag] < 0.05 * bits[0] or bits[lag] <= bits[lag : 3 * lag // 2 + 2].min():
            return lag
    raise ValueError(f"The information is still falling at lag {len(bits) - 1}. Raise max_lag.")


def false_neighbour_curve(series: Any, lag: int, max_dimension: int = 8) -> Array:
    r"""The share of nearest neighbours that one more delay pulls apart, for dimensions 1 and up.

    It needs only the signal. Let two delay vectors be :math:`R` apart, and the samples that follow
    them a lag later :math:`\Delta` apart, both in standard deviations. The pair is false if

    .. math:: \Delta > 15 R \quad \text{or} \quad \sqrt{R^2 + \Delta^2} > 2.

    Parameters
    ----------
    series
        One channel, ``(time,)``.
    lag
        :math:`\tau`. Vectors within ``min(lag, 10)`` steps of each other are not neighbours.
    max_dimension
        The last dimension to test.

    Returns
    -------
    ndarray
        ``(max_dimension,)``. Entry 0 is for dimension 1.

    Examples
    --------
    A sine needs two dimensions.

    >>> wave = np.sin(0.2 * np.arange(1000))
    >>> (false_neighbour_curve(wave, lag=8, max_dimension=3) < 0.01).tolist()
    [False, True, True]
    """
    x = _signal(series)
    vectors = delay_embed(x / x.std(), check_integer("max_dimension", max_dimension, 1) + 1, lag)
    # The added coordinate is the newest: the test is whether the others determine what comes next.
    shares = []
    for dimension in range(1, max_dimension + 1):
        distances, found = nearest_others(vectors[:, 1 : dimension + 1], exclusion=min(lag, 10))
        added = np.abs(vectors[found, 0] - vectors[:, 0])
        stretched = added > _STRETCH * distances + 1e-9  # exact repeats differ by rounding alone
        shares.append(np.mean(stretched | (np.hypot(added, distances) > _SPREAD)))
    return np.array(shares)


def estimate_dimension(
    series: Any, lag: int | None = None, max_dimension: int = 8, tolerance: float = 0.01
) -> int:
    """The least dimension at which `false_neighbour_curve` is within ``tolerance``.

    If ``lag`` is None it is estimated, and halved while no dimension serves. Noise has no such
    dimension, which raises an error.

    Parameters
    ----------
    series
        One channel, ``(time,)``.
    lag, max_dimension
        As in `false_neighbour_curve`.
    tolerance
        The largest share of false neighbours to accept.

    Returns
    -------
    int
        The dimension :math:`n`.

    Examples
    --------
    >>> from rcwidgets import systems
    >>> estimate_dimension(systems.Lorenz().simulate(10_000)[:, 0])
    3
    """
    tolerance = check_number("tolerance", tolerance, 0, 1)
    if lag is not None:
        lags = [lag]
    else:
        # A map's samples can be unrelated long before their mutual information bottoms out.
        longest = estimate_lag(series, max_lag=1000)
        lags = [longest >> halvings for halvings in range(longest.bit_length())]
    for each in lags:
        embedded = false_neighbour_curve(series, each, max_dimension) <= tolerance
        if embedded.any():
            return int(embedded.argmax()) + 1
    raise ValueError(
        f"Over {tolerance:.1%} of neighbours are false in every dimension up to {max_dimension}, "
        f"at lags {lags}. The series may be noisy or short; try a larger tolerance."
    )


def _signal(series: Any) -> Array:
    values = read_trajectory(series, "series").values
    if values.shape[1] != 1:
        raise ValueError(f"series must have one channel, not {values.shape[1]}.")
    if not np.ptp(values):
        raise ValueError("series is constant, so it has nothing to embed.")
    return values[:, 0]
