"""A gated recurrent network, whose weights are all trained."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rcwidgets._compile import allocating, copy_rows, kernel_method
from rcwidgets._scaling import ChannelStatistics
from rcwidgets._validation import Array, check_integer, check_seed, check_size
from rcwidgets.forecasting.closed_loop import Bounds
from rcwidgets.forecasting.gaps import segments
from rcwidgets.forecasting.model import Model, read_training_series
from rcwidgets.readouts._keras import import_keras
from rcwidgets.readouts.ridge import LinearReadout
from rcwidgets.readouts.schedule import Schedule
from rcwidgets.reservoirs.activations import sigmoid, tanh


class GRUKernel(NamedTuple):
    """Keras's layout: the update gate, the reset gate and the candidate side by side."""

    input_weights: Array
    recurrent: Array
    biases: Array  # for the input's product, and for the state's
    n_features: int

    @property
    def uses_blas(self) -> bool:
        return True

    def initial_state(self) -> Array:
        return np.zeros(self.n_features)

    @kernel_method
    def advance(self, states: Array, inputs: Array, out: Array) -> None:
        _gated_step(self, states, inputs, out)

    @kernel_method
    def observe(self, states: Array, out: Array) -> None:
        copy_rows(states, out)


@allocating
def _gated_step(kernel: GRUKernel, states: Array, inputs: Array, out: Array) -> None:
    heard, recalled, n = inputs @ kernel.input_weights, states @ kernel.recurrent, kernel.n_features
    for run in range(len(states)):
        new, old = heard[run], recalled[run]
        for entry in range(3 * n):
            new[entry] += kernel.biases[0, entry]
            old[entry] += kernel.biases[1, entry]
        for unit in range(n):
            update = sigmoid(new[unit] + old[unit])
            reset = sigmoid(new[n + unit] + old[n + unit])
            candidate = tanh(new[2 * n + unit] + reset * old[2 * n + unit])
            out[run, unit] = update * states[run, unit] + (1 - update) * candidate


class GRU(Model):
    r"""One GRU layer and a linear head, trained by Keras to predict the next sample.

    It then runs in the compiled closed loop, with the methods of a `Forecaster`.
    With :math:`\sigma` the sigmoid and :math:`\odot` the product entry by entry, the update gate
    :math:`z`, the reset gate :math:`q` and the candidate :math:`\tilde r` give

    .. math::

        z &= \sigma(A_z r_{t-1} + C_z u_t + b_z) \\
        q &= \sigma(A_q r_{t-1} + C_q u_t + b_q) \\
        \tilde r &= \tanh(q \odot (A r_{t-1} + b') + C u_t + b) \\
        r_t &= z \odot r_{t-1} + (1 - z) \odot \tilde r \\
        \hat u_{t+1} &= W r_t + c.

    Parameters
    ----------
    n_units
        Size of the state.
    window
        Length of the stretches that it is trained on. Each starts from a zero state, so only the
        second half is scored.
    epochs, batch_size, learning_rate
        As in `NeuralNetwork`.
    random_state
        Seed of the initial weights and of the order of the stretches.

    Attributes
    ----------
    history_
        Keras's losses, by epoch.
    readout_
        The head: ``weights`` is ``(channels, n_units)`` and ``intercept`` is ``(channels,)``.
    washout_, min_history_
        Half the window.

    Examples
    --------
    >>> wave = np.sin(0.2 * np.arange(40))
    >>> gru = GRU(n_units=3, window=10, epochs=1).fit(wave)
    >>> gru.forecast(wave, 4).shape, gru.min_history_
    ((4,), 5)
    """

    def __init__(
        self,
        n_units: int = 32,
        window: int = 80,
        epochs: int = 150,
        batch_size: int = 16,
        learning_rate: float = 0.01,
        random_state: int | None = 0,
    ):
        self.n_units = n_units
        self.window = window
        self.epochs = epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.random_state = random_state

    def fit(self, series: Any) -> Self:
        """Train on a ``(time,)`` or ``(time, channels)`` series or a list of them. Return self."""
        n_units = check_integer("n_units", self.n_units, 1)
        check_size(f"n_units={n_units}", 3 * n_units**2)
        window = check_integer("window", self.window, 2)
        schedule = Schedule.checked(self.epochs, self.batch_size, self.learning_rate)
        rng = np.random.default_rng(check_seed(self.random_state))
        trajectories = read_training_series(series)
        data = segments([t.values for t in trajectories], window + _hop(window) + 1)
        statistics = ChannelStatistics.of(data)
        scaling = statistics.standardizing()
        stretches = scaling.apply(_stretches(data, window))

        warm_up = window // 2
        network = _network(n_units, stretches.shape[2], window, warm_up, rng)
        parts, history = schedule.train(
            network, stretches[:, :-1], stretches[:, warm_up + 1 :], rng
        )
        input_weights, recurrent, biases, head, intercept = map(np.ascontiguousarray, parts)
        self.kernel_ = GRUKernel(input_weights, recurrent, biases, n_units)
        self.readout_ = LinearReadout(np.ascontiguousarray(head.T), intercept)
        self.scaling_, self.bounds_ = scaling, Bounds.around(statistics, scaling)
        self.layout_, self.history_ = trajectories[0].layout, history
        self.washout_ = self.min_history_ = warm_up
        return self


def _hop(window: int) -> int:
    return max(window // 10, 1)


def _stretches(data: list[Array], window: int) -> Array:
    """Overlapping ``(stretches, window + 1, channels)``, none of which spans two trajectories."""
    shortest, hop = min(map(len, data)), _hop(window)
    if shortest <= window + hop:
        raise ValueError(
            f"A trajectory has {shortest} sample(s), but window={window} needs "
            f"{window + hop + 1}. Give more data, or a smaller window."
        )
    views = [sliding_window_view(values, window + 1, axis=0)[::hop] for values in data]
    check_size("The GRU's training set", sum(view.size for view in views))
    return np.concatenate(views).transpose(0, 2, 1)


def _network(
    n_units: int, n_channels: int, window: int, warm_up: int, rng: np.random.Generator
) -> Any:
    keras = import_keras()
    layers, draw = keras.layers, keras.initializers
    seeds = rng.integers(2**31, size=3).tolist()
    recurrent = layers.GRU(
        n_units,
        return_sequences=True,
        kernel_initializer=draw.GlorotUniform(seeds[0]),
        recurrent_initializer=draw.Orthogonal(seed=seeds[1]),
    )
    head = layers.Dense(n_channels, kernel_initializer=draw.GlorotUniform(seeds[2]))
    return keras.Sequential(
        [keras.Input((window, n_channels)), recurrent, layers.Cropping1D((warm_up, 0)), head]
    )
