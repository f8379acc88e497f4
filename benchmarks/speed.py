"""Time rcwidgets through its public calls beside the best alternative, and print one table.

Name groups of cases, such as ``fits runs``, to time only those.
"""

import sys
import warnings

import peer_cases
import plain_cases
from timing import best_times, duration

from rcwidgets import DivergenceWarning


def main():
    warnings.simplefilter("ignore")
    warnings.simplefilter("error", DivergenceWarning)  # it would end a run early
    print("| Task | rcwidgets | Beside | Ratio |\n|---|--:|---|--:|")
    for group in peer_cases.GROUPS + plain_cases.GROUPS:
        for name, calls in group() if group.__name__ in (sys.argv[1:] or [group.__name__]) else ():
            calls["ours"]()  # compiles
            times = best_times(calls)
            ours, bare = times.pop("ours"), times.pop("bare", None)
            rival = min(times, key=times.get)
            limit = f"; we take {ours / bare:.2f}x the bare product" if bare else ""
            cells = name, duration(ours), f"{rival}: {duration(times[rival])}{limit}"
            print(f"| {' | '.join(cells)} | {times[rival] / ours:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
