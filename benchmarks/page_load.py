"""Seconds from opening each built chapter, with an empty cache, until its first figure works."""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from browsing import offline_page, running_browser

ROOT = Path(__file__).parents[1]
READY = "document.querySelector('.rcw-static').dataset.ready === '' && performance.now()"


def seconds(browser, path):
    with offline_page(browser) as page:
        page.goto(path.as_uri(), wait_until="commit")
        page.wait_for_selector(".rcw-static", state="attached")
        return page.wait_for_function(READY).json_value() / 1e3


if __name__ == "__main__":
    with running_browser() as browser:
        times = {
            path.stem: np.median([seconds(browser, path) for _ in range(3)])
            for path in sorted(ROOT.glob("_build/html/book/*.html"))
        }
    slowest = max(times, key=times.get)
    print(f"Median {np.median([*times.values()]):.2f} s; {slowest} takes {times[slowest]:.2f} s.")
