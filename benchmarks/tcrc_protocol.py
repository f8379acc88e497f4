"""The Mackey-Glass test of Viehweg, Poll and Mäder, and the figures that they publish."""

import warnings

import numpy as np

from rcwidgets import DivergenceWarning, metrics, systems

TAUS = (5, 10, 15, 17, 20, 25)
N_TRAINING, HORIZON, N_WINDOWS = 2000, 286, 10

# Tables 1 and 4, by τ. Their λ is our "sine_series".
PUBLISHED = {
    "ESN": (5.72e-3, 3.59e-2, 5.41e-2, 2.99e-1, 3.20e-1, 3.45e-1),
    "GRU": (1.90e-3, 1.95e-3, 2.48e-1, 1.59e-1, 9.59e-1, 1.23e-1),
    "TCRC": (7.40e-6, 6.66e-5, 4.21e-2, 1.06e-1, 1.04e-1, 3.33e-1),
    "ELM": (1.24e-6, 1.03e-5, 1.21e-2, 3.21e-1, 1.30e-1, 3.18e-1),
    "CM tanh": (6.68e-3, 1.21e-3, 1.28e-1, 3.46e-1, 7.42e-1, 8.29e-1),
    "CM sin": (9.70e-1, 9.89e-1, 1.01, 9.78e-1, 9.81e-1, 1.01),
    "CM sigmoid": (8.89e-5, 6.36e-4, 8.25e-2, 3.89e-1, 7.28e-1, 7.78e-1),
    "CM sine_series": (9.98e-1, 1.00, 1.02, 9.82e-1, 9.81e-1, 1.01),
    "LM tanh": (1.09e-5, 9.74e-7, 1.16e-1, 3.32e-1, 2.00e-1, 3.00e-1),
    "LM sin": (2.17e-5, 6.16e-7, 1.20e-1, 3.77e-1, 3.35e-1, 3.64e-1),
    "LM sigmoid": (2.24e-6, 2.64e-6, 1.06e-1, 3.01e-1, 1.93e-1, 3.41e-1),
    "LM sine_series": (9.81e-6, 9.09e-7, 1.90e-2, 1.12e-1, 4.12e-2, 1.16e-1),
}


def z_scored(tau, n_steps, seed=None):
    """From a history of 1.2, or from a random one."""
    start = {"initial": 1.2, "transient": 1000} if seed is None else {"random_state": seed}
    x = systems.MackeyGlass(tau).simulate(n_steps, **start)[:, 0]
    return (x - x.mean()) / x.std()


def window_errors(model, tau, seed=None):
    """The MSE of a fresh fit on each of ten consecutive windows; infinite if it diverges."""
    windows = z_scored(tau, N_WINDOWS * (N_TRAINING + HORIZON), seed).reshape(N_WINDOWS, -1)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DivergenceWarning)
        return [
            metrics.mse(future, model.fit(past).forecast(past, HORIZON))
            for past, future in zip(*np.hsplit(windows, [N_TRAINING]), strict=True)
        ]


def print_table(title, rows, columns=TAUS):
    print(f"\n{title}\n\n| | {' | '.join(map(str, columns))} |\n|---|{'--:|' * len(columns)}")
    for name, cells in rows:
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
