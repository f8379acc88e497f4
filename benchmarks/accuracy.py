"""How long forecasts stay valid, on seeds that no setting was tuned on.

Each seed gives its own data and reservoir. A model is trained on 10,000 samples, and its score is
the median valid time (threshold 0.4) over 20 later starts.
"""

import warnings

import numpy as np

from rcwidgets import ESN, DivergenceWarning, Forecaster, metrics, systems

SEEDS = range(10)
STARTS = range(10_500, 20_500, 500)
HISTORY, HORIZON = 500, 3000
LYAPUNOV_TIMES = 0.02 * systems.Lorenz.LYAPUNOV_EXPONENT
TUNED = ESN(500, 0.03, leak_rate=1.0, input_scaling=0.2, bias_scaling=1.5, squared=True)

# name, system, channels observed, measurement noise, model, length of a step
CASES = [
    ("Lorenz, defaults", systems.Lorenz(), 3, 0, Forecaster(), LYAPUNOV_TIMES),
    ("Lorenz, tuned", systems.Lorenz(), 3, 0, Forecaster(TUNED, ridge=0), LYAPUNOV_TIMES),
    ("Lorenz with 1% noise, defaults", systems.Lorenz(), 3, 0.01, Forecaster(), LYAPUNOV_TIMES),
    ("Lorenz, x only, defaults", systems.Lorenz(), 1, 0, Forecaster(), LYAPUNOV_TIMES),
    ("Lorenz, x only, noise=1e-5", systems.Lorenz(), 1, 0, Forecaster(noise=1e-5), LYAPUNOV_TIMES),
    ("Rössler, defaults", systems.Rossler(), 3, 0, Forecaster(), 1),
    ("Mackey-Glass, defaults", systems.MackeyGlass(), 1, 0, Forecaster(), 1),
]


def score(system, n_channels, noise, model, dt, seed):
    truth = system.simulate(STARTS[-1] + HORIZON, random_state=seed)[:, :n_channels]
    observed = np.random.default_rng(seed).normal(truth, noise * truth.std(axis=0))
    model.set_params(reservoir__random_state=seed).fit(observed[:10_000])
    forecasts = model.forecast([observed[t - HISTORY : t] for t in STARTS], HORIZON)
    futures = [truth[t : t + HORIZON] for t in STARTS]
    return np.median(metrics.valid_time(futures, forecasts, dt=dt, reference=truth))


def main():
    warnings.simplefilter("ignore", DivergenceWarning)
    print("| Case | Unit | Median of seeds | Worst seed | Best seed |\n|---|---|--:|--:|--:|")
    for name, *case in CASES:
        scores = [score(*case, seed) for seed in SEEDS]
        unit, digits = ("steps", 0) if case[-1] == 1 else ("Lyapunov times", 1)
        cells = (f"{value:,.{digits}f}" for value in np.percentile(scores, [50, 0, 100]))
        print(f"| {name} | {unit} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
