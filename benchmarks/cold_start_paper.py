"""The three experiments of Grigoryeva et al. (arXiv:2403.10325), at their sizes.

The paper shows one trajectory for each of the first two. Here each score is a median over 100
unseen trajectories, then over seeds. Name experiments as arguments to run only those.
"""

import sys
import time
import warnings

import numpy as np

from rcwidgets import (
    ESN,
    DivergenceWarning,
    Forecaster,
    NeuralNetwork,
    StartingMap,
    metrics,
    systems,
    tune,
)
from rcwidgets.coldstart import diffusion_harmonics, pca_network
from rcwidgets.reservoirs.weights import DenseMatrix

SEEDS, ORIGIN, N_TRAINING, N_TESTS = range(7), 50, 600, 100


def brusselator_runs(n_steps, count, seed):
    paths = systems.Brusselator().simulate(n_steps, seed, n_trajectories=count, transient=0)
    return [u[:, 0] for u in paths]


def lorenz_runs(n_steps, count, seed):
    starts = np.random.default_rng(seed).normal([10, 1, 0], 1, (count, 3))
    return [u[:, 0] for u in systems.Lorenz().simulate(n_steps, initial=starts, transient=20)]


def compare(model, training, tests, paper_map, score):
    """Each start's median score, and the seconds that the paper's own experiment took."""
    began = time.perf_counter()
    model.fit(training)
    pasts, futures = [x[:ORIGIN] for x in tests], [x[ORIGIN:] for x in tests]

    def scored(states):
        return np.median(score(futures, model.rollout(states, len(futures[0]))))

    results = [
        scored(model.synchronize([past[-paper_map.window :] for past in pasts])),
        scored(model.synchronize(pasts)),
        scored(paper_map.fit(training[:200], model).state(pasts)),
    ]
    seconds = time.perf_counter() - began
    return [
        *results,
        scored(StartingMap(paper_map.window).fit(training, model).state(pasts)),
        seconds,
    ]


def brusselator_model(seed):
    esn = ESN(1024, 0.98, 0.51, 0.128 / 2, 0.0, degree=None, random_state=seed)
    return Forecaster(esn, ridge=0.01, washout=1, standardize=False)


def brusselator(seed, **settings):
    return compare(
        brusselator_model(seed).set_params(**settings),
        brusselator_runs(150, N_TRAINING, seed),
        brusselator_runs(200, N_TESTS, seed + 1000),
        StartingMap(5, diffusion_harmonics([1, 3], 1.0, 100), washout=20, max_windows=6500),
        metrics.mse,
    )


def search():
    """The paper finds its Brusselator settings with Optuna. Its ranges and loss are not given."""
    space = {
        "reservoir__spectral_radius": (0.1, 0.99),  # the paper asks for less than 1
        "reservoir__leak_rate": (0.1, 1.0),
        "reservoir__input_scaling": (0.01, 1.0, "log"),
        "ridge": (1e-8, 1.0, "log"),
    }
    best = tune(brusselator_model(100), brusselator_runs(150, 100, 100), 50, 40, space=space)
    settings = {name: best.get_params()[name] for name in space}
    medians = np.median([brusselator(seed, **settings) for seed in SEEDS], axis=0)
    print("| The same, after our search |", *(f"{value:.3g} |" for value in medians))
    print(*(f"{name}={value:.2g}" for name, value in settings.items()))


def lorenz(seed):
    esn = ESN(2048, 0.8, 0.5, 0.179 / 2, 0.0, degree=None, random_state=seed)
    tests = lorenz_runs(ORIGIN + 350, N_TESTS, seed + 1000)
    return compare(
        Forecaster(esn, ridge=0.001, washout=20, standardize=False),
        lorenz_runs(100, N_TRAINING, seed),
        tests,
        StartingMap(7, diffusion_harmonics([1, 3, 5], 2.2, 200), washout=20, max_windows=5400),
        lambda truths, forecasts: metrics.valid_time(truths, forecasts, reference=tests),
    )


class PositiveESN(ESN):
    """Section 4.1 draws A and C from U(0, 1)."""

    def build(self, scaling):
        kernel, rng = super().build(scaling), np.random.default_rng(self.random_state)
        matrix = rng.uniform(size=(self.n_units, self.n_units))
        matrix *= self.spectral_radius / np.abs(np.linalg.eigvals(matrix)).max()
        inputs = rng.uniform(size=kernel.input_weights.shape)
        return kernel._replace(recurrent=DenseMatrix(matrix), input_weights=inputs)


def robustness():
    began = time.perf_counter()
    training, tests = lorenz_runs(5500, 1, 0)[0], np.array(lorenz_runs(107, 10, 1000))
    training, tests = (0.2 * x / np.abs(training).max() for x in (training, tests))
    network = {"hidden": [500] * 4, "activation": "relu", "epochs": 500, "batch_size": 500}
    esn = PositiveESN(900, 0.99, 0.7, bias_scaling=0.0)
    model = Forecaster(esn, washout=500, standardize=False, readout=NeuralNetwork(**network))
    model.fit(training)
    start = StartingMap(7, pca_network(100, **network), washout=500).fit(training, model)
    states, truths = np.array(start.state(list(tests[:, :7]))), tests[:, 7:]

    rng, variances = np.random.default_rng(0), np.linspace(0, 0.03, 1000)
    print(f"\nSection 4.1, 900 units. The data's variance is {training.var():.2g}.")
    print("| Perturbation | Steps | MSE at 0 | MSE at 0.03 | Slope | R² |\n|---|" + "--:|" * 5)
    # The paper draws one positive number for each start, which we add to every unit.
    for name, low, width in [("The paper's", 0.0, 1), ("Centred, unit by unit", -0.5, 900)]:
        draws = rng.uniform(low, low + 1, (len(variances), len(states), width))
        starts = states + np.sqrt(12 * variances)[:, None, None] * draws
        forecasts = model.rollout(np.concatenate(starts), 100).reshape(len(variances), -1, 100)
        for steps in (1, 10, 100):
            means = np.square(forecasts - truths)[..., :steps].mean(axis=(1, 2))
            slope, fit = (
                np.polyfit(variances, means, 1)[0],
                np.corrcoef(variances, means)[0, 1] ** 2,
            )
            ends = f"{means[0]:.2g} | {means[-10:].mean():.2g}"
            print(f"| {name} | {steps} | {ends} | {slope:.2g} | {fit:.2f} |", flush=True)
    print(f"It took {time.perf_counter() - began:.0f} s.")


def main():
    warnings.simplefilter("ignore", DivergenceWarning)
    chosen = sys.argv[1:] or ["brusselator", "lorenz", "search", "robustness"]
    print("| Experiment | Zero start | Washout | Paper's map | Default map | Seconds |")
    print("|---|--:|--:|--:|--:|--:|")
    titles = {
        brusselator: "Brusselator, 1,024 units, MSE",
        lorenz: "Lorenz, 2,048 units, valid steps",
    }
    for experiment, title in titles.items():
        if experiment.__name__ in chosen:
            medians = np.median([experiment(seed) for seed in SEEDS], axis=0)
            print(f"| {title} |", *(f"{value:.3g} |" for value in medians), flush=True)
    if "search" in chosen:
        search()
    if "robustness" in chosen:
        robustness()


if __name__ == "__main__":
    main()
