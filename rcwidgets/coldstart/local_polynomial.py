"""Local polynomial regression that judges how noisy each query is."""

from itertools import combinations_with_replacement
from typing import Literal

import numpy as np
from scipy.spatial import KDTree

from rcwidgets._regression import Regressor
from rcwidgets._validation import Array, check_integer, check_number, is_auto

MAX_AXES = 12
# Products are taken among this many leading axes: enough to span a low-dimensional attractor.
CURVED_AXES = 4
_MAX_SHEET_AXES = 6
_SHEET_WIDTHS = 3.0
_THICKNESSES = 4.0
# Axis i is scaled by 1/√(λᵢ + floor·λ₁). A low floor magnifies the faint axes that tell nearby
# folds of an attractor apart, and with them any noise; so each query gets the floor it can afford.
_FLOORS = np.array([3e-5, 1e-2, 1.0])
_FLOOR_PER_NOISE = 1000.0
_JITTER = 1e-9


class LocalPolynomial(Regressor):
    r"""Fit a polynomial to the nearest training points of each query, and evaluate it there.

    On points that lie on a thin sheet, such as windows of a deterministic signal, a polynomial is
    very accurate on the sheet and wild just off it. So the query's distance from the sheet is taken
    as the size :math:`\eta` of its noise, and the polynomial :math:`p` minimizes

    .. math::

        \sum_i e^{-2 (d_i / h)^2} \left( \|p(x_i) - y_i\|^2 + \eta^2 \|\nabla p(x_i)\|^2 \right),

    which is, to first order, its expected error when the inputs carry that much noise. Neighbour
    :math:`i` is :math:`d_i` from the query, along rescaled principal axes, and the farthest is
    :math:`h` from it.

    Parameters
    ----------
    degree
        Of the polynomial. It is linear in up to 12 principal axes, with products of the first four.
    n_neighbors
        Points in each fit.
    noise
        :math:`\eta`, in the units of the inputs, which should all be comparable; or "auto".

    Attributes
    ----------
    points_, targets_
        The training data: ``(rows, inputs)`` along its principal axes, and ``(rows, outputs)``.

    Examples
    --------
    >>> x = np.linspace(0, 3, 200)[:, None]
    >>> LocalPolynomial().fit(x, x[:, 0] ** 2).predict([[2.0]]).round(6)
    array([4.])
    """

    _rows_at_once = 64

    def __init__(
        self, degree: int = 2, n_neighbors: int = 40, noise: float | Literal["auto"] = "auto"
    ):
        self.degree = degree
        self.n_neighbors = n_neighbors
        self.noise = noise

    def _fit(self, points: Array, targets: Array) -> None:
        degree = check_integer("degree", self.degree, 1)
        self.n_neighbors_ = min(check_integer("n_neighbors", self.n_neighbors, 2), len(points))
        self.noise_ = None if is_auto("noise", self.noise) else check_number("noise", self.noise, 0)
        self.mean_ = points.mean(axis=0)
        centred = points - self.mean_
        variances, axes = np.linalg.eigh(centred.T @ centred / len(points))
        self.unit_ = np.sqrt(variances[-1]) or 1.0
        self.axes_ = axes[:, ::-1] / self.unit_
        self.points_, self.targets_ = centred @ self.axes_, targets
        shares = np.maximum(variances[::-1][:MAX_AXES], 0) / self.unit_**2
        self.stretches_ = 1 / np.sqrt(shares + _FLOORS[:, None])
        self.trees_ = [KDTree(self.points_[:, :MAX_AXES] * stretch) for stretch in self.stretches_]
        self.factors_, self.derivatives_ = _monomials(len(shares), degree)

    def _predict(self, points: Array) -> Array:
        queries = (points - self.mean_) @ self.axes_
        variances = (
            self._noise_variances(queries)
            if self.noise_ is None
            else np.full(len(queries), (self.noise_ / self.unit_) ** 2)
        )
        levels = np.searchsorted(np.sqrt(_FLOORS[:-1] * _FLOORS[1:]), _FLOOR_PER_NOISE * variances)
        out = np.empty((len(queries), self.targets_.shape[1]))
        for level in set(levels.tolist()):
            rows = levels == level
            out[rows] = self._evaluate(queries[rows, :MAX_AXES], variances[rows], level)
        return out

    def _neighbours(self, queries: Array, level: int) -> tuple[np.ndarray, Array, Array]:
        """Their positions, their weights (summing to 1) and the farthest one's distance."""
        stretched = queries[:, :MAX_AXES] * self.stretches_[level]
        distances, found = self.trees_[level].query(stretched, self.n_neighbors_)
        reach = np.maximum(distances[:, -1:], 1e-8)  # periodic data repeats its points
        weights = np.exp(-2 * (distances / reach) ** 2)
        return found, weights / weights.sum(axis=1, keepdims=True), reach

    def _noise_variances(self, queries: Array) -> Array:
        """Each query's squared distance from the local sheet, per direction that leaves it."""
        n_axes = queries.shape[1]
        # A window that embeds an attractor is over twice as long as the attractor's dimension.
        n_along = min(-(-n_axes // 2), _MAX_SHEET_AXES)
        found, weights, _ = self._neighbours(queries, len(_FLOORS) - 1)
        centres = weights[:, None] @ self.points_[found]
        spread = np.sqrt(weights)[..., None] * (self.points_[found] - centres)
        _, widths, directions = np.linalg.svd(spread, full_matrices=False)
        # Curvature lifts the neighbours off the flat sheet too. That much of an offset is no noise.
        thickness = np.square(widths[:, n_along:]).sum(axis=1)
        widths, directions = widths[:, None, :n_along], directions[:, :n_along]
        offsets = queries[:, None] - centres
        # The sheet ends a few widths out. In a direction where it is thin, that is at once.
        along = np.clip(offsets @ directions.mT, -_SHEET_WIDTHS * widths, _SHEET_WIDTHS * widths)
        squares = np.square(offsets - along @ directions).sum(axis=(1, 2))
        return np.maximum(squares - _THICKNESSES * thickness, 0) / max(n_axes - n_along, 1)

    def _evaluate(self, queries: Array, variances: Array, level: int) -> Array:
        found, weights, reach = self._neighbours(queries, level)
        stretch = self.stretches_[level] / reach
        offsets = np.ones((*found.shape, stretch.shape[1] + 1))
        offsets[..., 1:] = (self.points_[found, :MAX_AXES] - queries[:, None]) * stretch[:, None]
        design = offsets[..., self.factors_].prod(axis=-1)
        weighted = weights[..., None] * design
        gram = weighted.mT @ design
        # A monomial's derivative is another monomial, so the gradients need no second design.
        gradients = self.derivatives_.mT @ gram[:, None] @ self.derivatives_
        penalty = np.einsum("qa,qaij->qij", variances[:, None] * stretch**2, gradients)
        identity = np.eye(len(self.factors_))
        jitter = _JITTER * (identity - identity[0] * identity[:, :1])
        # The value at the query is the constant term: a weighted sum of the neighbours' targets.
        blend = weighted @ np.linalg.solve(gram + penalty + jitter, identity[None, :, :1])
        return (blend.mT @ self.targets_[found])[:, 0]


def _monomials(n_axes: int, degree: int) -> tuple[np.ndarray, Array]:
    """Each monomial's factors among [1, axes], and the matrices that differentiate by each axis."""
    curved = range(min(n_axes, CURVED_AXES) + 1)
    flat = [(0,) * (degree - 1) + (axis,) for axis in range(len(curved), n_axes + 1)]
    terms = [*combinations_with_replacement(curved, degree), *flat]
    derivatives = np.zeros((n_axes, len(terms), len(terms)))
    for column, term in enumerate(terms):
        for place, axis in enumerate(term):
            if axis:
                derivatives[
                    axis - 1, terms.index((0, *term[:place], *term[place + 1 :])), column
                ] += 1
    return np.array(terms), derivatives
