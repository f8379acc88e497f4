"""Valid steps on the 80 by 80 Barkley medium, with the protocol of Nakano, Baur and Räth.

Each of three media gets its own reservoir, one training section and two prediction sections.
Settings were chosen on a 48 by 48 medium with seed 100.
"""

from functools import partial

import pandas as pd

from rcwidgets import Sections, sweep, systems
from rcwidgets.baselines import KnowledgeOnly, fitted_knowledge, local_esn
from rcwidgets.evaluation import valid_steps

SECTIONS = Sections(training=30_200, horizon=8000, n_predictions=2, history=200)
KNOWLEDGE = systems.Barkley(epsilon=0.08 * 1.1).step
MODELS = {
    "Knowledge model alone": KnowledgeOnly(KNOWLEDGE),
    "Fitted knowledge": fitted_knowledge(KNOWLEDGE, patch=3, ridge=1e-6),
    "Output hybrid, 100 units, the paper's settings": local_esn(100, KNOWLEDGE),
    "Output hybrid, 100 units, tuned": local_esn(100, KNOWLEDGE, tuned=True),
    "Reservoir alone, 400 units, tuned": local_esn(400, tuned=True),
}


def scores(seed):
    medium = systems.Barkley().simulate(SECTIONS.length, seed)
    score = partial(valid_steps, threshold=0.2, normalization="rms")
    grid = {"name": list(MODELS)}
    return sweep(
        lambda name: MODELS[name], medium, grid, sections=SECTIONS, seeds=[seed], score=score
    )


def main():
    print("| Model | Median | Worst | Best |\n|---|--:|--:|--:|")
    for name, steps in pd.concat(map(scores, range(3))).groupby("name", sort=False)["valid_steps"]:
        print(f"| {name} | {steps.median():,.0f} | {steps.min():,.0f} | {steps.max():,.0f} |")


if __name__ == "__main__":
    main()
