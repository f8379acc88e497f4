"""Any scikit-learn regressor as a readout."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.multioutput import MultiOutputRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from rcwidgets._validation import Array
from rcwidgets.readouts import Readout


@dataclass(frozen=True)
class RegressorReadout:
    regressor: Any

    def read(self, features: Array, out: Array) -> None:
        out[:] = np.reshape(self.regressor.predict(features), out.shape)


def fitted_copy(regressor: Any, features: Array, targets: Array) -> Any:
    """Fit a clone, one for each target if the regressor takes only one."""
    if targets.shape[1] == 1:
        return clone(regressor).fit(features, targets[:, 0])
    if not _takes_many_targets(regressor):
        regressor = MultiOutputRegressor(regressor)
    return clone(regressor).fit(features, targets)


def _takes_many_targets(regressor: Any) -> bool:
    if isinstance(regressor, Pipeline):
        return _takes_many_targets(regressor[-1])
    if hasattr(regressor, "param_grid") or hasattr(regressor, "param_distributions"):
        return _takes_many_targets(regressor.estimator)
    # MLPRegressor does, but does not say so.
    return isinstance(regressor, MLPRegressor) or get_tags(regressor).target_tags.multi_output


def fit_regressor(regressor: Any, blocks: Iterable[tuple[Array, Array]]) -> Readout:
    """Fit a copy of ``regressor``. Unlike ridge regression, it needs every row in memory."""
    features, targets = map(np.concatenate, zip(*blocks, strict=True))
    fitted = fitted_copy(regressor, features, targets)
    # A regressor that offers a compiled readout keeps the closed loop compiled.
    return getattr(fitted, "readout_", None) or RegressorReadout(fitted)
