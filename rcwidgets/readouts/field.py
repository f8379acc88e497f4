"""Linear readouts for the sites of a field."""

from dataclasses import dataclass

import numpy as np

from rcwidgets._compile import allocating_loop
from rcwidgets._validation import Array
from rcwidgets.readouts.ridge import affine
from rcwidgets.reservoirs.fields import TILE, FieldKernel
from rcwidgets.reservoirs.kernel import Kernel


@dataclass(frozen=True)
class FieldReadout:
    """It reads states, and makes features a tile at a time, so that they stay in cache."""

    kernel: FieldKernel
    weights: Array  # (readouts, variables, features), with one readout or one for each site
    intercept: Array

    def read(self, features: Array, out: Array) -> None:
        n_sites = len(self.kernel.neighbours)
        owners = np.arange(n_sites) % len(self.weights)
        for state, field in zip(features, out, strict=True):
            by_site = state.reshape(n_sites, -1), owners, field.reshape(n_sites, -1)
            self.kernel.share(_read_sites, by_site, self.weights, self.intercept)


@allocating_loop
def _read_sites(
    site: Kernel, states: Array, owners: Array, out: Array, weights: Array, intercept: Array
) -> None:
    features = np.empty((TILE, site.n_features))
    for first in range(0, len(states), TILE):
        count = min(TILE, len(states) - first)
        site.observe(states[first : first + count], features[:count])
        for k in range(count):
            owner, place = owners[first + k], first + k
            affine(weights[owner], intercept[owner], features[k : k + 1], out[place : place + 1])
