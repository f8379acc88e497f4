"""Tasks that reservoirpy also does. Each case yields its name, and a dict of calls to time.

Both libraries get the same standardized data, size, connectivity, washout and penalty, in float64.
A fit includes drawing the weights, with a new seed each time so that no cache helps.
"""

import itertools
from functools import cache, partial

import jax
import numpy as np
import pandas as pd
import reservoirpy.datasets
import reservoirpy.jax.nodes
import reservoirpy.nodes
import reservoirpy.observables
from scipy.linalg import blas

from rcwidgets import ESN, NGRC, Forecaster, metrics, systems

jax.config.update("jax_enable_x64", True)

SEEDS = itertools.count(1)
RIDGE, WASHOUT, DEGREE, RADIUS, BIAS = 1e-6, 100, 6, 0.8, 1.0
BACKENDS = {"reservoirpy": reservoirpy.nodes, "reservoirpy on JAX": reservoirpy.jax.nodes}
FITS = [  # units, steps, channels
    *[(n_units, 10_000, 3) for n_units in (50, 100, 300, 1000, 2000)],
    (100, 500, 1),
    (100, 1_000_000, 3),
    (300, 10_000, 100),
    (10_000, 12_000, 3),
]


@cache
def series(n_steps, n_channels=3):
    runs = systems.Lorenz().simulate(n_steps, 5, n_trajectories=-(-n_channels // 3))
    data = np.hstack(runs)[:, :n_channels]
    return (data - data.mean(axis=0)) / data.std(axis=0)


def fit_ours(data, n_units, ridge=RIDGE):
    scaling = 0.5 / data.shape[1] ** 0.5
    esn = ESN(n_units, RADIUS, 1.0, scaling, BIAS, DEGREE, random_state=next(SEEDS))
    return Forecaster(esn, ridge, WASHOUT).fit(data)


def peer_reservoir(nodes, n_units, n_channels):
    seed = next(SEEDS)
    return nodes.Reservoir(
        n_units,
        sr=RADIUS,
        input_scaling=0.5 / n_channels**0.5,
        input_connectivity=1.0,
        rc_connectivity=DEGREE / n_units,
        bias=np.random.default_rng(seed).uniform(-BIAS, BIAS, n_units),
        seed=seed,
    )


def fit_peer(nodes, data, n_units=None, reservoir=None):
    reservoir = reservoir or peer_reservoir(nodes, n_units, data.shape[1])
    readout = nodes.Ridge(RIDGE)
    model = (reservoir >> readout).fit(data[:-1], data[1:], warmup=WASHOUT)
    np.asarray(readout.Wout)  # JAX returns before it has finished
    return model, reservoir, readout


def stepped(reservoir, readout, sample, n_steps):
    rows = []
    for _ in range(n_steps):
        rows.append(sample := readout(reservoir(sample)))
    return np.asarray(rows)


def fits():
    for n_units, n_steps, n_channels in FITS:
        data = series(n_steps, n_channels)
        # JAX's sparse products are far behind from 1,000 units on.
        peers = list(BACKENDS.items())[: 1 + (n_units <= 300)]
        calls = {name: partial(fit_peer, nodes, data, n_units) for name, nodes in peers}
        if n_units >= 1000:
            states = np.ones((n_units, n_steps), order="F")
            calls["bare"] = partial(blas.dsyrk, 1.0, states)
        name = f"Fit: {n_units:,} units, {n_steps:,} × {n_channels}"
        yield name, {"ours": partial(fit_ours, data, n_units), **calls}
    table = pd.DataFrame(series(10_000), pd.date_range("2000", periods=10_000, freq="h"))
    peer = partial(fit_peer, reservoirpy.nodes, series(10_000), 100)
    yield "Fit: 100 units, pandas", {"ours": partial(fit_ours, table, 100), "reservoirpy": peer}


def peer_search(data, n_units):
    """The least that its user would do: drive once, and score 19 penalties by one-step error."""
    states, split = peer_reservoir(reservoirpy.nodes, n_units, 3).run(data[:-1]), len(data) * 4 // 5
    errors = {}
    for ridge in np.logspace(-9, 3, 19):
        readout = reservoirpy.nodes.Ridge(ridge).fit(states[:split], data[1 : split + 1], WASHOUT)
        errors[ridge] = np.square(readout.run(states[split:]) - data[split + 1 :]).mean()
    return reservoirpy.nodes.Ridge(min(errors, key=errors.get)).fit(states, data[1:], WASHOUT)


def automatic_fits():
    for n_units in (100, 1000):
        ours = partial(fit_ours, series(10_000), n_units, "auto")
        peer = partial(peer_search, series(10_000), n_units)
        yield f"Fit, choosing the penalty: {n_units:,} units", {"ours": ours, "reservoirpy": peer}


def runs_of(name, model, nodes_of, data, many=False):
    """Forecasts, one-step predictions and many starts of one fitted model."""
    peer, reservoir, readout = nodes_of(reservoirpy.nodes)
    state, history = model.synchronize(data), data[-200:]

    def peer_forecast(n_steps):
        return stepped(reservoir, readout, peer.run(history)[-1], n_steps)

    loops = {
        "ours": partial(model.rollout, state, 2000),
        "reservoirpy": partial(stepped, reservoir, readout, data[-1], 2000),
    }
    runs = {"ours": partial(model.predict, data), "reservoirpy": partial(peer.run, data)}
    if isinstance(model.reservoir, ESN) and model.reservoir.n_units <= 300:
        on_jax, jax_reservoir, jax_readout = nodes_of(reservoirpy.jax.nodes)
        feedback = on_jax & (jax_reservoir << jax_readout)
        loops["reservoirpy on JAX"] = lambda: np.asarray(feedback.run(iters=2000))
        runs["reservoirpy on JAX"] = lambda: np.asarray(on_jax.run(data))
    yield f"Forecast 2,000 steps: {name}", loops
    yield f"Predict {len(data):,} steps: {name}", runs
    if many:
        ours = partial(model.forecast, [history] * 50, 300)
        each = {"ours": ours, "reservoirpy": lambda: [peer_forecast(300) for _ in range(50)]}
        yield f"50 starts of 300 steps: {name}", each
        table = pd.DataFrame(history, pd.date_range("2000", periods=200))
        each = {
            "ours": partial(model.forecast, table, 30),
            "reservoirpy": partial(peer_forecast, 30),
        }
        yield f"Forecast 30 dated steps: {name}", each


def runs():
    for n_units, n_channels in [(100, 3), (300, 100), (2000, 3)]:
        data = series(10_000, n_channels)
        name = f"{n_units:,} units" + f", {n_channels} channels" * (n_channels > 3)
        # A heavy penalty keeps the 100 channels from diverging, which would end the run early.
        model = fit_ours(data, n_units, RIDGE if n_channels == 3 else 1e3)
        peer = partial(fit_peer, data=data, n_units=n_units)
        yield from runs_of(name, model, peer, data, many=n_units == 100)


def ngrc():
    data = series(10_000)

    def peer(nodes):
        return fit_peer(nodes, data, reservoir=nodes.NVAR(delay=2, order=2))

    model = Forecaster(NGRC(1, degree=2), RIDGE, WASHOUT)
    yield (
        "Fit: NG-RC",
        {"ours": partial(model.fit, data), "reservoirpy": partial(peer, reservoirpy.nodes)},
    )
    yield from runs_of("NG-RC", model.fit(data), peer, data)


def uncached_flame(n_steps):
    """Its public function keeps results on disk, so this calls the one under that."""
    start = np.cos(2 * np.pi * np.arange(128) / 128)
    solve = reservoirpy.datasets._chaos._kuramoto_sivashinsky.func
    return solve(n_steps, warmup=0, N=128, M=16, x0=start, h=0.25)


def simulators():
    theirs = reservoirpy.datasets
    for name, system, n_steps, peer in [
        ("Lorenz", systems.Lorenz(), 10_000, partial(theirs.lorenz, h=0.02)),
        ("Mackey-Glass", systems.MackeyGlass(), 10_000, theirs.mackey_glass),
        ("Kuramoto-Sivashinsky", systems.KuramotoSivashinsky(), 2000, uncached_flame),
    ]:
        ours = partial(system.simulate, n_steps, transient=0)
        yield (
            f"Simulate {n_steps:,} steps: {name}",
            {"ours": ours, "reservoirpy": partial(peer, n_steps)},
        )


def memory():
    def peer():
        model = peer_reservoir(reservoirpy.nodes, 100, 1) >> reservoirpy.nodes.Ridge(RIDGE)
        return reservoirpy.observables.memory_capacity(model, k_max=200, seed=0)

    ours = partial(metrics.memory_capacity, ESN(100), 200, 1600)  # as many as it trains on
    yield "Memory capacity: 100 units", {"ours": ours, "reservoirpy": peer}


GROUPS = [fits, automatic_fits, runs, ngrc, simulators, memory]
