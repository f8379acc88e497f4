"""Figures 5 and 6 of Nakano, Baur and Räth at their size, and the medium's Lyapunov time."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from PIL import Image

from rcwidgets import analysis, metrics, systems
from rcwidgets.baselines import local_esn

N_TRAINING, MOMENTS = 30_200, [1500, 2500]  # 1.4 and 2.4 Lyapunov times
MODELS = {
    "reservoir": local_esn(400),
    "hybrid": local_esn(400, systems.Barkley(epsilon=0.08 * 1.1).step),
}


def draw(truth, forecasts):
    columns = {"truth": truth, **forecasts}
    columns |= {f"{name}'s error": np.abs(field - truth) for name, field in forecasts.items()}
    figure, grid = plt.subplots(4, 5, figsize=(7.4, 6.4), layout="constrained")
    for column, (title, fields) in zip(grid.T, columns.items(), strict=True):
        column[0].set_title(title, size=10)
        for axes, picture in zip(column, np.concatenate(fields.transpose(0, 3, 1, 2)), strict=True):
            colours = "inferno" if "error" in title else "viridis"
            axes.imshow(picture, colours, vmin=0, vmax=1, origin="lower")
            axes.set(xticks=[], yticks=[])
    for axes, label in zip(grid, [f"{v}, step {t:,}" for t in MOMENTS for v in "UV"], strict=True):
        axes[0].set_ylabel(label)
    for part, label in (grid[:, :3], "value"), (grid[:, 3:], "absolute error"):
        figure.colorbar(part[0, 0].images[0], ax=part, location="bottom", label=label, pad=0.02)
    figure.savefig(path := Path(__file__).parents[1] / "docs/barkley-forecasts.png", dpi=100)
    Image.open(path).quantize().save(path)  # much smaller


def main():
    system, horizon = systems.Barkley(), 3000
    (exponent,) = analysis.lyapunov_spectrum(system, n_exponents=1, n_steps=300_000)
    print(f"Exponent {exponent:.3f}; a Lyapunov time is {1 / exponent / system.dt:,.0f} steps.")
    past, future = np.split(system.simulate(N_TRAINING + horizon), [N_TRAINING])
    forecasts = {}
    for name, model in MODELS.items():
        forecast = model.fit(past).forecast(past[-200:], horizon)
        print(f"{name}: valid for {metrics.valid_time(future, forecast, 0.2, 'rms'):,.0f} steps")
        forecasts[name] = forecast[MOMENTS]
    draw(future[MOMENTS], forecasts)


if __name__ == "__main__":
    main()
