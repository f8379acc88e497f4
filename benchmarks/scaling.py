"""How time and memory grow with the size of the job, and the wait in a new process."""

import os
import subprocess
import sys
import tempfile
import tracemalloc
from functools import partial

from timing import best_times

from rcwidgets import ESN, Forecaster, Hybrid, LocalStates, systems

FIRST_USE = """
import time
began = time.perf_counter()
from rcwidgets import ESN, TCRC, Forecaster, Hybrid, datasets, systems
imported = time.perf_counter()
{}
print(imported - began, time.perf_counter() - began)"""
FORECAST = "u = {}; Forecaster({}).fit(u).forecast(u, 100)"
LORENZ = "systems.Lorenz().simulate(5000)"
FIRST_USES = {
    "`Forecaster()` on Lorenz": FORECAST.format(LORENZ, ""),
    "`Forecaster()` on sunspots": FORECAST.format("datasets.sunspots()", ""),
    "TCRC": FORECAST.format("systems.MackeyGlass().simulate(2000)", "TCRC()"),
    "Hybrid": FORECAST.format(LORENZ, "Hybrid(ESN(), systems.Lorenz().step)"),
    "The book's first figure": "from rcwidgets import explorers; explorers.first_forecast()",
}


def peak_bytes(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def jobs():
    """Each name, and its call at one size and at ten times that."""
    u = systems.Lorenz().simulate(500_000)
    sizes = u[:50_000], u
    fixed, automatic = Forecaster(ESN(), 1e-6).fit(u[:5000]), Forecaster()
    yield "Fit, 50,000 steps", [partial(fixed.fit, data) for data in sizes]
    yield "Fit choosing the penalty, 50,000 steps", [partial(automatic.fit, data) for data in sizes]
    yield "Predict 50,000 steps", [partial(fixed.predict, data) for data in sizes]
    yield "Forecast 50,000 steps", [partial(fixed.forecast, u[:500], len(data)) for data in sizes]
    yield "Simulate 50,000 steps", [partial(systems.Lorenz().simulate, len(data)) for data in sizes]
    fits, forecasts = [], []
    for side in (48, 152):
        field = systems.Barkley(side).simulate(150)
        knowledge = systems.Barkley(side, epsilon=0.088).step
        model = Forecaster(Hybrid(LocalStates(ESN(50), progress=False), knowledge), 1e-4, 20)
        fits.append(partial(model.fit, field))
        forecasts.append(partial(model.rollout, model.fit(field).synchronize(field), 50))
    yield "Fit a hybrid, 2,304 sites", fits
    yield "Forecast 2,304 sites", forecasts


def growth():
    print("| Ten times as much as | Time | Memory |\n|---|--:|--:|")
    for name, calls in jobs():
        small, large = best_times(dict(enumerate(calls))).values()
        memory = peak_bytes(calls[1]) / peak_bytes(calls[0])
        print(f"| {name} | {large / small:.1f}x | {memory:.1f}x |", flush=True)


def first_use():
    print("\n| From a new process | Import | First ever | With cached kernels |\n|---|--:|--:|--:|")
    for name, code in FIRST_USES.items():
        with tempfile.TemporaryDirectory() as cache:
            command = [sys.executable, "-c", FIRST_USE.format(code)]
            run = partial(subprocess.run, env=os.environ | {"NUMBA_CACHE_DIR": cache}, check=True)
            (_, cold), (loading, warm) = (
                map(float, run(command, capture_output=True).stdout.split()) for _ in range(2)
            )
        print(f"| {name} | {loading:.1f} s | {cold:.0f} s | {warm:.1f} s |", flush=True)


if __name__ == "__main__":
    growth()
    first_use()
