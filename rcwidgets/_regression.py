"""The scikit-learn plumbing that our regressors share."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.utils.validation import validate_data

from rcwidgets._validation import Array, check_fitted


class Regressor(MultiOutputMixin, RegressorMixin, BaseEstimator, ABC):
    """Subclasses see 2-D float arrays, and predict a bounded number of rows at a time."""

    _rows_at_once = 1024

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn to predict ``y`` from ``X``, and return this regressor.

        Parameters
        ----------
        X
            ``(rows, inputs)``, with at least two rows.
        y
            ``(rows,)`` or ``(rows, outputs)``.
        """
        options: dict[str, Any] = {"multi_output": True, "y_numeric": True, "ensure_min_samples": 2}
        points, targets = validate_data(self, X, y, dtype=np.float64, **options)
        self._fit(points, np.asarray(targets, np.float64).reshape(len(points), -1))
        self.target_shape_ = targets.shape[1:]
        return self

    def predict(self, X: ArrayLike) -> Array:
        """Map ``(rows, inputs)`` to ``(rows,)`` or ``(rows, outputs)``, as ``y`` was in `fit`."""
        check_fitted(self, "target_shape_")
        points = validate_data(self, X, dtype=np.float64, reset=False)
        blocks = [
            self._predict(points[rows]) for rows in row_blocks(len(points), self._rows_at_once)
        ]
        return np.concatenate(blocks).reshape(len(points), *self.target_shape_)

    @abstractmethod
    def _fit(self, points: Array, targets: Array) -> None: ...

    @abstractmethod
    def _predict(self, points: Array) -> Array: ...


def row_blocks(n_rows: int, size: int = 1024) -> list[slice]:
    return [slice(start, start + size) for start in range(0, n_rows, size)]
