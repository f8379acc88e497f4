"""Cutting a long series into sections for training and for forecasting."""

from dataclasses import dataclass

from rcwidgets._validation import check_integer


@dataclass(frozen=True)
class Sections:
    """The ensemble of Nakano, Baur and Räth: each training section, then its prediction sections.

    Parameters
    ----------
    training
        Samples in a training section, including any washout.
    horizon
        Steps in each forecast.
    n_trainings, n_predictions
        Training sections, and prediction sections after each.
    history
        Samples that synchronize the model before each forecast.
    gap
        Samples discarded before every section.

    Examples
    --------
    >>> sections = Sections(training=100, horizon=10, n_predictions=2, history=5)
    >>> sections.length, sections.predictions(0)[1]
    (130, (slice(115, 120, None), slice(120, 130, None)))
    """

    training: int
    horizon: int
    n_trainings: int = 1
    n_predictions: int = 1
    history: int = 200
    gap: int = 0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            check_integer(name, value, 0 if name == "gap" else 1)

    @property
    def length(self) -> int:
        """The samples that all sections need."""
        prediction = self.gap + self.history + self.horizon
        return self.n_trainings * (self.gap + self.training + self.n_predictions * prediction)

    def training_rows(self, number: int) -> slice:
        """The rows of training section ``number``, counting from 0."""
        start = number * self.length // self.n_trainings + self.gap
        return slice(start, start + self.training)

    def predictions(self, number: int) -> list[tuple[slice, slice]]:
        """The rows of each history and future that follow training section ``number``."""
        period = self.gap + self.history + self.horizon
        ends = (
            self.training_rows(number).stop + period * (k + 1) for k in range(self.n_predictions)
        )
        return [
            (
                slice(end - self.horizon - self.history, end - self.horizon),
                slice(end - self.horizon, end),
            )
            for end in ends
        ]
