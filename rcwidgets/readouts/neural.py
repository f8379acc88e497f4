"""A feed-forward network that Keras trains and compiled code runs."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from rcwidgets._compile import allocating, kernel_method
from rcwidgets._regression import Regressor
from rcwidgets._scaling import ChannelStatistics
from rcwidgets._validation import Array, check_choice, check_integer, check_seed
from rcwidgets.readouts._keras import import_keras
from rcwidgets.readouts.schedule import History, Schedule
from rcwidgets.reservoirs.activations import tanh


class NetworkReadout(NamedTuple):
    """Dense layers. One call to Keras costs more than hundreds of these steps."""

    weights: tuple[Array, ...]  # each (inputs, outputs)
    biases: tuple[Array, ...]
    rectified: bool

    @property
    def uses_blas(self) -> bool:
        return True

    @kernel_method
    def read(self, features: Array, out: Array) -> None:
        _forward(self.weights, self.biases, self.rectified, features, out)


@allocating
def _forward(
    weights: tuple[Array, ...], biases: tuple[Array, ...], rectified: bool, rows: Array, out: Array
) -> None:
    for layer in range(len(weights)):
        last, bias = layer == len(weights) - 1, biases[layer]
        result = out if last else np.empty((len(rows), len(bias)))
        if len(rows) == 1:
            np.dot(rows[0], weights[layer], result[0])
        else:
            np.dot(rows, weights[layer], result)
        for row in result:
            for unit in range(len(bias)):
                total = row[unit] + bias[unit]
                row[unit] = total if last else np.maximum(total, 0.0) if rectified else tanh(total)
        rows = result


class NeuralNetwork(Regressor):
    """A multilayer perceptron, for ``Forecaster(readout=...)`` or a starting map.

    .. math:: h^l = f(W_l h^{l-1} + c_l)

    The input is :math:`h^0`, and the last layer has no activation :math:`f`.

    Keras is imported by `fit`, and trains it with Adam on the mean squared error. A fifth of the
    rows is held back. The learning rate halves whenever their loss stalls for a tenth of the
    epochs, and the best epoch's weights are kept. Predictions never call Keras.

    Parameters
    ----------
    hidden
        The width of each hidden layer.
    activation
        "tanh" or "relu".
    epochs, batch_size, learning_rate
        As in Keras.
    random_state
        Seed of the initial weights and of the order of the rows.

    Attributes
    ----------
    readout_
        Each layer's ``weights``, ``(inputs, outputs)``, and ``biases``, ``(outputs,)``, with the
        scaling of inputs and targets folded in.
    history_
        Keras's losses, by epoch.

    Examples
    --------
    >>> x = np.linspace(0, 1, 40)[:, None]
    >>> network = NeuralNetwork(hidden=(4,), epochs=1).fit(x, np.c_[x, x**2])
    >>> [matrix.shape for matrix in network.readout_.weights]
    [(1, 4), (4, 2)]
    """

    def __init__(
        self,
        hidden: Sequence[int] = (64, 64),
        activation: Literal["tanh", "relu"] = "tanh",
        epochs: int = 200,
        batch_size: int = 128,
        learning_rate: float = 1e-3,
        random_state: int | None = 0,
    ):
        self.hidden = hidden
        self.activation = activation
        self.epochs = epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.random_state = random_state

    def _fit(self, points: Array, targets: Array) -> None:
        inputs = ChannelStatistics.of([points]).standardizing()
        # One scale for all targets keeps the loss a true distance between them.
        outputs = ChannelStatistics.of([targets])
        scale = float(np.sqrt(np.mean(outputs.std**2)))
        parts, history = self._train(inputs.apply(points), (targets - outputs.mean) / (scale or 1))

        weights, biases = parts[::2], parts[1::2]
        weights[0] = weights[0] / inputs.scale[:, None]
        biases[0] = biases[0] - inputs.offset @ weights[0]
        weights[-1], biases[-1] = scale * weights[-1], scale * biases[-1] + outputs.mean
        weights = [np.ascontiguousarray(matrix) for matrix in weights]
        self.readout_ = NetworkReadout(tuple(weights), tuple(biases), self.activation == "relu")
        self.history_ = history

    def _train(self, points: Array, targets: Array) -> tuple[list[Array], History]:
        if np.ndim(self.hidden) != 1:
            raise TypeError(f"hidden must be a list of layer widths, got {self.hidden!r}.")
        widths = [check_integer("Each width in hidden", width, 1) for width in self.hidden]
        check_choice("activation", self.activation, ("tanh", "relu"))
        schedule = Schedule.checked(self.epochs, self.batch_size, self.learning_rate)
        rng = np.random.default_rng(check_seed(self.random_state))

        keras = import_keras()

        def dense(width: int, activation: str | None) -> Any:
            initializer = keras.initializers.GlorotUniform(int(rng.integers(2**31)))
            return keras.layers.Dense(width, activation, kernel_initializer=initializer)

        layers = [dense(width, self.activation) for width in widths]
        network = keras.Sequential(
            [keras.Input(points.shape[1:]), *layers, dense(targets.shape[1], None)]
        )
        return schedule.train(network, points, targets, rng)

    def _predict(self, points: Array) -> Array:
        out = np.empty((len(points), len(self.readout_.biases[-1])))
        self.readout_.read(np.array(points, order="C"), out)
        return out
