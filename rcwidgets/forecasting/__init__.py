"""Training a readout, and running it in a closed loop."""

from rcwidgets.forecasting.closed_loop import DivergenceWarning
from rcwidgets.forecasting.forecaster import Forecaster
from rcwidgets.forecasting.recovery import StateRecovery
from rcwidgets.forecasting.washout import ShortHistoryWarning

__all__ = ["DivergenceWarning", "Forecaster", "ShortHistoryWarning", "StateRecovery"]
