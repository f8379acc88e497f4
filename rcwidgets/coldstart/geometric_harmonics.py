"""Geometric harmonics: regression on the eigenfunctions of a Gaussian kernel."""

import numpy as np
from scipy.linalg import eigh, lstsq

from rcwidgets._regression import Regressor, row_blocks
from rcwidgets._validation import Array, check_integer
from rcwidgets.coldstart.gaussian_kernel import GaussianKernel

# Extending a harmonic divides by its eigenvalue, which must stand clear of rounding.
_SMALLEST_EIGENVALUE = 1e-10


class GeometricHarmonics(Regressor):
    r"""Regression on the leading eigenvectors of a Gaussian kernel.

    The eigenvector with eigenvalue :math:`\sigma_a` extends from the landmarks :math:`y` to any
    point. The prediction is the targets' mean plus a sum of these harmonics:

    .. math::

        k(x, y) &= \exp(-\|x - y\|^2 / 2\varepsilon) \\
        \chi_a(x) &= \frac{1}{\sigma_a} \sum_y k(x, y)\, \chi_a(y) \\
        \text{prediction} &= \text{mean} + \sum_a c_a\, \chi_a(x).

    The landmarks are a sample, and the coefficients come from least squares on all the points.
    When every point is a landmark, that is the usual projection. Far from the data the prediction
    is the mean.

    Parameters
    ----------
    n_harmonics
        The most eigenvectors to keep.
    scale
        ε, as a multiple of the median squared distance.
    n_landmarks, random_state
        The size and the seed of the sample.

    Attributes
    ----------
    coefficients_
        :math:`c_a`, as ``(harmonics, outputs)``.
    mean_
        Of the targets, ``(outputs,)``.

    Examples
    --------
    >>> x = np.linspace(0, 3, 200)[:, None]
    >>> GeometricHarmonics().fit(x, np.sin(x[:, 0])).predict([[np.pi / 2]]).round(3)
    array([1.])
    """

    def __init__(
        self,
        n_harmonics: int = 500,
        scale: float = 0.05,
        n_landmarks: int = 1500,
        random_state: int | None = 0,
    ):
        self.n_harmonics = n_harmonics
        self.scale = scale
        self.n_landmarks = n_landmarks
        self.random_state = random_state

    def _fit(self, points: Array, targets: Array) -> None:
        count = check_integer("n_harmonics", self.n_harmonics, 1)
        kernel = GaussianKernel.around(points, self.scale, self.n_landmarks, self.random_state)
        size = len(kernel.landmarks)
        leading = max(size - count, 0), size - 1
        values, vectors = eigh(kernel.values(kernel.landmarks), subset_by_index=leading)
        kept = values > _SMALLEST_EIGENVALUE * values[-1]
        extension = vectors[:, kept] / values[kept]

        # The harmonics are nearly orthogonal over the data, so the normal equations are safe.
        mean = targets.mean(axis=0)
        gram, moments = np.zeros((kept.sum(),) * 2), np.zeros((kept.sum(), len(mean)))
        for rows in row_blocks(len(points)):
            harmonics = kernel.values(points[rows]) @ extension
            gram += harmonics.T @ harmonics
            moments += harmonics.T @ (targets[rows] - mean)
        self.coefficients_ = lstsq(gram, moments)[0]
        self.kernel_, self.extension_, self.mean_ = kernel, extension, mean

    def _predict(self, points: Array) -> Array:
        return self.kernel_.values(points) @ self.extension_ @ self.coefficients_ + self.mean_
