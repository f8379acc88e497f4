"""From settings and data to a kernel, and the lesson that its readout is to learn."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rcwidgets._scaling import ChannelStatistics, Scaling
from rcwidgets._validation import Array, check_seed
from rcwidgets.forecasting.closed_loop import Bounds
from rcwidgets.forecasting.differencing import DifferencedKernel, DifferencedReadout, Differencing
from rcwidgets.forecasting.gaps import segments
from rcwidgets.forecasting.listening import Noise
from rcwidgets.forecasting.training import Lesson
from rcwidgets.forecasting.washout import (
    MAX_WASHOUT,
    Forgetting,
    affordable_washout,
    check_lengths,
    measure_forgetting,
)
from rcwidgets.readouts import Readout
from rcwidgets.reservoirs.base import Reservoir
from rcwidgets.reservoirs.fields import FieldKernel, field_statistics, sample_frames
from rcwidgets.reservoirs.kernel import Kernel

# Differences below this share of a channel's spread are rounding, and must not be magnified.
_SMALLEST_DIFFERENCE = 1e-9


class Recipe(NamedTuple):
    """A forecaster's checked settings. None stands for "auto"."""

    reservoir: Reservoir
    ridge: float | None
    washout: int | None
    standardize: bool
    noise: float
    regressor: Any
    intercept: bool
    difference: tuple[int, int] | None  # the lag, 0 for none, and how many multiples of it


class Loop(NamedTuple):
    """The parts of a closed loop, and the history that it needs."""

    kernel: Kernel
    readout: Readout
    bounds: Bounds
    scaling: Scaling
    washout: int
    min_history: int


class Preparation(NamedTuple):
    kernel: Kernel
    lesson: Lesson
    forgetting: Forgetting
    recall: int | None = None
    #: If the lesson is on differences: which, and the scaling of the samples themselves.
    differenced: tuple[Differencing, Scaling] | None = None

    def loop(self, readout: Readout) -> Loop:
        scaling, washout = self.lesson.scaling, self.lesson.washout
        bounds = Bounds.around(self.lesson.statistics, scaling)
        if self.differenced is None:
            return Loop(self.kernel, readout, bounds, scaling, washout, self.forgetting.mostly)
        differencing, outer = self.differenced
        anywhere = np.full(len(outer.scale), np.finfo(float).max / 4)  # a trend has no limit
        return Loop(
            DifferencedKernel.around(self.kernel, differencing, scaling),
            DifferencedReadout(readout, scaling.offset, scaling.scale, bounds),
            Bounds(-anywhere, anywhere),
            outer,
            washout + differencing.lag * differencing.n_lags + 1,
            self.forgetting.mostly + differencing.first_row,
        )


def prepare(recipe: Recipe, data: Sequence[Array], shape: tuple[int, ...]) -> Preparation:
    """``data`` is ``(time, channels)`` arrays, with NaN in any gaps; ``shape`` is one sample's."""
    statistics = statistics_of(data, shape, recipe.reservoir.takes_fields)
    if recipe.reservoir.takes_fields:
        recipe = recipe._replace(reservoir=recipe.reservoir.adapted_to(sample_frames(data, shape)))
    if not (recipe.difference and recipe.difference[0]):
        return _prepared(recipe, data, statistics, shape)

    outer = _scaling(recipe, statistics, shape)
    scaled = [outer.apply(values) for values in data]
    differencing = Differencing.fitted(*recipe.difference, scaled)
    check_lengths(data, differencing.first_row, "series")
    differences = [differencing.differences(values) for values in scaled]
    mean, std, low, high = ChannelStatistics.of(segments(differences))
    floor = _SMALLEST_DIFFERENCE * statistics.std / outer.scale
    widened = ChannelStatistics(mean, np.maximum(std, floor), low - floor, high + floor)
    prepared = _prepared(recipe, differences, widened, shape)
    return prepared._replace(differenced=(differencing, outer))


def statistics_of(data: Sequence[Array], shape: tuple[int, ...], field: bool) -> ChannelStatistics:
    if field:
        return field_statistics(sample_frames(data, shape))
    return ChannelStatistics.of(segments(data))


def _scaling(recipe: Recipe, statistics: ChannelStatistics, shape: tuple[int, ...]) -> Scaling:
    identity = Scaling.identity(len(statistics.mean))
    return (statistics.standardizing() if recipe.standardize else identity)._replace(shape=shape)


def _prepared(
    recipe: Recipe, data: Sequence[Array], statistics: ChannelStatistics, shape: tuple[int, ...]
) -> Preparation:
    scaling, washout = _scaling(recipe, statistics, shape), recipe.washout
    kernel = recipe.reservoir.build(scaling)
    is_field = isinstance(kernel, FieldKernel)
    pieces = list(data) if is_field else segments(data)
    longest = affordable_washout(pieces, 4) if washout is None else min(washout, MAX_WASHOUT)
    opening = max(pieces, key=len)[:longest]
    if isinstance(kernel, FieldKernel):
        forgetting = measure_forgetting(kernel.site, kernel.central_inputs(opening))
    else:
        forgetting = measure_forgetting(kernel, scaling.apply(opening))
    washout = forgetting.entirely if washout is None else washout
    check_lengths(data, washout, "series")
    seed = check_seed(getattr(recipe.reservoir, "random_state", 0))
    lesson = Lesson(
        scaling,
        statistics,
        pieces if is_field else segments(data, washout + 2),
        washout,
        Noise(recipe.noise * statistics.std, seed) if recipe.noise else None,
        recipe.ridge,
        recipe.regressor,
        recipe.intercept,
        seed,
    )
    forgets = is_field and forgetting.entirely < longest
    return Preparation(kernel, lesson, forgetting, 2 * forgetting.entirely + 2 if forgets else None)
