"""TCRC's default and best settings on fresh histories, and the paper's Tables 2 and 3."""

import time
import tracemalloc
import warnings

import numpy as np
from tcrc_protocol import HORIZON, N_TRAINING, PUBLISHED, TAUS, print_table, window_errors, z_scored

from rcwidgets import TCRC, DivergenceWarning, Forecaster
from rcwidgets.baselines import bias_free_esn

SEEDS = range(5)  # settings were chosen on seeds from 100 up
BEST = Forecaster(TCRC(expansion_factor=14, gain=2.0), ridge=1e-20)
# Seconds at 300 and at 2,000, and memory at 2,000 in the paper's "MBit", which its text calls MiB.
PUBLISHED_COST = {
    "ESN": (0.97, 22.22, 2447),
    "TCRC": (6.88, 693.02, 2864),
    "ELM": (5.18, 176.92, 2834),
    "CM": (50.47, 180.09, 2817),
    "LM": (49.87, 175.84, 2831),
}


def accuracy():
    published = np.min(list(PUBLISHED.values()), axis=0)
    rows = [("The paper's best, mean", [f"{value:.1e}" for value in published])]
    for name, model in [("Default", Forecaster(TCRC())), ("Best", BEST)]:
        errors = np.array([[window_errors(model, tau, seed) for seed in SEEDS] for tau in TAUS])
        rows.append(
            (f"{name}, median", [f"{value:.0e}" for value in np.median(errors, axis=(1, 2))])
        )
        rows.append((f"{name}, mean", [f"{value:.0e}" for value in errors.mean(axis=(1, 2))]))
    gains = published / errors.mean(axis=2).max(axis=1)
    rows.append(("The paper's over best, worst history", [f"{gain:.0e}" for gain in gains]))
    print_table("MSE by τ, over ten windows of each of five histories:", rows)


def sized(name, size, ridge):
    """A model of each kind with ``size`` features, give or take 2%."""
    if name == "ESN":
        return bias_free_esn(size, ridge=ridge)
    if name == "TCRC":
        return Forecaster(TCRC(round((size + 28) / 9) - 1, 7, None), ridge)
    expansion = {"ELM": "random", "CM": "chebyshev", "LM": "logistic"}[name]
    return Forecaster(TCRC(32, 1, expansion, expansion_factor=round((size - 33) / 65)), ridge)


def run(model, x):
    began = time.perf_counter()
    model.fit(x).forecast(x, HORIZON)
    return time.perf_counter() - began


def cost():
    x, rows = z_scored(17, N_TRAINING), []
    for name, published in PUBLISHED_COST.items():
        cells = []
        for size, theirs in zip((300, 2000), published, strict=False):
            fixed, auto = (
                min(run(sized(name, size, ridge), x) for _ in range(3)) for ridge in (1e-14, "auto")
            )
            cells += [f"{theirs:g}", f"{fixed:.2g}", f"{auto:.2g}"]
        tracemalloc.start()
        run(sized(name, 2000, "auto"), x)
        cells += [f"{published[2]:,}", f"{tracemalloc.get_traced_memory()[1] / 2**20:.0f}"]
        tracemalloc.stop()
        rows.append((name, cells))
    columns = [f"{size}: {who}" for size in (300, "2,000") for who in ("paper", "fixed", "auto")]
    print_table("Seconds, and MiB at 2,000:", rows, [*columns, "MiB: paper", "MiB: ours"])


if __name__ == "__main__":
    warnings.simplefilter("ignore", DivergenceWarning)
    accuracy()
    cost()
