"""One small model of every kind. Run this file to save those of a new format version."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

from rcwidgets import (
    ESN,
    GRU,
    NGRC,
    TCRC,
    Forecaster,
    Hybrid,
    LocalStates,
    NeuralNetwork,
    StartingMap,
    StateRecovery,
    baselines,
    coldstart,
    systems,
    tune,
)
from rcwidgets.saving import FORMAT_VERSION

RELEASED = Path(__file__).parent / "saving/released"

# Formulas, so that these stay the same whatever becomes of the simulators.
T = np.arange(240)
WAVES = np.c_[np.sin(0.2 * T), np.cos(0.31 * T), 2 + np.sin(0.13 * T)]
MONTHS = pd.date_range("2001-01-01", periods=len(T), freq="MS")
SALES = pd.DataFrame({"sales": 0.1 * T + np.sin(np.pi * T / 6) + 0.1 * np.sin(T**2)}, MONTHS)
PLANE = 0.3 + 0.1 * np.sin(0.2 * T[:60, None, None, None] + np.arange(72).reshape(6, 6, 2))
LINE = np.sin(0.2 * T[:60, None] + 2 * np.pi * np.arange(16) / 16)


def damped(sample):
    return 0.9 * sample


def small():
    return ESN(12)


@cache
def plain():
    return Forecaster(small(), 1e-4).fit(WAVES)


def fitting(model, series):
    return lambda: model.fit(series), series


def starting(regressor):
    return lambda: StartingMap(3, regressor, max_windows=40, tolerance=None).fit(
        WAVES, plain()
    ), WAVES


def local(shared=True):
    return LocalStates(ESN(6), shared=shared, progress=False)


network = {"hidden": (4,), "epochs": 2}
ks = systems.KuramotoSivashinsky(size=16, length=10)
#: Each kind's maker, and a history for it.
KINDS = {
    "esn": (plain, WAVES),
    "dense_esn": fitting(Forecaster(ESN(5, degree=None), 1e-4), WAVES),
    "differenced": fitting(Forecaster(small(), difference=(12, 2)), SALES),
    "tuned": (lambda: tune(Forecaster(small()), WAVES, 5, 2, progress=False), WAVES),
    "ngrc": fitting(Forecaster(NGRC(degree=2), 1e-4), WAVES),
    "tcrc": fitting(Forecaster(TCRC(4, expansion_factor=2), 1e-4), WAVES[:, 0]),
    "hybrid": fitting(Forecaster(Hybrid(small(), systems.Lorenz().step), 1e-4), WAVES),
    "own_hybrid": fitting(Forecaster(Hybrid(small(), damped, "full"), 1e-4), WAVES),
    "own_knowledge_only": fitting(baselines.KnowledgeOnly(damped), WAVES),
    "field": fitting(Forecaster(local(shared=False), 1e-2), LINE),
    "barkley": fitting(Forecaster(Hybrid(local(), systems.Barkley(6).step), 1e-2), PLANE),
    "spectral": fitting(Forecaster(Hybrid(local(), ks.step), 1e-2), LINE),
    "regressor": fitting(Forecaster(small(), readout=Ridge()), WAVES),
    "network": fitting(Forecaster(small(), readout=NeuralNetwork(**network)), WAVES),
    "gru": fitting(GRU(3, window=10, epochs=1), WAVES),
    "starting_map": starting(None),
    "diffusion_map": starting(coldstart.diffusion_harmonics([1, 2], n_harmonics=5)),
    "network_map": starting(coldstart.pca_network(2, **network)),
    "recovery": (lambda: StateRecovery().fit(WAVES, WAVES**2, plain()), WAVES),
}


def knowledge_for(kind):
    return damped if kind.startswith("own_") else None


if __name__ == "__main__":
    for kind, (make, history) in KINDS.items():
        path = RELEASED / f"{kind}.v{FORMAT_VERSION}.npz"
        if not path.exists():  # a released file is never rewritten
            model = make()
            model.save(path)
            np.savetxt(path.with_suffix(".txt"), np.ravel(model.forecast(history, 2)))
