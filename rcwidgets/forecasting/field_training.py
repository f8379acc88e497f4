"""Training a field's readouts: one on a sample of sites, or one for each site."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from rcwidgets._threads import n_threads, run_all
from rcwidgets._validation import check_size
from rcwidgets.forecasting.field_rows import FieldRows, Rows
from rcwidgets.forecasting.penalty import Holdout, loss_table
from rcwidgets.forecasting.training import Lesson, Trained
from rcwidgets.readouts.field import FieldReadout
from rcwidgets.readouts.ridge import Factorization, LinearReadout, fit_ridge
from rcwidgets.reservoirs.fields import FieldKernel, bar_for

#: Each costs a forecast of the whole field, so there are fewer than for a series.
PENALTIES = (1.0, 1e-2, 1e-4, 1e-6, 1e-8, 1e-10)
_N_STARTS = 2

RowsBetween = Callable[[Sequence[int], Sequence[int]], Rows]


def train_field(kernel: FieldKernel, lesson: Lesson) -> Trained:
    if lesson.regressor is not None:
        raise ValueError("LocalStates is trained by ridge regression; leave readout as None.")
    scaling, statistics, trajectories, washout = lesson[:4]
    starts, stops = [washout] * len(trajectories), [len(values) - 1 for values in trajectories]
    holdout = None
    if lesson.ridge is None:
        holdout = Holdout(kernel, scaling, statistics, trajectories, washout, _N_STARTS)

    def solve(rows: RowsBetween) -> list[LinearReadout]:
        """One readout; or every candidate's without the held-out rows, and then with them."""
        if holdout is None:
            return [fit_ridge(partial(rows, starts, stops), lesson.ridge or 0.0, lesson.intercept)]
        fitted = Factorization(lesson.intercept).add(rows(starts, holdout.splits))
        trials = [fitted.solve(penalty) for penalty in PENALTIES]
        fitted.add(rows(holdout.splits, stops))
        return trials + [fitted.solve(penalty) for penalty in PENALTIES]

    n_readouts = 1 if kernel.sampling.shared else len(kernel.neighbours)
    shape = (2 * len(PENALTIES) if holdout else 1, n_readouts, kernel.n_variables)
    check_size(
        'A readout for each site and each penalty of ridge="auto"',
        math.prod(shape) * kernel.site.n_features,
    )
    weights, intercepts = np.empty((*shape, kernel.site.n_features)), np.empty(shape)

    def fit(owner: int, rows: RowsBetween) -> None:
        for version, readout in enumerate(solve(rows)):
            weights[version, owner], intercepts[version, owner] = readout

    source = FieldRows(kernel, lesson, lesson.seed)
    if kernel.sampling.shared:
        with bar_for(kernel, sum(stops) - sum(starts), "Training") as advance:
            fit(0, partial(source.sampled, advance=advance))
    else:
        _fit_each_site(kernel, source, fit)

    def readout(version: int) -> FieldReadout:
        return FieldReadout(kernel, weights[version].copy(), intercepts[version].copy())

    if holdout is None:
        return Trained(readout(0), lesson.ridge)
    losses = []
    with bar_for(kernel, len(PENALTIES), "Choosing the penalty") as advance:
        for version in range(len(PENALTIES)):
            losses.append(holdout.loss(readout(version)))
            advance(1)
    best = int(np.argmin(losses))
    validation = loss_table(PENALTIES, losses)
    return Trained(readout(len(PENALTIES) + best), PENALTIES[best], validation)


def _fit_each_site(
    kernel: FieldKernel, source: FieldRows, fit: Callable[[int, RowsBetween], None]
) -> None:
    # A site to each core keeps all of them busy between the matrix products too.
    threads = n_threads(2**62, kernel.site)
    with (
        bar_for(kernel, len(kernel.neighbours), "Training") as advance,
        threadpool_limits(1 if threads > 1 else None, "blas"),
    ):
        for tile in source.tiles():
            rows_of = source.of_tile(tile)

            def fit_site(site: int, rows_of: Callable[..., Rows] = rows_of) -> None:
                fit(site, partial(rows_of, site))

            # The bar is moved from this thread alone.
            for first in range(0, len(tile), 8 * threads):
                sites = tile[first : first + 8 * threads]
                run_all(fit_site, sites, threads)
                advance(len(sites))
            del rows_of, fit_site  # or two tiles would be in memory at once
