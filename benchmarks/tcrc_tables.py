"""Every cell of Tables 1 and 4 of Viehweg, Poll and Mäder, in the literal and the extended form.

Each cell is tuned on a series of its own, and then tested on ten windows of another. The best trial
of a search may owe its rank to one lucky fit, so the best few are first refitted on ten windows of
the tuning history, and the lowest mean wins.
"""

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import clone
from tcrc_protocol import HORIZON, N_TRAINING, PUBLISHED, TAUS, print_table, window_errors, z_scored

from rcwidgets import GRU, NGRC, TCRC, Forecaster, search_space, tune
from rcwidgets.baselines import bias_free_esn

TUNING_SEED = 100
MAX_FEATURES = 1300
N_FINALISTS = 8
#: A published figure counts as reproduced if our mean is at most this many times larger.
TOLERANCE = 2
EXPANSIONS = {"TCRC": None, "ELM": "random", "CM": "chebyshev", "LM": "logistic"}


def contender(name, form):
    """The model from which the search starts, the number of trials, and the number of seeds."""
    if name == "GRU":
        return GRU(epochs=100), 5, 3
    if name == "ESN":
        return (bias_free_esn(ridge=1e-6), 50, 15) if form == "literal" else (Forecaster(), 150, 15)
    if name == "NG-RC":
        return Forecaster(NGRC(6, 3, 3), 1e-8), 150, 1
    kind, _, activation = name.partition(" ")
    tcrc = TCRC(expansion=EXPANSIONS[kind], activation=activation or "tanh", form=form)
    if form == "literal":  # only a long window reveals the sign, so the search starts from one
        tcrc.set_params(n_delays=200, n_layers=5 if kind == "TCRC" else 3, expansion_factor=2)
    ridge = 1e-14 if form == "extended" else 1e-6
    return Forecaster(tcrc, ridge, intercept=form == "extended"), 50, 15 if kind == "ELM" else 1


def cell(name, form, tau):
    model, n_trials, n_seeds = contender(name, form)
    space = search_space(model)
    if (name, form) not in [("ESN", "extended"), ("NG-RC", "extended")]:
        space.pop("noise", None)  # the paper has none; its rivals get every usual help
    if form == "literal" and "ridge" in space:
        space["ridge"] = (1e-12, 1.0, "log")
    if (name, form) == ("ESN", "literal"):
        for fixed in ("bias_scaling", "leak_rate", "squared"):
            del space[f"reservoir__{fixed}"]
    series = z_scored(tau, 3 * N_TRAINING, TUNING_SEED)
    options = {"space": space, "held_out": 2 / 3, "max_features": MAX_FEATURES, "progress": False}
    try:
        best = tune(model, series, HORIZON, n_trials, **options)
    except RuntimeError:  # every trial diverged
        return np.array([np.inf])
    if name != "GRU":
        ranked = best.trials_.dropna().nsmallest(N_FINALISTS, "loss")[list(space)].astype(object)
        finalists = [clone(best).set_params(**row) for row in ranked.to_dict("records")]
        seeds = range(TUNING_SEED, TUNING_SEED + min(n_seeds, 2))
        best = min(finalists, key=lambda f: errors_over(seeds, f, tau, TUNING_SEED).mean())
    return errors_over(range(1, 1 + n_seeds), best, tau)


def errors_over(seeds, model, tau, history=None):
    names = [name for name in model.get_params() if name.endswith("random_state")]
    seeded = (model.set_params(**dict.fromkeys(names, seed)) for seed in seeds)
    return np.ravel([window_errors(each, tau, history) for each in seeded])


def text(errors):
    """The mean of the runs that stayed finite, the share that did not, and the median of all."""
    finite = errors[np.isfinite(errors)]
    if not len(finite):
        return "diverged"
    lost = f", {1 - len(finite) / len(errors):.0%} diverged" * (len(finite) < len(errors))
    return f"{finite.mean():.1e} ({np.median(errors):.0e}{lost})"


def main():
    extended = ["ESN", "NG-RC", *list(PUBLISHED)[2:]]
    rows = [(name, "literal") for name in PUBLISHED] + [(name, "extended") for name in extended]
    keys = [(*row, tau) for row in rows for tau in TAUS]
    errors = dict(
        zip(keys, Parallel(-1, verbose=5)(delayed(cell)(*key) for key in keys), strict=True)
    )

    literal, missed = [], []
    for name, published in PUBLISHED.items():
        ours = [errors[name, "literal", tau] for tau in TAUS]
        misses = np.array([runs.mean() for runs in ours]) > TOLERANCE * np.array(published)
        literal.append((f"{name}, paper", [f"{value:.1e}" for value in published]))
        literal.append(
            (f"{name}, ours", [text(e) + " ✗" * int(m) for e, m in zip(ours, misses, strict=True)])
        )
        if misses.any():
            missed.append(f"{name} at τ = {', '.join(map(str, np.array(TAUS)[misses]))}")
    print_table("As published: mean MSE (median), by τ. ✗ marks a figure not reproduced.", literal)
    print(f"\nNot reproduced within a factor of {TOLERANCE}: {'; '.join(missed) or 'none'}.")
    print_table(
        "Our extended form, an ESN with a bias, and NG-RC:",
        [(name, [text(errors[name, "extended", tau]) for tau in TAUS]) for name in extended],
    )


if __name__ == "__main__":
    main()
