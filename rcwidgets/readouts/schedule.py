"""How every Keras network here is trained."""

from typing import Any, NamedTuple

import numpy as np

from rcwidgets._validation import Array, check_integer, check_number
from rcwidgets.readouts._keras import import_keras

History = dict[str, list[float]]

_VALIDATION_SHARE = 0.2


class Schedule(NamedTuple):
    """Adam on the mean squared error, with a fifth of the examples held back.

    The learning rate halves whenever their loss stalls for a tenth of the epochs, and the best
    epoch's weights are kept.
    """

    epochs: int
    batch_size: int
    learning_rate: float

    @classmethod
    def checked(cls, epochs: int, batch_size: int, learning_rate: float) -> "Schedule":
        return cls(
            check_integer("epochs", epochs, 1),
            check_integer("batch_size", batch_size, 1),
            check_number("learning_rate", learning_rate, 0, above=True),
        )

    def train(
        self, network: Any, inputs: Array, targets: Array, rng: np.random.Generator
    ) -> tuple[list[Array], History]:
        """Return the trained weights in double precision, and the losses by epoch."""
        keras = import_keras()
        network.compile(keras.optimizers.Adam(self.learning_rate), "mse")
        # Keras would shuffle with NumPy's global generator, which no seed of ours should touch.
        order = rng.permutation(len(inputs))
        patience = max(self.epochs // 10, 1)
        callbacks = [
            keras.callbacks.ReduceLROnPlateau(factor=0.5, patience=patience, min_delta=0),
            keras.callbacks.EarlyStopping(patience=self.epochs, restore_best_weights=True),
        ]
        run = network.fit(
            inputs[order].astype(np.float32),
            targets[order].astype(np.float32),
            self.batch_size,
            self.epochs,
            verbose=0,
            callbacks=callbacks,
            validation_split=_VALIDATION_SHARE,
            shuffle=False,
        )
        parts = [np.asarray(part, np.float64) for part in network.get_weights()]
        if not all(np.isfinite(part).all() for part in parts):
            raise FloatingPointError("Training diverged. Lower learning_rate.")
        return parts, run.history
