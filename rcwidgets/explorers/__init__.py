"""The book's figures. Each function returns an `Explorer`; its file holds the experiment."""

from rcwidgets.explorers.activations import activations
from rcwidgets.explorers.architecture import architecture
from rcwidgets.explorers.arrival import arrival
from rcwidgets.explorers.butterfly import butterfly
from rcwidgets.explorers.cloud import cloud
from rcwidgets.explorers.cold_start import cold_start
from rcwidgets.explorers.delays import delays
from rcwidgets.explorers.diffusion_modes import diffusion_modes
from rcwidgets.explorers.echoes import echoes
from rcwidgets.explorers.feature_budget import feature_budget
from rcwidgets.explorers.first_forecast import first_forecast
from rcwidgets.explorers.hybrid_modes import hybrid_modes
from rcwidgets.explorers.lost_sign import lost_sign
from rcwidgets.explorers.lucky_seed import lucky_seed
from rcwidgets.explorers.map_weights import chebyshev_map, logistic_map
from rcwidgets.explorers.memory import memory
from rcwidgets.explorers.model_error import model_error
from rcwidgets.explorers.own_data import own_data
from rcwidgets.explorers.patch import patch
from rcwidgets.explorers.perturbation import perturbation
from rcwidgets.explorers.rankings import rankings
from rcwidgets.explorers.readout import readout
from rcwidgets.explorers.recovery import recovery
from rcwidgets.explorers.scar import scar
from rcwidgets.explorers.sheet import sheet
from rcwidgets.explorers.spirals import spirals
from rcwidgets.explorers.studies import studies
from rcwidgets.explorers.trust import trust
from rcwidgets.explorers.unfolding import unfolding
from rcwidgets.explorers.validation import validation

__all__ = [
    "activations",
    "architecture",
    "arrival",
    "butterfly",
    "chebyshev_map",
    "cloud",
    "cold_start",
    "delays",
    "diffusion_modes",
    "echoes",
    "feature_budget",
    "first_forecast",
    "hybrid_modes",
    "logistic_map",
    "lost_sign",
    "lucky_seed",
    "memory",
    "model_error",
    "own_data",
    "patch",
    "perturbation",
    "rankings",
    "readout",
    "recovery",
    "scar",
    "sheet",
    "spirals",
    "studies",
    "trust",
    "unfolding",
    "validation",
]
