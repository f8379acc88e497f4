"""The state of a reservoir without recurrence: its latest inputs, newest first."""

from rcwidgets._compile import compiled
from rcwidgets._validation import Array, check_size


@compiled
def shift_in(states: Array, inputs: Array, out: Array) -> None:
    n_channels = inputs.shape[1]
    for run in range(len(states)):
        for channel in range(n_channels):
            out[run, channel] = inputs[run, channel]
        older = out[run, n_channels:]
        for entry in range(len(older)):
            older[entry] = states[run, entry]


def check_feature_count(n_features: int, n_channels: int, **settings: int) -> None:
    """Refuse ``settings`` whose readout would not fit in memory, before anything is built."""
    named = ", ".join(f"{name}={value}" for name, value in settings.items())
    count = f"{n_features:,}" if n_features < 10**15 else "over 10¹⁵"
    cause = f"With {named} and {n_channels} channel(s) there are {count} features. Their readout"
    check_size(cause, min(n_features, 10**15) ** 2)
