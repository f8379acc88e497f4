"""A model from its JSON and arrays."""

import datetime
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from rcwidgets.saving.classes import class_named


class MissingPartError(ValueError):
    """The model holds code of the user's own, which was not passed to `load`."""


def _objects(shape: tuple[int, ...], items: list[Any]) -> np.ndarray:
    return np.fromiter(items, object, len(items)).reshape(shape)


def _random_state(state: Any) -> np.random.RandomState:
    generator = np.random.RandomState()
    generator.set_state(state)
    return generator


def _generator(state: Any) -> np.random.Generator:
    generator = np.random.default_rng()
    generator.bit_generator.state = state
    return generator


def _index(labels: list[Any], names: list[Any], dtype: str) -> pd.Index:
    if len(names) > 1:
        return pd.MultiIndex.from_tuples(labels, names=names)
    return pd.Index(labels, None if dtype == "str" else dtype, name=names[0], tupleize_cols=False)


def _offset(name: str, n: int, normalize: bool, options: dict[str, Any]) -> Any:
    kind = getattr(pd.offsets, name)
    if not issubclass(kind, pd.offsets.BaseOffset):
        raise ValueError(f"{name} is no time step")
    return kind(n, normalize, **options)


MAKERS: dict[str, Callable[..., Any]] = {
    "tuple": lambda *items: items,
    "range": range,
    "slice": slice,
    "dict": lambda *pairs: dict(pairs),
    "objects": _objects,
    "dtype": np.dtype,
    "RandomState": _random_state,
    "Generator": _generator,
    "KDTree": KDTree,
    "Index": _index,
    "Series": lambda values, index, name: pd.Series(values, index, name=name),
    "DataFrame": lambda names, columns: pd.concat(columns, axis=1).set_axis(names, axis=1),
    "offset": _offset,
    "Timedelta": pd.Timedelta,
    "Timestamp": pd.Timestamp,
    "time": datetime.time.fromisoformat,
    "step_of": lambda system: system.step,
}


class Decoder:
    def __init__(self, arrays: Mapping[str, np.ndarray], knowledge: Any, classes: Iterable[type]):
        self._arrays, self._knowledge = arrays, knowledge
        self._classes = {f"user:{kind.__name__}": kind for kind in classes}
        self.used_knowledge = False

    def decode(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.decode(item) for item in value]
        if not isinstance(value, dict):
            return value
        ((kind, content),) = value.items()
        match kind:
            case "float":
                return float(content)
            case "array":
                return self._arrays[content]
            case "object":
                return self._object(content)
            case "knowledge":
                return self._given_knowledge()
        return MAKERS[kind](*self.decode(content))

    def _given_knowledge(self) -> Any:
        if self._knowledge is None:
            raise MissingPartError(
                "This model was trained with a knowledge function of your own, which a file "
                "cannot hold. Pass the same one again: load(path, knowledge=step)."
            )
        self.used_knowledge = True
        return self._knowledge

    def _object(self, content: dict[str, Any]) -> Any:
        name = content["class"]
        if name.startswith("user:") and name not in self._classes:
            raise MissingPartError(
                f"This model holds a {name.removeprefix('user:')}, which is not one of our "
                "classes. Pass it, and any others of your own: load(path, classes=[...])."
            )
        kind: Any = self._classes.get(name) or class_named(name)
        if "fields" in content:
            fields = {key: self.decode(part) for key, part in content["fields"].items()}
            if issubclass(kind, tuple):
                return kind(**fields)
            made = kind.__new__(kind)
            vars(made).update(fields)
            return made
        arguments, state = self.decode([content["arguments"], content["state"]])
        made = kind.__new__(kind) if arguments is None else kind(*arguments)
        if state is not None and hasattr(made, "__setstate__"):
            made.__setstate__(state)
        elif state is not None:
            vars(made).update(state)
        return made
