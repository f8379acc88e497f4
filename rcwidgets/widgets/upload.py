"""A button that takes a file from the reader, and shows an explorer of it."""

import os
from collections.abc import Callable
from html import escape
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import Any

import ipywidgets

from rcwidgets.widgets.explorer import STATIC_VARIABLE, Explorer
from rcwidgets.widgets.notebook import show_stand_in, show_widget

# Jupyter's server drops the connection of a message over 10 MiB, and says nothing.
_HINT = "Up to 10 MB. For a larger file, give its path instead."


class Upload:
    """In JupyterLab, save the chosen file in ``folder``, and show ``explore(path)`` below.

    A web page has no Python to read a file with, and says so. ``path`` is the latest file, or None.

    >>> from rcwidgets import explorers, read_series
    >>> Upload(lambda path: explorers.own_data(read_series(path)))
    <Upload into 'uploads'>
    """

    def __init__(
        self, explore: Callable[[Path], Explorer], folder: str | os.PathLike[str] = "uploads"
    ):
        self._explore, self._folder = explore, Path(folder)
        self.path: Path | None = None
        self.button = ipywidgets.FileUpload(description="Upload a file", layout={"width": "14em"})
        self.button.observe(self._receive, "value")
        self.status = ipywidgets.HTML(_HINT)
        self.box = ipywidgets.VBox([self.button, self.status])

    def _receive(self, _change: Any) -> None:
        if not self.button.value:
            return
        (upload,) = self.button.value
        self.box.children = self.box.children[:2]
        try:
            self.path = self._saved(upload["name"], bytes(upload["content"]))
            self.status.value = escape(f"Reading {self.path} and fitting models to it...")
            self.box.children += (self._explore(self.path).live.box,)
            self.status.value = escape(f"Saved as {self.path}.")
        except Exception as error:  # a callback has no cell to raise in
            self.status.value = f'<span role="alert">{escape(f"{upload.name}: {error}")}</span>'

    def _saved(self, name: str, content: bytes) -> Path:
        """Under its own name, or a numbered one if another file has that."""
        self._folder.mkdir(parents=True, exist_ok=True)
        plain = PureWindowsPath(name)  # it knows both kinds of slash
        names = (f"{plain.stem}{f'-{n}' * (n > 1)}{plain.suffix}" for n in count(1))
        paths = (self._folder / each for each in names)
        path = next(p for p in paths if not p.exists() or p.read_bytes() == content)
        path.write_bytes(content)
        return path

    def __repr__(self) -> str:
        return f"<Upload into {str(self._folder)!r}>"

    def _ipython_display_(self) -> None:
        name = "" if os.environ.get(STATIC_VARIABLE) else show_widget(self.box, repr(self))
        show_stand_in(name, "Run this cell in JupyterLab, and an upload button appears here.")
