"""The test of an embedding: are points that lie close really close?"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.neighbors import NearestNeighbors

from rcwidgets._series import read_trajectory
from rcwidgets._validation import Array, check_integer, check_number


def nearest_others(points: Array, exclusion: int) -> tuple[Array, NDArray[np.intp]]:
    """Distance to, and position of, each row's nearest neighbour over ``exclusion`` rows away."""
    count = 2 * check_integer("exclusion", exclusion, 0) + 2
    if len(points) < count:
        raise ValueError(
            f"exclusion={exclusion} needs {count} points, but there are {len(points)}."
        )
    centred = points - points.mean(axis=0)
    distances, found = NearestNeighbors(n_neighbors=count).fit(centred).kneighbors(centred)
    rows = np.arange(len(points))
    first = (np.abs(found - rows[:, None]) > exclusion).argmax(axis=1)
    return distances[rows, first], found[rows, first]


def false_neighbours(
    points: Any, truth: Any, threshold: float = 0.25, exclusion: int = 10
) -> NDArray[np.bool_]:
    r"""For each row of ``points``, whether its nearest neighbour is far away in ``truth``.

    The mean of the result is near 0 when ``points`` embed the states in ``truth``. Too few points
    raise it as well, since then no neighbour is close.

    With :math:`m_t` the true state and :math:`s` the row nearest to row :math:`t`, that means

    .. math:: \|m_s - m_t\| > \text{threshold} \cdot \|\operatorname{std}(m)\|.

    Parameters
    ----------
    points
        ``(time, size)``: delay vectors, or reservoir states after their washout.
    truth
        The system's state at the same times, ``(time, variables)``.
    threshold
        What counts as far, as a share of the length of the vector of standard deviations of truth.
    exclusion
        Rows this close in time are not neighbours.

    Returns
    -------
    ndarray
        ``(time,)`` booleans.

    Examples
    --------
    A cosine cannot tell the upper half of a circle from the lower.

    >>> angle = np.random.default_rng(0).uniform(0, 2 * np.pi, 2000)
    >>> circle = np.c_[np.cos(angle), np.sin(angle)]
    >>> [bool(false_neighbours(seen, circle).mean() > 0.4) for seen in (circle, circle[:, 0])]
    [False, True]
    """
    embedded, states = (
        read_trajectory(points, "points").values,
        read_trajectory(truth, "truth").values,
    )
    if len(embedded) != len(states):
        raise ValueError(f"points has {len(embedded)} rows, but truth has {len(states)}.")
    far = check_number("threshold", threshold, 0, above=True) * np.linalg.norm(states.std(axis=0))
    return np.linalg.norm(states[nearest_others(embedded, exclusion)[1]] - states, axis=1) > far
