"""How fast the figures answer: in Python, in a real JupyterLab, and on a web page."""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from rcwidgets import explorers

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from browsing import offline_page, open_figures, running_browser
from lab_server import run_all, running_lab

N_MOVES = 25
# One retrains a grid at most moves, and plays as scar does. The other has no slider.
NOT_TIMED = {"spirals", "studies"}

# Presses a key on each slider in turn, and times it until the new frame has been painted.
MOVES = """async (root, count) => {
  const painted = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
  const code = root.querySelector(".rcw-python code");
  const sliders = root.querySelectorAll("input[type=range], [role=slider]");
  const watched = {childList: true};
  const directions = Array.from(sliders, () => 1), times = [];
  for (let move = 0; move < count; move++) {
    const which = move % sliders.length, slider = sliders[which];
    const at = Number(slider.value ?? slider.ariaValueNow);
    if (at === 0) directions[which] = 1;
    if (at === Number(slider.max ?? slider.ariaValueMax)) directions[which] = -1;
    const changed = new Promise(done => new MutationObserver(done).observe(code, watched));
    const start = performance.now();
    if (slider.type === "range") {
      slider.value = at + directions[which];
      slider.dispatchEvent(new Event("input"));
    } else {
      const key = directions[which] > 0 ? "ArrowRight" : "ArrowLeft";
      slider.dispatchEvent(new KeyboardEvent("keydown", {key}));
    }
    await changed;
    await painted();
    times.push(performance.now() - start);
    await new Promise(done => setTimeout(done, 100));
  }
  return times;
}"""


def recompute_times(explorer):
    """Milliseconds to compute and encode a frame, at random settings."""
    rng, times = np.random.default_rng(0), []
    for _ in range(N_MOVES):
        controls = explorer.definition.controls.values()
        settings = {c.name: c.values[rng.integers(len(c.values))] for c in controls}
        start = time.perf_counter()
        explorer.frame(**settings).encoded()
        times.append(1e3 * (time.perf_counter() - start))
    return times


def main():
    print("| Figure | Recompute | JupyterLab, key to paint | Page repaint | Frames |")
    print("|---|--:|--:|--:|--:|")
    with (
        tempfile.TemporaryDirectory() as folder,
        running_lab(Path(folder)) as notebook_url,
        running_browser() as browser,
    ):
        for name in sys.argv[1:] or sorted(set(explorers.__all__) - NOT_TIMED):
            explorer = getattr(explorers, name)()
            recompute = recompute_times(explorer)
            with offline_page(browser) as page:
                url = notebook_url(f"from rcwidgets import explorers\nexplorers.{name}()")
                live = run_all(page, url).evaluate(MOVES, N_MOVES)
            explorer.save_html(Path(folder, "figure.html"))
            with offline_page(browser) as page:
                figure = open_figures(page, Path(folder, "figure.html"))[0]
                static = figure.evaluate(MOVES, N_MOVES)
                size = len(figure.locator("script").text_content())
            cells = (f"{np.median(t):.0f} ({max(t):.0f}) ms" for t in (recompute, live, static))
            print(f"| `{name}` | {' | '.join(cells)} | {size / 1e6:.1f} MB |", flush=True)


if __name__ == "__main__":
    main()
