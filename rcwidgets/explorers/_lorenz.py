"""The Lorenz data that the figures share."""

from functools import lru_cache

from rcwidgets._validation import Array
from rcwidgets.systems import Lorenz

DT = 0.02
#: One sample, in Lyapunov times.
STEP = DT * Lorenz.LYAPUNOV_EXPONENT
TIME_LABEL = "time (Lyapunov times)"
X_RANGE = (-24, 24)


@lru_cache(maxsize=16)
def orbit(seed: int, n_steps: int = 12_000) -> Array:
    values = Lorenz(DT).simulate(n_steps, random_state=seed)
    values.flags.writeable = False
    return values
