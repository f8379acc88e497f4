"""Starting a reservoir from a few samples, and the regressors that can learn to do so."""

from rcwidgets.coldstart.diffusion_maps import DiffusionMaps
from rcwidgets.coldstart.geometric_harmonics import GeometricHarmonics
from rcwidgets.coldstart.local_polynomial import LocalPolynomial
from rcwidgets.coldstart.recipes import diffusion_harmonics, pca_network
from rcwidgets.coldstart.starting_map import StartingMap, UnfamiliarHistoryError

__all__ = [
    "DiffusionMaps",
    "GeometricHarmonics",
    "LocalPolynomial",
    "StartingMap",
    "UnfamiliarHistoryError",
    "diffusion_harmonics",
    "pca_network",
]
