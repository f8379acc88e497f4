"""The best of many seeds, on the starts that chose it and on fresh ones."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from rcwidgets._validation import Array
from rcwidgets.explorers._contestants import valid_times
from rcwidgets.explorers._forecast_panel import median_position
from rcwidgets.reservoirs import ESN
from rcwidgets.widgets import Explorer, Slider, panel, theme

N_SEEDS, N_STARTS = 40, 20
N_DRAWS = 201
STARTS = range(3000, 11_000, 200)


@lru_cache(maxsize=4)
def _table(seed: int) -> Array:
    """``(seeds, starts)``, all on one recording."""
    reservoirs = (ESN(60, leak_rate=0.5, random_state=seed + k) for k in range(N_SEEDS))
    return np.array([valid_times(esn, seed, 0.0, 1000, STARTS) for esn in reservoirs])


def experiment(n_seeds: int, n_starts: int, seed: int) -> dict[str, Any]:
    rng = np.random.default_rng(seed)
    # Each draw is one researcher, with their own seeds and their own starts.
    seeds = rng.random((N_DRAWS, N_SEEDS)).argsort()[:, :n_seeds, None]
    starts = rng.random((N_DRAWS, 1, len(STARTS))).argsort()
    times = _table(seed)[seeds, starts]
    chosen, fresh = times[..., :n_starts].mean(axis=2), times[..., -N_STARTS:].mean(axis=2)
    winners = np.arange(N_DRAWS), chosen.argmax(axis=1)
    shown = median_position(chosen[winners] - fresh[winners])
    best = shown, winners[1][shown]
    return {
        "seeds": {"chosen": chosen[shown], "fresh": fresh[shown]},
        "best": {"chosen": [chosen[best]], "fresh": [fresh[best]]},
        "summary": f"Over {N_DRAWS} such contests, the winner averages "
        f"{chosen[winners].mean():.1f} on the starts that chose it and {fresh[winners].mean():.1f} "
        f"on fresh ones. Any seed averages {fresh.mean():.1f}. A typical contest is drawn.",
    }


def plot(sources: dict[str, Any]) -> Any:
    figure = panel(
        "Mean valid time (Lyapunov times)",
        "on the starts that choose the winner",
        "on 20 fresh starts",
        x_range=(2, 12),
        y_range=(3, 9),
        height=320,
    )
    figure.line([0, 13], [0, 13], legend_label="equal", **theme.line(theme.MUTED, "dashed"))
    dots = partial(figure.scatter, "chosen", "fresh")
    dots(source=sources["seeds"], size=7, color=theme.RESERVOIR, legend_label="one seed")
    dots(source=sources["best"], size=14, color=theme.FORECAST, legend_label="the winner")
    return figure


def lucky_seed(seed: int = 0) -> Explorer:
    """The winner's curse, among reservoirs that differ only in their seed.

    A figure of chapter 12.

    Examples
    --------
    >>> lucky_seed().settings
    {'n_seeds': 40, 'n_starts': 1}
    """
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [
            Slider("n_seeds", 1, N_SEEDS, 1, N_SEEDS, label="Seeds tried", stops=14),
            Slider("n_starts", 1, N_STARTS, 1, 1, label="Starts that choose"),
        ],
        title="The lucky seed",
        description=(
            "Each seed's score on the starts used for choosing, against its score on fresh starts. "
            "With few starts the cloud is wide and the winner lies far below the line of equality. "
            "With many, the cloud closes in on the line."
        ),
    )
