"""The two starting-map regressors of Grigoryeva et al., assembled from their parts."""

from collections.abc import Sequence
from typing import Any, Literal

from sklearn.compose import TransformedTargetRegressor
from sklearn.decomposition import PCA
from sklearn.pipeline import Pipeline

from rcwidgets.coldstart.diffusion_maps import DiffusionMaps
from rcwidgets.coldstart.geometric_harmonics import GeometricHarmonics
from rcwidgets.readouts.neural import NeuralNetwork


def diffusion_harmonics(
    modes: Sequence[int] | Literal["auto"] = "auto", scale: float = 4.0, n_harmonics: int = 500
) -> Pipeline:
    """`DiffusionMaps` finds coordinates for the windows; `GeometricHarmonics` regresses on them.

    Parameters
    ----------
    modes, scale
        As in `DiffusionMaps`.
    n_harmonics
        As in `GeometricHarmonics`.

    Returns
    -------
    Pipeline
        A regressor for `StartingMap`, with the steps "coordinates" and "harmonics".

    Examples
    --------
    >>> import numpy as np
    >>> angle = np.linspace(0, 4, 100)
    >>> arc = np.c_[np.cos(angle), np.sin(angle)]
    >>> bool(diffusion_harmonics(modes=[1, 2]).fit(arc, angle).score(arc, angle) > 0.999)
    True
    """
    steps = [DiffusionMaps(modes, scale), GeometricHarmonics(n_harmonics)]
    return Pipeline(list(zip(["coordinates", "harmonics"], steps, strict=True)))


def pca_network(n_components: int = 20, **network: Any) -> TransformedTargetRegressor:
    """A `NeuralNetwork` that predicts the state's leading principal components.

    Parameters
    ----------
    n_components
        How many to predict: at most the size of the state.
    **network
        Options of the `NeuralNetwork`.

    Returns
    -------
    TransformedTargetRegressor
        A regressor for `StartingMap`. Its predictions are whole states.

    Examples
    --------
    >>> recipe = pca_network(8, hidden=(32,))
    >>> recipe.regressor, recipe.transformer.n_components
    (NeuralNetwork(hidden=(32,)), 8)
    """
    compression = PCA(n_components, svd_solver="covariance_eigh")
    return TransformedTargetRegressor(
        NeuralNetwork(**network), transformer=compression, check_inverse=False
    )
