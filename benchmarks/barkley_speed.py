"""The cost of the experiment of Nakano, Baur and Räth, and of one forecast step.

Name "steps", "shared" or "per-site" to run only some. The last takes about 20 minutes.
"""

import resource
import sys
import time
import timeit
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from scipy.linalg import blas

from rcwidgets import metrics, systems
from rcwidgets.baselines import local_esn

KNOWLEDGE = systems.Barkley(epsilon=0.08 * 1.1).step
WASHOUT, N_TRAINING, HORIZON = 200, 30_000, 8000


def step_seconds(model, medium):
    # A forecast that diverges stops early, so the penalty is large enough to prevent that.
    state = model.set_params(ridge=1.0).fit(medium).synchronize(medium)
    seconds = []
    for _ in range(2):
        began = time.perf_counter()
        forecast = model.rollout(state, 128)
        seconds.append(time.perf_counter() - began)
    assert np.isfinite(forecast).all()
    return min(seconds) / 128


def steps():
    print("| Grid | Step of a 100-unit output hybrid | For each site |\n|---|--:|--:|")
    for size in (48, 80, 128, 256):
        medium = systems.Barkley(size).simulate(300)
        step = step_seconds(local_esn(100, KNOWLEDGE, progress=False), medium)
        print(f"| {size}×{size} | {1e3 * step:.2f} ms | {1e9 * step / size**2:.0f} ns |")

    print("\n| Units | Reservoir alone | Input | Output | Full |\n|--:|--:|--:|--:|--:|")
    medium = systems.Barkley().simulate(200)
    kinds = [(None, "output"), *((KNOWLEDGE, mode) for mode in ("input", "output", "full"))]
    for n_units in (50, 100, 300, 500):
        times = [step_seconds(local_esn(n_units, *kind, progress=False), medium) for kind in kinds]
        print(f"| {n_units} | {' | '.join(f'{1e3 * t:.1f} ms' for t in times)} |", flush=True)


def peak_rate():
    """Operations a second in a large matrix product, on all cores."""
    square = np.ones((4000, 4000), order="F")
    return (
        2 * 4000**3 / min(timeit.repeat(lambda: blas.dgemm(1, square, square), number=1, repeat=3))
    )


def peak_memory():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )


def experiment(shared):
    model = local_esn(400, KNOWLEDGE, shared=shared).set_params(washout=WASHOUT)
    medium = systems.Barkley().simulate(2 * WASHOUT + N_TRAINING + HORIZON)
    training, history, future = np.split(medium, [WASHOUT + N_TRAINING, -HORIZON])
    with_data, began = peak_memory(), time.perf_counter()
    model.fit(training)
    fitted = time.perf_counter()
    forecast = model.forecast(history, HORIZON)
    ended, memory = time.perf_counter(), peak_memory() - with_data

    n_rows = model.reservoir.reservoir.n_rows if shared else N_TRAINING * 80**2
    share = (
        n_rows * model.readout_.weights.shape[-1] ** 2 / (fitted - began) / (peak := peak_rate())
    )
    return (
        f"| {'Shared' if shared else 'Per-site'} | {fitted - began:,.0f} s "
        f"| {ended - fitted:.0f} s | {memory / 1e9:.1f} GB "
        f"| {share:.0%} of {peak / 1e9:.0f} GFLOP/s "
        f"| {metrics.valid_time(future, forecast, 0.2, 'rms'):,.0f} |"
    )


def main(parts):
    if "steps" in parts:
        steps()
    print("\n| Readout | Training | Forecast | Beyond the data | Gram products | Valid steps |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in ("shared", "per-site"):
        if name in parts:
            # A process of its own gives each a fresh mark of peak memory.
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                print(process.submit(experiment, name == "shared").result(), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or ["steps", "shared", "per-site"])
