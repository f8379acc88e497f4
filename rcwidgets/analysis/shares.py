"""How much of a hybrid's prediction comes from its knowledge model."""

from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rcwidgets._series import read_trajectory
from rcwidgets.forecasting.model import check_forecaster
from rcwidgets.readouts.field import FieldReadout
from rcwidgets.readouts.ridge import LinearReadout
from rcwidgets.reservoirs.wiring import WiredKernel


def readout_shares(model: Any, series: Any) -> pd.DataFrame:
    r"""The shares of the reservoir and the knowledge model in each variable's prediction.

    The readout is a sum of two parts, one on the knowledge model's estimate and one on all else.
    They are compared by how far they vary over time. The knowledge model's share is

    .. math::

        \frac{\operatorname{std}(W_K K)}{\operatorname{std}(W_r r) + \operatorname{std}(W_K K)}.

    Weights alone would mislead, since features differ in size. For a field the variances are
    averaged over the sites, and a few hundred steps are enough.

    Parameters
    ----------
    model
        A fitted `Forecaster` of a `Hybrid`, with a ridge readout.
    series
        What drives it: ``(time, channels)``, or a field. The washout is not counted.

    Returns
    -------
    DataFrame
        A row for each variable, in which ``reservoir`` and ``knowledge`` add up to 1.

    Examples
    --------
    >>> from rcwidgets import ESN, Forecaster, Hybrid, systems
    >>> u = systems.Lorenz().simulate(1000)
    >>> model = Forecaster(Hybrid(ESN(20), systems.Lorenz().step), ridge=0).fit(u)
    >>> readout_shares(model, u)["knowledge"].round(6).tolist()
    [1.0, 1.0, 1.0]
    """
    fitted = copy(check_forecaster(model, fields=True))
    kernel, readout = fitted.kernel_, fitted.readout_
    wired = getattr(kernel, "wired", None) or getattr(kernel, "site", None)
    if not (isinstance(wired, WiredKernel) and isinstance(readout, (LinearReadout, FieldReadout))):
        raise TypeError("model must be a Forecaster of a Hybrid, with a ridge readout.")
    values = read_trajectory(series, "series", fitted.layout_).values
    if len(values) < fitted.washout_ + 2:
        raise ValueError(
            f"series has {len(values)} sample(s), but the washout alone is {fitted.washout_}."
        )
    known = np.arange(wired.n_features) >= wired.n_features - wired.n_known
    n_variables, spreads = readout.intercept.shape[-1], []
    for part in (~known, known):
        if isinstance(readout, FieldReadout):
            fitted.readout_ = replace(readout, weights=readout.weights * part)
        else:
            fitted.readout_ = readout._replace(weights=readout.weights * part)
        predictions = fitted.predict(values.reshape(-1, *fitted.layout_.shape))[fitted.washout_ :]
        spreads.append(np.sqrt(predictions.var(axis=0).reshape(-1, n_variables).mean(axis=0)))
    labels = None if isinstance(readout, FieldReadout) else fitted.layout_.columns
    table = pd.DataFrame(np.transpose(spreads), labels, ["reservoir", "knowledge"])
    return table.div(table.sum(axis=1), axis=0)
