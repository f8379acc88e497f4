"""Cold starts on a 300-unit Lorenz model: forecast length, speed and memory.

The model sees x alone, and is trained on 200 trajectories of 100 samples. A score is the median
number of valid steps over 100 unseen trajectories. The table gives the median, and the range, of
that over 21 seeds, since the model itself varies widely with its seed.
"""

import time
import tracemalloc
import warnings

import numpy as np

from rcwidgets import ESN, DivergenceWarning, Forecaster, StartingMap, metrics, systems
from rcwidgets.coldstart import LocalPolynomial, diffusion_harmonics, pca_network

SEEDS, WINDOW, ORIGIN, HORIZON = range(21), 7, 50, 600
NOISES = (0, 0.001, 0.01)
REGRESSORS = {
    "Default map": None,
    "The same, told that there is no noise": LocalPolynomial(noise=0),
    "Diffusion maps, the paper's modes": diffusion_harmonics([1, 3, 5], scale=2.2),
    "Diffusion maps, automatic modes": diffusion_harmonics(),
    "PCA and a network": pca_network(),
}


def observed(n_steps, seed, count):
    return [u[:, 0] for u in systems.Lorenz().simulate(n_steps, seed, n_trajectories=count)]


def trained(seed):
    esn = ESN(300, 0.8, 0.5, 0.0895, 0.0, degree=None, random_state=seed)
    training = observed(100, seed, 200)
    return Forecaster(esn, ridge=1e-8, washout=50, standardize=False).fit(training), training


def scores(seed):
    model, training = trained(seed)
    starts = {
        "Zero state, then the window": lambda past: model.synchronize(list(past[:, -WINDOW:])),
        "50-step washout": lambda past: model.synchronize(list(past)),
    }
    for name, regressor in REGRESSORS.items():
        start = StartingMap(WINDOW, regressor).fit(training, model)
        starts[name] = lambda past, start=start: start.state(list(past))
    tests = np.array(observed(ORIGIN + HORIZON, seed + 1000, 100))
    errors = np.random.default_rng(seed).normal(0, tests.std(), (len(tests), ORIGIN))

    def score(start, noise):
        forecasts = model.rollout(start(tests[:, :ORIGIN] + noise * errors), HORIZON)
        truths = list(tests[:, ORIGIN:])
        return np.median(metrics.valid_time(truths, forecasts, reference=list(tests)))

    return {name: [score(start, noise) for noise in NOISES] for name, start in starts.items()}


def median_seconds(call, repeats):
    times = []
    for number in range(repeats):
        start = time.perf_counter()
        call(number)
        times.append(time.perf_counter() - start)
    return np.median(times)


def costs():
    model, training = trained(0)
    start, histories = StartingMap(WINDOW), observed(WINDOW, 1000, 200)
    fit = median_seconds(lambda _: start.fit(training, model), 7)
    call = median_seconds(lambda number: start.state(histories[number]), len(histories))
    print(f"\nThe default map fits in {fit * 1e3:.0f} ms and answers in {call * 1e3:.2f} ms.")

    many = StartingMap(WINDOW, diffusion_harmonics(), max_windows=50_000)
    plenty = observed(100, 0, 1000)
    tracemalloc.start()
    seconds = median_seconds(lambda _: many.fit(plenty, model), 1)
    peak = tracemalloc.get_traced_memory()[1]
    print(
        f"Diffusion maps fit {many.tree_.n:,} windows in {seconds:.1f} s and {peak / 1e6:.0f} MB."
    )


def main():
    warnings.simplefilter("ignore", DivergenceWarning)
    results = [scores(seed) for seed in SEEDS]
    print("| Start | Clean | 0.1% noise | 1% noise |\n|---|--:|--:|--:|")
    for name in results[0]:
        spread = np.percentile([result[name] for result in results], [50, 0, 100], axis=0)
        print(f"| {name} |", *(f"{a:.0f} ({b:.0f}-{c:.0f}) |" for a, b, c in spread.T))
    costs()


if __name__ == "__main__":
    main()
