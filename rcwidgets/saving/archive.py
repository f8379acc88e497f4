"""The file: a NumPy archive with a JSON manifest among its arrays."""

import json
import os
import zipfile
from collections.abc import Callable, Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from rcwidgets._files import replacing
from rcwidgets._validation import check_size
from rcwidgets.saving.decoding import Decoder, MissingPartError
from rcwidgets.saving.encoding import Encoder

FORMAT, FORMAT_VERSION = "rcwidgets", 1


class Saveable(BaseEstimator):
    """The base class of whatever can be saved once it is fitted, and opened by `load`.

    Examples
    --------
    >>> from rcwidgets import Forecaster, StartingMap, StateRecovery
    >>> all(issubclass(kind, Saveable) for kind in (Forecaster, StartingMap, StateRecovery))
    True
    """

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the settings and the weights to one file, for `load`.

        An older file at ``path`` is replaced only once the new one is complete.
        """
        check_is_fitted(self)
        encoder = Encoder()
        manifest = {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "written_by": version("rcwidgets"),
            "model": encoder.encode(self),
        }
        arrays = {"manifest": np.frombuffer(json.dumps(manifest).encode(), np.uint8)}
        arrays |= encoder.arrays
        check_size("This model's file", sum(array.nbytes for array in arrays.values()) // 8)
        with replacing(path) as file:
            np.savez(file, **arrays)  # type: ignore[arg-type]


def load(
    path: str | os.PathLike[str],
    knowledge: Callable[[Any], Any] | None = None,
    classes: Iterable[type] = (),
) -> Any:
    """Open a file written by ``save``. It holds no code, and nothing in it is unpickled.

    Parameters
    ----------
    path
        The file.
    knowledge
        A hybrid's knowledge model, unless that was the ``step`` of one of our systems.
    classes
        Any classes of your own in the model, such as a reservoir and its kernel.

    Returns
    -------
    Saveable
        The fitted model, `StartingMap` or `StateRecovery` that was saved.

    Examples
    --------
    >>> from rcwidgets import NGRC, Forecaster
    >>> wave = np.sin(0.2 * np.arange(200))
    >>> model = Forecaster(NGRC()).fit(wave)
    >>> model.save("model.npz")
    >>> np.array_equal(load("model.npz").forecast(wave, 5), model.forecast(wave, 5))
    True
    """
    path = Path(path).expanduser()
    if not (knowledge is None or callable(knowledge)):
        raise TypeError(f"knowledge must be a function, got {knowledge!r}.")
    manifest, arrays = _read(path)
    decoder = Decoder(arrays, knowledge, classes)
    try:
        model = decoder.decode(manifest["model"])
    except MissingPartError:
        raise
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise ValueError(f"{path.name} is damaged: {error!r}.") from error
    if not isinstance(model, Saveable):
        raise ValueError(f"{path.name} is damaged: it holds no model.")
    if knowledge is not None and not decoder.used_knowledge:
        raise ValueError(f"{path.name} needs no knowledge model, or holds its own. Leave it out.")
    return model


def _read(path: Path) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    foreign = ValueError(f"{path.name} is not a model saved by rcwidgets.")
    with path.open("rb") as file:
        if file.read(2) not in (b"PK", b"P", b""):
            raise foreign
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
                size = sum(member.file_size for member in zipfile.ZipFile(file).infolist())
                manifest = json.loads(bytes(archive["manifest"])) if "manifest" in archive else {}
                is_ours = isinstance(manifest, dict) and manifest.get("format") == FORMAT
                check_size("It", size // 8)
                readable = is_ours and manifest.get("version") in range(1, FORMAT_VERSION + 1)
                arrays = dict(archive) if readable else {}
        except (
            EOFError,
            MemoryError,
            OSError,
            RuntimeError,
            ValueError,
            zipfile.BadZipFile,
        ) as error:
            raise ValueError(f"{path.name} is truncated or damaged: {error}") from error
    if not is_ours:
        raise foreign
    if not readable:
        raise ValueError(
            f"{path.name} has format version {manifest.get('version')}, and this rcwidgets reads "
            f"up to {FORMAT_VERSION}. Upgrade to the newer release that wrote it: "
            f"{manifest.get('written_by')}."
        )
    return manifest, arrays
