"""Any scikit-learn regressor as a readout."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from rcwidgets._validation import Array


@dataclass(frozen=True)
class RegressorReadout:
    regressor: Any

    def read(self, features: Array, out: Array) -> None:
        out[:] = np.reshape(self.regressor.predict(features), out.shape)


def fit_regressor(regressor: Any, blocks: Iterable[tuple[Array, Array]]) -> RegressorReadout:
    """Fit a copy of ``regressor``. Unlike ridge regression, it needs every row in memory."""
    features, targets = map(np.concatenate, zip(*blocks, strict=True))
    fitted = clone(regressor).fit(features, targets[:, 0] if targets.shape[1] == 1 else targets)
    return RegressorReadout(fitted)
