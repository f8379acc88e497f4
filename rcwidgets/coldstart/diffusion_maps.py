"""Diffusion maps: coordinates for a curved set of points, from a random walk between them."""

from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigh
from scipy.sparse.linalg import ArpackNoConvergence, eigsh
from scipy.special import softmax
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import validate_data

from rcwidgets._regression import row_blocks
from rcwidgets._validation import Array, check_fitted, check_integer, check_number
from rcwidgets.coldstart.gaussian_kernel import GaussianKernel

INDEPENDENT = 0.5
_POINTS_FOR_RESIDUALS = 500


class DiffusionMaps(TransformerMixin, BaseEstimator):
    r"""Coordinates for a cloud of points: the leading eigenvectors of a random walk among them.

    .. math::

        k(x, y) &= \exp(-\|x - y\|^2 / 2\varepsilon) \\
        P(x, y) &\propto k(x, y) \Big/ \Big(\sum_{y'} k(y, y')\Big)^\text{density}

    The walk runs on a random sample of landmarks :math:`y`, so memory does not grow with the data.
    The Nyström formula extends the mode with eigenvalue :math:`\lambda_i` to any other point:

    .. math:: \psi_i(x) = \frac{1}{\lambda_i} \sum_y P(x, y)\, \psi_i(y).

    Parameters
    ----------
    modes
        Which modes to output, counting from 1. "auto" keeps those that are not functions of
        earlier ones: their `residuals_` exceed 0.5.
    scale
        ε, as a multiple of the median squared distance.
    density
        0 follows the density of the points; 1 removes its effect, leaving only their shape.
    n_candidates
        How many modes to compute.
    n_landmarks, random_state
        The size and the seed of the sample.

    Attributes
    ----------
    modes_
        A list of the modes output.
    eigenvalues_, residuals_
        Of each candidate, ``(candidates,)``. A residual is the relative error with which local
        linear regression on the earlier modes predicts this one.

    Examples
    --------
    A curve needs one coordinate, however it bends.

    >>> angle = np.linspace(0, 4, 300)
    >>> DiffusionMaps(scale=0.02).fit(np.c_[np.cos(angle), np.sin(angle)]).modes_
    [1]
    """

    def __init__(
        self,
        modes: Sequence[int] | Literal["auto"] = "auto",
        scale: float = 4.0,
        density: float = 0.0,
        n_candidates: int = 6,
        n_landmarks: int = 1500,
        random_state: int | None = 0,
    ):
        self.modes = modes
        self.scale = scale
        self.density = density
        self.n_candidates = n_candidates
        self.n_landmarks = n_landmarks
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Find the modes of ``X``, ``(rows, inputs)``, and return self. ``y`` is ignored."""
        chosen = self._chosen_modes()
        count = max([check_integer("n_candidates", self.n_candidates, 1), *chosen])
        density = check_number("density", self.density, 0, 1)
        points = validate_data(self, X, dtype=np.float64, ensure_min_samples=3)
        kernel = GaussianKernel.around(points, self.scale, self.n_landmarks, self.random_state)

        affinity = kernel.values(kernel.landmarks)
        weights = affinity.sum(axis=1) ** -density
        root_degree = np.sqrt(weights * (affinity @ weights))
        # The walk's matrix is similar to this symmetric one.
        affinity *= weights / root_degree
        affinity *= (weights / root_degree)[:, None]
        eigenvalues, vectors = _leading_after_first(affinity, count)
        if len(eigenvalues) < max(chosen, default=1):
            raise ValueError(
                f"Only {len(eigenvalues)} mode(s) stand above rounding. "
                "Give more distinct points, or a smaller scale."
            )
        if eigenvalues[0] > 1 - 1e-10:
            raise ValueError(f"scale={self.scale:g} is so small that the walk falls into pieces.")
        modes = vectors / root_degree[:, None]
        # Unit variance puts the modes on an equal footing; the sign is fixed to be repeatable.
        modes /= modes.std(axis=0) * np.sign(modes[np.abs(modes[:20]).argmax(axis=0)].diagonal())

        self.kernel_, self.eigenvalues_ = kernel, eigenvalues
        self.log_weights_, self.extension_ = np.log(weights), modes / eigenvalues
        self.residuals_ = _residuals(modes[:_POINTS_FOR_RESIDUALS])
        self.modes_ = chosen or (np.flatnonzero(self.residuals_ > INDEPENDENT) + 1).tolist()
        return self

    def transform(self, X: ArrayLike) -> Array:
        """The chosen modes at each row of ``X``, as ``(rows, len(modes_))``."""
        return self.all_modes(X)[:, np.subtract(self.modes_, 1)]

    def all_modes(self, X: ArrayLike) -> Array:
        """Every candidate mode at each row of ``X``, as ``(rows, candidates)``."""
        check_fitted(self, "modes_")
        points = validate_data(self, X, dtype=np.float64, reset=False)
        steps = (
            softmax(self.kernel_.exponents(points[rows]) + self.log_weights_, axis=1)
            for rows in row_blocks(len(points))
        )
        return np.concatenate([step @ self.extension_ for step in steps])

    def _chosen_modes(self) -> list[int]:
        if isinstance(self.modes, str) and self.modes == "auto":
            return []
        if np.ndim(self.modes) != 1 or not len(self.modes):
            raise ValueError(f'modes must be "auto" or a list such as [1, 3], got {self.modes!r}.')
        return [check_integer("Each of modes", mode, 1) for mode in self.modes]


def _leading_after_first(symmetric: Array, count: int) -> tuple[Array, Array]:
    """Eigenpairs 1 to ``count``, without any that are rounding. Pair 0 is the constant mode."""
    start = np.random.default_rng(0).normal(size=len(symmetric))
    if len(symmetric) > 10 * (count + 1):
        try:
            values, vectors = eigsh(symmetric, count + 1, which="LA", v0=start, maxiter=50)
        except ArpackNoConvergence:  # a very narrow kernel crowds the eigenvalues near 1
            values, vectors = eigh(symmetric)
    else:
        values, vectors = eigh(symmetric)
    order = np.argsort(-values)[1 : count + 1]
    order = order[values[order] > 1e-13]
    return values[order], vectors[:, order]


def _residuals(modes: Array) -> Array:
    """Leave-one-out errors of predicting each mode from those before it (Dsilva et al.)."""
    residuals = [1.0]
    for count in range(1, modes.shape[1]):
        earlier, target = modes[:, :count], modes[:, count]
        # A bandwidth of a third of the median distance, as exp(−d² / h²).
        kernel = GaussianKernel.around(earlier, 1 / 18, len(earlier), 0)._replace(landmarks=earlier)
        weights = kernel.values(earlier)
        np.fill_diagonal(weights, 0.0)
        design = np.c_[np.ones(len(earlier)), earlier]
        products = (design[:, :, None] * design[:, None, :]).reshape(len(design), -1)
        grams = (weights @ products).reshape(len(design), count + 1, count + 1)
        moments = weights @ (design * target[:, None])
        slopes = np.linalg.solve(grams + 1e-9 * np.eye(count + 1), moments[..., None])[..., 0]
        error = target - np.sum(design * slopes, axis=1)
        residuals.append(float(np.linalg.norm(error) / np.linalg.norm(target)))
    return np.array(residuals)
