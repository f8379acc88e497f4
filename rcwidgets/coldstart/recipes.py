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
    """`DiffusionMaps` finds coordinates for the windows; `GeometricHarmonics` regresses on them."""
    steps = [DiffusionMaps(modes, scale), GeometricHarmonics(n_harmonics)]
    return Pipeline(list(zip(["coordinates", "harmonics"], steps, strict=True)))


def pca_network(n_components: int = 20, **network: Any) -> TransformedTargetRegressor:
    """A `NeuralNetwork` with these options predicts the state's leading principal components."""
    compression = PCA(n_components, svd_solver="covariance_eigh")
    return TransformedTargetRegressor(
        NeuralNetwork(**network), transformer=compression, check_inverse=False
    )
