"""Local states: a copy of one small reservoir at every site of a field."""

import math
from copy import copy
from typing import Any, Literal

import numpy as np

from rcwidgets._scaling import Scaling
from rcwidgets._validation import Array, check_choice, check_flag, check_integer, check_size
from rcwidgets.reservoirs.base import Reservoir, Space, check_reservoir, nested_space
from rcwidgets.reservoirs.fields import FieldKernel, Sampling, split_shape
from rcwidgets.reservoirs.wiring import Wiring

Edges = Literal["auto", "no-flux", "periodic"]

# NumPy's names for the padding that each kind of edge needs.
_PADDING: dict[str, Any] = {"no-flux": "symmetric", "periodic": "wrap"}


class LocalStates(Reservoir):
    r"""A copy of one reservoir at every site of a field.

    Site :math:`i` hears the patch that :math:`P_i` cuts out, and predicts that site alone:

    .. math::

        r_{i,t} &= F(r_{i,t-1}, P_i u_t) \\
        \hat u_{i,t+1} &= W_i r_{i,t} + c_i.

    A field is ``(time, sites)``, ``(time, sites, variables)`` or
    ``(time, rows, columns, variables)``. It may be memory-mapped, and of any numeric type.

    Parameters
    ----------
    reservoir
        The reservoir at each site. All sites share its weights.
    patch
        The side of the patch, an odd number.
    shared
        True trains one readout for all sites, which is right if one law holds everywhere.
        False trains one for each site, on every step.
    edges
        "no-flux" mirrors the field at its edges and "periodic" wraps it, or give one for each axis.
        "auto" takes an axis as periodic if the data is as smooth across its ends as within.
    n_rows
        About how many pairs of a site and a time a shared readout is trained on.
    progress
        Show a bar when training or forecasting takes more than two seconds.

    Examples
    --------
    >>> from rcwidgets import ESN, Forecaster, systems
    >>> field = systems.KuramotoSivashinsky().simulate(300)
    >>> model = Forecaster(LocalStates(ESN(), patch=11, progress=False)).fit(field)
    >>> model.forecast(field, 5).shape
    (5, 128)
    """

    def __init__(
        self,
        reservoir: Reservoir,
        patch: int = 3,
        shared: bool = True,
        edges: Edges | tuple[Edges, Edges] = "auto",
        n_rows: int = 200_000,
        progress: bool = True,
    ):
        self.reservoir = reservoir
        self.patch = patch
        self.shared = shared
        self.edges = edges
        self.n_rows = n_rows
        self.progress = progress

    @property
    def takes_fields(self) -> bool:
        return True

    @property
    def random_state(self) -> int | None:
        """The seed of the reservoir at each site."""
        return getattr(self.reservoir, "random_state", 0)

    def search_space(self) -> Space:
        return nested_space(self.reservoir)

    def adapted_to(self, frames: Array) -> "LocalStates":
        adapted: Any = copy(self)
        adapted.edges = tuple(
            _edge_of(np.moveaxis(frames, axis, 0).astype(float)) if edge == "auto" else edge
            for axis, edge in enumerate(self._edges(split_shape(frames.shape[1:])[0]), 1)
        )
        return adapted

    def build(
        self, scaling: Scaling, wiring: Wiring | None = None, knowledge: Any = None
    ) -> FieldKernel:
        """Return the field's `Kernel`. ``wiring`` and ``knowledge`` come from a `Hybrid`."""
        reservoir = check_reservoir(self.reservoir)
        if reservoir.takes_fields or hasattr(reservoir, "knowledge"):
            raise ValueError(
                "LocalStates needs a plain reservoir. For a hybrid, write "
                "Hybrid(LocalStates(reservoir), knowledge)."
            )
        grid, n_variables = split_shape(
            scaling.scale.shape if scaling.shape is None else scaling.shape
        )
        neighbours = self._neighbours(grid)
        variables = Scaling(scaling.offset[:n_variables], scaling.scale[:n_variables])
        patch = variables.tiled(neighbours.shape[1])
        site = wiring.around(reservoir, patch) if wiring else reservoir.build(patch)
        sampling = Sampling(
            check_flag("shared", self.shared), check_integer("n_rows", self.n_rows, 1)
        )
        size = max(len(site.initial_state()), (not sampling.shared) * n_variables * site.n_features)
        check_size(f"A reservoir at each of {len(neighbours):,} sites", len(neighbours) * size)
        progress = check_flag("progress", self.progress)
        return FieldKernel(site, neighbours, scaling, knowledge, sampling, progress)

    def _edges(self, grid: tuple[int, ...]) -> tuple[str, ...]:
        edges = self.edges if isinstance(self.edges, (tuple, list)) else (self.edges,) * len(grid)
        if len(edges) != len(grid):
            raise ValueError(f"edges has {len(edges)} entries, but the grid is {grid}.")
        for edge in edges:
            check_choice("edges", edge, ("auto", *_PADDING))
        return tuple(edges)

    def _neighbours(self, grid: tuple[int, ...]) -> Any:
        """``(sites, patch)``: the numbers of the sites in each patch."""
        side = check_integer("patch", self.patch, 1)
        if side % 2 == 0 or side > max(grid):
            raise ValueError(f"patch must be odd, and fit the grid of {grid}; got {side}.")
        check_size(f"patch={side}", math.prod(grid) * side ** len(grid))
        numbers = np.arange(math.prod(grid), dtype=np.uint32).reshape(grid)
        for axis, edge in enumerate(self._edges(grid)):
            widths = [(side // 2,) * 2 if other == axis else (0, 0) for other in range(len(grid))]
            numbers = np.pad(numbers, widths, _PADDING.get(edge, "symmetric"))
        windows = np.lib.stride_tricks.sliding_window_view(numbers, (side,) * len(grid))
        return windows.reshape(math.prod(grid), -1).copy()


def _edge_of(lines: Array) -> str:
    """Unconnected ends differ as distant sites do, and connected ones as neighbours do."""
    if len(lines) < 4:
        return "no-flux"
    across = np.abs(lines[0] - lines[-1]).mean()
    nearby = np.abs(np.diff(lines, axis=0)).reshape(len(lines) - 1, -1).mean(axis=1)
    # Ends that are both held at one value also meet, but then never vary.
    varies = np.ptp(lines[0], axis=0).any()
    return "periodic" if varies and across < 1.5 * max(nearby[0], nearby[-1]) else "no-flux"
