"""The best of many seeds, on the starts that chose it and on fresh ones."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from rcwidgets._validation import Array
from rcwidgets.explorers._contestants import valid_times
from rcwidgets.reservoirs import ESN
from rcwidgets.widgets import Explorer, Slider, panel, theme

N_SEEDS, N_STARTS = 40, 20
# Alternate starts choose the winner, and the others check it.
STARTS = range(3000, 11_000, 200)


@lru_cache(maxsize=4)
def _table(seed: int) -> Array:
    """``(seeds, starts)``, all on one recording."""
    reservoirs = (ESN(60, leak_rate=0.5, random_state=seed + k) for k in range(N_SEEDS))
    return np.array([valid_times(esn, seed, 0.0, 1000, STARTS) for esn in reservoirs])


def experiment(n_seeds: int, n_starts: int, seed: int) -> dict[str, Any]:
    table = _table(seed)[:n_seeds]
    chosen, fresh = table[:, ::2][:, :n_starts].mean(axis=1), table[:, 1::2].mean(axis=1)
    best = chosen.argmax()
    return {
        "seeds": {"chosen": chosen, "fresh": fresh},
        "best": {"chosen": [chosen[best]], "fresh": [fresh[best]]},
        "summary": f"The winner scores {chosen[best]:.1f} on the starts that chose it, and "
        f"{fresh[best]:.1f} on fresh ones. A typical seed scores {np.median(fresh):.1f} there.",
    }


def plot(sources: dict[str, Any]) -> Any:
    figure = panel(
        "Mean valid time (Lyapunov times)",
        "on the starts that choose the winner",
        "on 20 fresh starts",
        x_range=(0, 13),
        y_range=(0, 9),
        height=320,
    )
    figure.line([0, 13], [0, 13], legend_label="equal", **theme.line(theme.MUTED, "dashed"))
    dots = partial(figure.scatter, "chosen", "fresh")
    dots(source=sources["seeds"], size=7, color=theme.RESERVOIR, legend_label="one seed")
    dots(source=sources["best"], size=14, color=theme.FORECAST, legend_label="the winner")
    return figure


def lucky_seed(seed: int = 0) -> Explorer:
    """The winner's curse, among reservoirs that differ only in their seed."""
    return Explorer(
        partial(experiment, seed=seed),
        plot,
        [
            Slider("n_seeds", 1, N_SEEDS, 1, N_SEEDS, label="Seeds tried", stops=14),
            Slider("n_starts", 1, N_STARTS, 1, 2, label="Starts that choose"),
        ],
        title="The lucky seed",
        description=(
            "Each seed's score on the starts used for choosing, against its score on fresh starts. "
            "With few starts the cloud is wide and the winner lies far below the line of equality. "
            "With many, the cloud closes in on the line."
        ),
    )
