"""Time rcwidgets beside reservoirpy, through public calls, and print the ratios.

Both get the same standardized Lorenz data, size, connectivity, washout and penalty, in float64.
A fit includes drawing the weights, with a new seed each time so that no cache helps.
reservoirpy is credited with its fastest backend and its fastest way to close the loop.
"""

import itertools
import time
from collections.abc import Callable
from functools import partial

import jax
import numpy as np
import reservoirpy
import reservoirpy.jax.nodes
import reservoirpy.nodes

from rcwidgets import ESN, Forecaster, systems

SIZES = (100, 300, 1000, 2000)
TRAINING_STEPS = 10_000
FORECAST_STEPS = 2000
ROUNDS, TURN_SECONDS = 4, 0.4
SEEDS = itertools.count(1)
RIDGE, WASHOUT, DEGREE, RADIUS, INPUT_SCALING, BIAS = 1e-6, 100, 6, 0.8, 0.3, 1.0
BACKENDS = {"NumPy": reservoirpy.nodes, "JAX": reservoirpy.jax.nodes}


def fit_ours(data, n_units, seed):
    esn = ESN(n_units, RADIUS, 1.0, INPUT_SCALING, BIAS, DEGREE, random_state=seed)
    return Forecaster(esn, ridge=RIDGE, washout=WASHOUT).fit(data)


def fit_peer(nodes, data, n_units, seed):
    reservoir = nodes.Reservoir(
        n_units,
        sr=RADIUS,
        input_scaling=INPUT_SCALING,
        input_connectivity=1.0,
        rc_connectivity=DEGREE / n_units,
        bias=np.random.default_rng(seed).uniform(-BIAS, BIAS, n_units),
        seed=seed,
    )
    readout = nodes.Ridge(RIDGE)
    model = (reservoir >> readout).fit(data[:-1], data[1:], warmup=WASHOUT)
    np.asarray(readout.Wout)  # JAX returns before it has finished
    return model, reservoir, readout


def stepped(step, sample, n_steps):
    rows = []
    for _ in range(n_steps):
        sample = step(sample)
        rows.append(sample)
    return np.asarray(rows)


def peer_loops(backend, data, n_units):
    model, reservoir, readout = fit_peer(BACKENDS[backend], data, n_units, 0)
    feedback = model & (reservoir << readout)
    loops = {
        f"{backend}, model": partial(stepped, model, data[-1], FORECAST_STEPS),
        f"{backend}, feedback": lambda: np.asarray(feedback.run(iters=FORECAST_STEPS)),
    }
    if backend == "NumPy":  # on JAX, calling nodes one by one is ten times slower than the rest
        by_nodes = partial(stepped, lambda u: readout(reservoir(u)), data[-1], FORECAST_STEPS)
        loops["NumPy, nodes"] = by_nodes
    return loops


def best_times(calls: dict[str, Callable]) -> dict[str, float]:
    """The shortest time of each ``call(seed)``. They take turns, so that drift affects all alike.

    A turn is long enough for the previous caller's BLAS threads to stop spinning.
    """
    best = dict.fromkeys(calls, np.inf)
    for _ in range(ROUNDS):
        for name, call in calls.items():
            turn_ends, n_calls = time.perf_counter() + TURN_SECONDS, 0
            while n_calls < 2 or time.perf_counter() < turn_ends:
                start = time.perf_counter()
                call(next(SEEDS))
                best[name] = min(best[name], time.perf_counter() - start)
                n_calls += 1
    return best


def row(task, n_units, times, per_second, unit):
    ours = times.pop("ours")
    best = min(times, key=times.get)
    print(
        f"| {task} | {n_units:,} | {ours * per_second:.4g} {unit} "
        f"| {times[best] * per_second:.4g} {unit} ({best}) | {times[best] / ours:.1f}x |",
        flush=True,
    )


def main():
    jax.config.update("jax_enable_x64", True)
    data = systems.Lorenz().simulate(TRAINING_STEPS, random_state=0)
    data = (data - data.mean(axis=0)) / data.std(axis=0)
    print(f"| Task | Units | rcwidgets | reservoirpy {reservoirpy.__version__} | Ratio |")
    print("|---|--:|--:|--:|--:|")
    for n_units in SIZES:
        fits = {name: partial(fit_peer, nodes, data, n_units) for name, nodes in BACKENDS.items()}
        times = best_times({"ours": partial(fit_ours, data, n_units), **fits})
        row("Fit", n_units, times, 1e3, "ms")
    for n_units in SIZES:
        model = fit_ours(data, n_units, 0)
        loops = {"ours": partial(model.rollout, model.synchronize(data), FORECAST_STEPS)}
        for backend in BACKENDS:
            loops |= peer_loops(backend, data, n_units)
        times = best_times({name: lambda _, run=run: run() for name, run in loops.items()})
        row("Closed-loop step", n_units, times, 1e6 / FORECAST_STEPS, "µs")


if __name__ == "__main__":
    main()
