"""A reservoir with its inputs, whether it is given alone or inside a fitted forecaster."""

from typing import Any

from rcwidgets._scaling import Scaling
from rcwidgets._series import read_trajectory
from rcwidgets._validation import Array
from rcwidgets.forecasting.model import check_forecaster
from rcwidgets.reservoirs import Kernel, Reservoir


def driven(reservoir: Any, inputs: Any) -> tuple[Kernel, Array]:
    """The kernel, and ``inputs`` as it sees them: raw, or scaled as the forecaster scales them."""
    if isinstance(reservoir, Reservoir):
        values = read_trajectory(inputs, "inputs").values
        return reservoir.build(Scaling.identity(values.shape[1])), values
    model = check_forecaster(reservoir)
    return model.kernel_, model.scaling_.apply(
        read_trajectory(inputs, "inputs", model.layout_).values
    )
