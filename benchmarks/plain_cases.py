"""Tasks that reservoirpy lacks, beside a plain NumPy, pandas or scikit-learn version."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse
from sklearn.neighbors import KNeighborsRegressor

from rcwidgets import (
    ESN,
    TCRC,
    Forecaster,
    Hybrid,
    LocalStates,
    StartingMap,
    analysis,
    backtest,
    datasets,
    load,
    read_series,
    systems,
    tune,
)


class PlainESN:
    """Rows of ``inputs`` advance side by side."""

    def __init__(self, n_units, n_channels):
        rng = np.random.default_rng(0)
        self.a = 0.2 * scipy.sparse.random(n_units, n_units, 6 / n_units, "csr", rng=rng)
        self.c, self.b = rng.uniform(-0.1, 0.1, (n_channels, n_units)), rng.uniform(-1, 1, n_units)

    def step(self, states, inputs):
        return 0.5 * states + 0.5 * np.tanh((self.a @ states.T).T + inputs @ self.c + self.b)

    def states(self, inputs):
        state = np.zeros((*inputs.shape[1:-1], len(self.b)))
        return np.array([state := self.step(state, row) for row in inputs])


def ridge(features, targets, penalty=1e-3):
    gram = features.T @ features + penalty * np.eye(features.shape[1])
    return np.linalg.solve(gram, features.T @ targets)


def lorenz_step(u, h=0.02):
    def velocity(v):
        x, y, z = v
        return np.array([10 * (y - x), x * (30 - z) - y, x * y - 8 / 3 * z])

    k1 = velocity(u)
    k2 = velocity(u + h / 2 * k1)
    k3 = velocity(u + h / 2 * k2)
    return u + h / 6 * (k1 + 2 * k2 + 2 * k3 + velocity(u + h * k3))


def tcrc():
    x = systems.MackeyGlass().simulate(5000, 5)[:, 0]

    def features(windows):
        layers = [windows]
        for _ in range(7):
            layers.append(np.tanh(layers[-1][..., 1:] * layers[-1][..., :-1]))
        return np.concatenate(layers, axis=-1)

    def plain():
        windows = np.lib.stride_tricks.sliding_window_view(x, 33)
        weights, window = ridge(features(windows[:-1]), x[33:]), windows[-1]
        for _ in range(1000):
            window = np.r_[window[1:], features(window) @ weights]

    model = Forecaster(TCRC(32, 7, None), 1e-3)
    yield "TCRC: fit, forecast", {"ours": lambda: model.fit(x).forecast(x, 1000), "NumPy": plain}


def hybrids():
    u = systems.Lorenz().simulate(3000, 5)

    def plain():
        esn = PlainESN(200, 3)
        features = np.c_[esn.states(u), [lorenz_step(row) for row in u]]
        weights, state, row = ridge(features[:-1], u[1:]), features[-1, :200], features[-1]
        for _ in range(1000):
            state = esn.step(state, sample := row @ weights)
            row = np.r_[state, lorenz_step(sample)]

    for name, knowledge in [("compiled", systems.Lorenz(rho=30).step), ("Python", lorenz_step)]:
        model = Forecaster(Hybrid(ESN(200), knowledge), 1e-3)
        ours = partial(lambda model: model.fit(u).forecast(u[-200:], 1000), model)
        yield f"Hybrid, {name} knowledge: fit, forecast", {"ours": ours, "NumPy": plain}


def barkley_step(field, dt=0.01):
    u, v = np.moveaxis(field, -1, 0)
    edged = np.pad(u, 1, "edge")
    laplacian = edged[2:, 1:-1] + edged[:-2, 1:-1] + edged[1:-1, 2:] + edged[1:-1, :-2] - 4 * u
    du = 2 * laplacian + u * (1 - u) * (u - (v + 0.06) / 0.75) / 0.08
    return np.stack([u + dt * du, v + dt * (u**3 - v)], axis=-1)


def grids():
    system = systems.Barkley(48)
    field = system.simulate(300, 5)

    def simulate():
        frame = field[0]
        return np.array([frame := barkley_step(frame) for _ in range(1000)])

    ours = partial(system.simulate, 1000, initial=field[0])
    yield "Simulate 1,000 steps: Barkley, 48×48", {"ours": ours, "NumPy": simulate}
    corner = np.ascontiguousarray(field[:, :24, :24])

    def plain(shared):
        edged = np.pad(corner, [(0, 0), (1, 1), (1, 1), (0, 0)], "edge")
        patches = np.lib.stride_tricks.sliding_window_view(edged, (3, 3), (1, 2))
        states = PlainESN(100, 18).states(patches.reshape(300, 576, 18))[50:-1]
        targets = corner.reshape(300, 576, 2)[51:]
        if shared:
            return ridge(states.reshape(-1, 100), targets.reshape(-1, 2))
        return [ridge(states[:, site], targets[:, site]) for site in range(576)]

    for name, shared in [("shared readout", True), ("a readout a site", False)]:
        model = Forecaster(LocalStates(ESN(100), shared=shared, progress=False), 1e-3, 50)
        calls = {"ours": partial(model.fit, corner), "NumPy": partial(plain, shared)}
        yield f"Fit a 24×24 grid: {name}", calls


def diagnostics():
    x = systems.Lorenz().simulate(10_000, 5)[:, 0]
    model = Forecaster(ESN(300), 1e-6).fit(x)

    def neighbours():
        windows = np.lib.stride_tricks.sliding_window_view(x, 7)
        regressor = KNeighborsRegressor().fit(windows, PlainESN(300, 1).states(x[:, None])[6:])
        return regressor.predict(windows[::100])

    starts = [x[t : t + 7] for t in range(0, 9900, 100)]
    calls = {"ours": lambda: StartingMap().fit(x, model).state(starts), "scikit-learn": neighbours}
    yield "Starting map: fit, 100 starts", calls

    def spectrum():
        point, frame, growth = np.array([1.0, 1, 20]), np.eye(3), 0
        for _ in range(5000):
            moved = lorenz_step(np.c_[point, point[:, None] + 1e-7 * frame])
            point = moved[:, 0]
            frame, stretch = np.linalg.qr((moved[:, 1:] - point[:, None]) / 1e-7)
            growth += np.log(np.abs(np.diag(stretch)))

    ours = partial(analysis.lyapunov_spectrum, systems.Lorenz(), n_steps=5000)
    yield "Lyapunov spectrum: Lorenz", {"ours": ours, "NumPy": spectrum}


def plain_trial(data, cut, origins, horizon):
    """Fit 300 units on ``data[:cut]``, and forecast from every origin at once."""
    esn = PlainESN(300, data.shape[1])
    states = esn.states(data)
    weights, states = ridge(states[: cut - 1], data[1:cut]), states[origins]
    for _ in range(horizon):
        states = esn.step(states, states @ weights)


def evaluation():
    u = systems.Lorenz().simulate(5000, 5)
    model = Forecaster(ESN(), 1e-3)
    calls = {
        "ours": partial(
            tune, model, u, 50, 15, space={"reservoir__leak_rate": (0.1, 1.0)}, progress=False
        ),
        "NumPy": lambda: [plain_trial(u, 4000, np.arange(4000, 5000, 50), 50) for _ in range(16)],
    }
    yield "Tune: 15 trials", calls
    sun = datasets.sunspots()
    cuts = range(1563, 3100, 388)
    values = sun.to_numpy() / 100
    calls = {
        "ours": partial(backtest, Forecaster(ESN(), 1e-3), sun, level=None),
        "NumPy, no rivals": lambda: [
            plain_trial(values[: c + 388], c, c + np.arange(0, 350, 7), 12) for c in cuts
        ],
    }
    yield "Backtest: sunspots", calls


def files():
    u = systems.Lorenz().simulate(500_000, 5)
    with tempfile.TemporaryDirectory() as folder:
        csv, npz = Path(folder, "u.csv"), Path(folder, "model.npz")
        pd.DataFrame(u, pd.date_range("2000", periods=len(u), freq="min")).round(4).to_csv(
            csv, header=list("xyz")
        )
        told = partial(pd.read_csv, csv, index_col=0, parse_dates=True)
        yield (
            "Read 500,000 rows",
            {"ours": partial(read_series, csv), "pandas, told the form": told},
        )
        model = Forecaster(ESN(1000, degree=None), 1e-3).fit(u[:2000])

        def arrays_alone():
            np.savez(npz, model.kernel_.recurrent.values, model.readout_.weights)
            return dict(np.load(npz))

        calls = {"ours": lambda: (model.save(npz), load(npz)), "NumPy, no flush": arrays_alone}
        yield "Save and load: 1,000 dense units", calls


GROUPS = [tcrc, hybrids, grids, diagnostics, evaluation, files]
