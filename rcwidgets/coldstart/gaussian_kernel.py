"""The Gaussian kernel on landmarks, which bound the cost of both kernel methods."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist, pdist

from rcwidgets._validation import Array, check_integer, check_number, check_seed, check_size

_POINTS_FOR_MEDIAN = 1000


class GaussianKernel(NamedTuple):
    landmarks: Array
    epsilon: float

    @classmethod
    def around(
        cls, points: Array, scale: float, n_landmarks: int, random_state: int | None
    ) -> "GaussianKernel":
        """Sample the landmarks, and set ε to ``scale`` times their median squared distance."""
        scale = check_number("scale", scale, 0, above=True)
        count = min(check_integer("n_landmarks", n_landmarks, 2), len(points))
        check_size(f"n_landmarks={n_landmarks}", count**2)
        order = np.random.default_rng(check_seed(random_state)).permutation(len(points))
        landmarks = points[order[:count]]
        squares = pdist(landmarks[:_POINTS_FOR_MEDIAN], "sqeuclidean")
        if not squares.any():
            raise ValueError("All the points are equal, so they have no shape to learn.")
        return cls(landmarks, scale * float(np.median(squares[squares > 0])))

    def exponents(self, points: Array) -> Array:
        """−‖point − landmark‖² / 2ε, as ``(points, landmarks)``."""
        exponents = cdist(points, self.landmarks, "sqeuclidean")
        exponents *= -0.5 / self.epsilon
        return exponents

    def values(self, points: Array) -> Array:
        exponents = self.exponents(points)
        return np.exp(exponents, out=exponents)
