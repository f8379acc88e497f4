"""A model as JSON, with its arrays set aside."""

import datetime
import math
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from sklearn.base import BaseEstimator

from rcwidgets.saving.classes import name_of

_KNOWLEDGE = {("Hybrid", "knowledge"), ("KnowledgeOnly", "knowledge"), ("CalledFlow", "step")}


class Encoder:
    """Lists and plain values stand for themselves. All else is ``{kind: content}``."""

    def __init__(self) -> None:
        self.arrays: dict[str, np.ndarray] = {}
        self._names: dict[int, str] = {}

    def encode(self, value: Any) -> Any:
        if isinstance(value, np.generic) and value.dtype.kind in "biufU":
            value = value.item()
        if isinstance(value, float) and not math.isfinite(value):
            return {"float": str(value)}
        if value is None or isinstance(value, (bool, int, float, str)):
            return value
        if isinstance(value, list):
            return [self.encode(item) for item in value]
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return {"array": self._stored(value)}
        if tagged := _as_parts(value):
            return {tagged[0]: self.encode(list(tagged[1]))}
        return {"object": self._object(value)}

    def _stored(self, array: np.ndarray) -> str:
        name = self._names.setdefault(id(array), f"array_{len(self._names)}")
        self.arrays[name] = array
        return name

    def _object(self, value: Any) -> dict[str, Any]:
        name = name_of(type(value))
        if name.startswith("sklearn."):
            # Compiled classes, such as trees, are built from arguments. The rest start empty.
            maker, arguments, *rest = value.__reduce_ex__(2)
            arguments = list(arguments) if maker is type(value) else None
            state = rest[0] if rest else None
            return {"class": name, "arguments": self.encode(arguments), "state": self.encode(state)}
        if callable(value) or not (_fields(value) or isinstance(value, BaseEstimator)):
            raise TypeError(f"{value!r} cannot be saved: a file holds plain data, and no code.")
        fields = {
            key: self._knowledge(part) if (name, key) in _KNOWLEDGE else self.encode(part)
            for key, part in _fields(value).items()
        }
        return {"class": name, "fields": fields}

    def _knowledge(self, step: Any) -> Any:
        system: Any = getattr(step, "__self__", None)
        is_ours = name_of(type(system)).isidentifier() and step == getattr(system, "step", None)
        return {"step_of": [self.encode(system)]} if is_ours else {"knowledge": None}


def _fields(value: Any) -> dict[str, Any]:
    return value._asdict() if hasattr(value, "_asdict") else getattr(value, "__dict__", {})


def _as_parts(value: Any) -> tuple[str, Any] | None:
    """A kind that `decoding.MAKERS` knows, and the arguments that rebuild ``value``."""
    match value:
        case tuple() if not hasattr(value, "_fields"):
            return "tuple", value
        case range() | slice():
            return type(value).__name__, (value.start, value.stop, value.step)
        case dict():
            return "dict", map(list, value.items())
        case np.ndarray():
            return "objects", (value.shape, value.ravel().tolist())
        case np.dtype():
            return "dtype", [value.str]
        case np.random.RandomState():
            return "RandomState", [value.get_state()]
        case np.random.Generator():
            return "Generator", [value.bit_generator.state]
        case KDTree():
            return "KDTree", [value.data]
        case pd.Index():
            return "Index", (value.tolist(), list(value.names), str(value.dtype))
        case pd.Series():
            return "Series", (value.to_numpy(), value.index, value.name)
        case pd.DataFrame():
            return "DataFrame", (value.columns, [column for _, column in value.items()])
        case pd.offsets.BaseOffset():
            options = {key: item for key, item in value.kwds.items() if key != "calendar"}
            return "offset", (type(value).__name__, value.n, value.normalize, options)
        case datetime.timedelta() | np.timedelta64():
            return "Timedelta", [pd.Timedelta(value).isoformat()]
        case datetime.time():
            return "time", [value.isoformat()]
        case datetime.date() | np.datetime64():
            return "Timestamp", [pd.Timestamp(value).isoformat()]
    return None
