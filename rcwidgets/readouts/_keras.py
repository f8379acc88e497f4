"""Importing Keras, with a backend that is installed."""

import json
import os
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any


def import_keras() -> Any:
    """Keras on the backend that the user chose, if that is installed, and otherwise on JAX."""
    if "keras" not in sys.modules:
        backend = os.environ.get("KERAS_BACKEND") or _configured_backend()
        if not (backend and find_spec(backend)):
            backend = "jax"
        if not (find_spec("keras") and find_spec(backend)):
            raise ImportError(
                'Neural networks need the keras extra: pip install "rcwidgets[keras]"'
            )
        os.environ["KERAS_BACKEND"] = backend
    return import_module("keras")


def _configured_backend() -> str | None:
    # Keras writes "tensorflow" here on its first import, whether or not that is installed.
    path = Path(os.environ.get("KERAS_HOME", Path.home() / ".keras"), "keras.json")
    return json.loads(path.read_bytes()).get("backend") if path.exists() else None
