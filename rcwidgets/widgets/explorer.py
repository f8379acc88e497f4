"""The figure that users make and display."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from IPython.display import display

from rcwidgets._files import replacing
from rcwidgets.widgets.controls import Control
from rcwidgets.widgets.definition import Definition, arguments_text
from rcwidgets.widgets.frames import Frame
from rcwidgets.widgets.live import LiveView
from rcwidgets.widgets.notebook import show_stand_in, show_widget
from rcwidgets.widgets.static import figure_html, page_html

#: The site build sets this environment variable for the kernels that it starts.
STATIC_VARIABLE = "RCWIDGETS_STATIC"


class Explorer:
    """A figure with controls. End a notebook cell with it, or save it as a web page.

    Parameters
    ----------
    compute
        Takes each control by name. Returns a dict of tables, each a dict of equally long columns,
        and optionally a line of text under "summary". Equal settings must give equal results.
    plot
        Takes a dict with a Bokeh ``ColumnDataSource`` for each table, and is called once. Returns
        a figure, or a list of rows in which a nested list sets figures side by side. Panels are
        linked by sharing a source or a range.
    controls
        `Slider`, `LogSlider` and `Choice` objects.
    title, description
        A heading, and what the figure shows in words, for readers who cannot see it.
    presets
        Named settings, each shown as a button. Controls that one leaves out return to their start.
    code
        What "Show as Python" shows, as a template for ``str.format`` with the controls' names.
        By default it is the call to ``compute``.

    Examples
    --------
    >>> import numpy as np
    >>> from rcwidgets.widgets import Slider, panel
    >>> def compute(frequency):
    ...     t = np.linspace(0, 1, 200)
    ...     return {"wave": {"t": t, "y": np.sin(2 * np.pi * frequency * t)}}
    >>> def plot(sources):
    ...     figure = panel("A sine", "time", "height")
    ...     figure.line("t", "y", source=sources["wave"])
    ...     return figure
    >>> Explorer(compute, plot, [Slider("frequency", 1, 10)], title="Waves")
    <Explorer 'Waves': frequency=1>
    """

    def __init__(
        self,
        compute: Callable[..., Mapping[str, Any]],
        plot: Callable[..., Any],
        controls: Sequence[Control],
        *,
        title: str = "Explorer",
        description: str = "",
        presets: Mapping[str, Mapping[str, Any]] | None = None,
        code: str | None = None,
    ):
        # All computing that a display needs happens here. IPython swallows an error raised while
        # it displays an object, and a headless run would pass.
        self.definition = Definition(
            compute, plot, controls, title, description, presets or {}, code
        )
        self._html = figure_html(self.definition) if os.environ.get(STATIC_VARIABLE) else None
        self._live: LiveView | None = None

    @property
    def live(self) -> LiveView:
        """The ipywidgets view; ``live.controls`` holds its controls by name."""
        if self._live is None:
            self._live = LiveView(self.definition)
        return self._live

    @property
    def settings(self) -> dict[str, Any]:
        """The current value of each control."""
        return self._live.settings if self._live else dict(self.definition.start)

    def set(self, **settings: Any) -> None:
        """Move controls of the live figure, and recompute once."""
        self.live.show(self.definition.admit(settings))

    def frame(self, **settings: Any) -> Frame:
        """Compute ``tables``, ``summary`` and ``code`` here, or with some settings changed."""
        return self.definition.frame(self.settings | self.definition.admit(settings))

    def save_html(self, path: str | os.PathLike[str]) -> None:
        """Write one web page that needs neither Python nor a network."""
        with replacing(path) as file:
            file.write(page_html(self.definition).encode())

    def __repr__(self) -> str:
        return f"<Explorer {self.definition.title!r}: {arguments_text(self.settings)}>"

    def still(self) -> bytes:
        """A PNG picture of the figure as it stands, drawn by matplotlib."""
        from rcwidgets.widgets.still import (
            still_png,
        )  # the live figure need not wait for matplotlib

        definition, settings = self.definition, self.settings
        frame = definition.first_frame if settings == definition.start else self.frame()
        return still_png(definition, settings, frame)

    def _ipython_display_(self) -> None:
        if self._html:
            display({"text/html": self._html, "text/plain": repr(self)}, raw=True)
            return
        name, title = show_widget(self.live.box, repr(self)), self.definition.title
        try:
            text, png = f"A still of {title!r}", self.still()
        except Exception:  # Bokeh offers more than a still can draw, and the live figure works
            text, png = f"Run this cell to see {title!r}.", None
        show_stand_in(name, text, png)
