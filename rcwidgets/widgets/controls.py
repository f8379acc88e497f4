"""Controls. Each is a named list of values, of which a web page offers a subset."""

import math
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

import numpy as np

from rcwidgets._validation import check_integer, check_number

MAX_VALUES = 2001
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def format_number(value: float, digits: int = 6) -> str:
    """``value`` as people write it, with a power of ten when it is very small or large."""
    if value == 0 or isinstance(value, Integral) or not math.isfinite(value):
        return f"{value:,.0f}".replace("-", "−")
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    if -3 <= int(exponent) < 5:
        return f"{float(f'{mantissa}e{exponent}'):,.12g}".replace("-", "−")
    factor = "" if float(mantissa) == 1 else f"{float(mantissa):g}×".replace("-", "−")
    return f"{factor}10{str(int(exponent)).translate(_SUPERSCRIPTS)}"


class Control:
    """``values`` for the argument ``name`` of a compute function, starting at ``value``."""

    play = False

    def __init__(self, name: str, values: list[Any], value: Any, label: str | None):
        if not (isinstance(name, str) and name.isidentifier()):
            raise ValueError(f"A control's name must be that of an argument, got {name!r}.")
        if len(values) < 2:
            raise ValueError(f"The control {name} needs at least two values, got {values}.")
        self.name, self.values = name, values
        self.label = name.replace("_", " ").capitalize() if label is None else label
        self.value = values[0] if value is None else self.admit(value)

    def admit(self, value: Any) -> Any:
        """``value`` as this control holds it. Raises if the control cannot take it."""
        if value not in self.values:
            raise ValueError(f"{self.name} must be one of {self.values}, got {value!r}.")
        return self.values[self.values.index(value)]

    def text(self, value: Any) -> str:
        """``value`` as the reader sees it."""
        return str(value)

    def offered(self, needed: Iterable[Any], on_page: bool) -> list[Any]:
        """The values to offer, which include the ``needed`` ones."""
        return self.values


class Slider(Control):
    """A slider from ``low`` to ``high`` in steps of ``step``. Integers give integers.

    Parameters
    ----------
    value
        Where it starts; ``low`` by default.
    label
        Text beside it; made from ``name`` by default.
    stops
        The most positions to precompute for a web page. The start and any presets are added.
    play
        Add a button that runs through the values.

    Examples
    --------
    >>> Slider("n_units", 50, 200, 50).values
    [50, 100, 150, 200]
    """

    def __init__(
        self,
        name: str,
        low: float,
        high: float,
        step: float | None = None,
        value: float | None = None,
        *,
        label: str | None = None,
        stops: int = 11,
        play: bool = False,
    ):
        self.stops, self.play = check_integer("stops", stops, 2), play
        check_number(f"high of {name}", high, check_number(f"low of {name}", low), above=True)
        super().__init__(name, self._grid(name, low, high, step), value, label)

    def _grid(self, name: str, low: float, high: float, step: float | None) -> list[Any]:
        whole = all(isinstance(end, Integral) for end in (low, high, 1 if step is None else step))
        if step is None:
            step = max(1, round((high - low) / 100)) if whole else (high - low) / 100
        check_number(f"step of {name}", step, (high - low) / (MAX_VALUES - 1))
        grid = [low + step * k for k in range(math.ceil((high - low) / step - 1e-9))] + [high]
        decimals = 9 - math.floor(math.log10(step))
        return [int(value) if whole else round(float(value), decimals) + 0.0 for value in grid]

    def admit(self, value: Any) -> Any:
        number = check_number(self.name, value, self.values[0], self.values[-1])
        if isinstance(self.values[0], int):
            if not number.is_integer():
                raise ValueError(f"{self.name} must be a whole number, got {value!r}.")
            return int(number)
        return next((known for known in self.values if math.isclose(known, number)), number)

    def text(self, value: Any) -> str:
        return format_number(value, 10)

    def offered(self, needed: Iterable[Any], on_page: bool) -> list[Any]:
        # Counted from the top, so that a log slider's extra 0 does not shift its stops.
        stride = math.ceil((len(self.values) - 1) / (self.stops - 1)) if on_page else 1
        return sorted({self.values[0], *self.values[::-stride], *needed})


class LogSlider(Slider):
    """Like `Slider`, with ``step`` in powers of ten (default ¼). ``zero`` adds a stop at 0.

    Examples
    --------
    >>> LogSlider("ridge", 0.01, 1.0, 1, zero=True).values
    [0.0, 0.01, 0.1, 1.0]
    """

    def __init__(self, *arguments: Any, zero: bool = False, **options: Any):
        self._zero = zero
        super().__init__(*arguments, **options)

    def _grid(self, name: str, low: float, high: float, step: float | None) -> list[Any]:
        check_number(f"low of {name}", low, 0, above=True)
        ends = math.log10(low), math.log10(high)
        powers = super()._grid(name, *ends, 0.25 if step is None else step)
        inner = [float(f"{value:.2g}") for value in np.power(10.0, powers[1:-1])]
        kind = int if isinstance(low, Integral) and isinstance(high, Integral) else float
        values = {kind(value) for value in (low, *inner, high) if low <= value <= high}
        return [kind(0)] * self._zero + sorted(values)


class Choice(Control):
    """One of a few ``options``: a list of values, or a mapping from label to value.

    Examples
    --------
    >>> Choice("sign", {"up": 1, "down": -1}).text(-1)
    'down'
    """

    def __init__(
        self,
        name: str,
        options: Iterable[Any] | Mapping[str, Any],
        value: Any = None,
        *,
        label: str | None = None,
    ):
        pairs = options.items() if isinstance(options, Mapping) else [(o, o) for o in options]
        self._texts = [str(text) for text, _ in pairs]
        super().__init__(name, [option for _, option in pairs], value, label)

    def text(self, value: Any) -> str:
        return self._texts[self.values.index(value)]
