"""An explorer in a running notebook: ipywidgets controls that call Python."""

import gzip
from functools import cache, lru_cache
from html import escape
from typing import Any

import anywidget
import ipywidgets
import traitlets

from rcwidgets._progress import reporting_to
from rcwidgets.widgets.controls import Control, Slider
from rcwidgets.widgets.definition import Definition, Settings
from rcwidgets.widgets.scene import BOKEH_JS, asset
from rcwidgets.widgets.static import PLAY_INTERVAL_MS

_FRAMES_REMEMBERED = 128


@cache
def _compressed_bokeh() -> bytes:
    return gzip.compress(BOKEH_JS.read_bytes(), mtime=0)


class FigureWidget(anywidget.AnyWidget):
    _esm = asset("figure.js", "live.js")
    _css = asset("explorer.css")
    # BokehJS arrives with the widget. Asking for it later would wait on a kernel busy with Run All.
    bokeh = traitlets.Bytes().tag(sync=True)
    scene = traitlets.Dict().tag(sync=True)
    frame = traitlets.Dict().tag(sync=True)
    error = traitlets.Unicode().tag(sync=True)
    progress = traitlets.Float(None, allow_none=True).tag(sync=True)


class LiveView:
    """Recomputes inside the control's own callback.

    That is what keeps stale work from queueing: ipywidgets sends a control's next value only once
    the kernel has finished with the last, and drops the values in between.
    """

    def __init__(self, definition: Definition):
        self._definition = definition
        self._moving = False
        self._frame_at = lru_cache(_FRAMES_REMEMBERED)(self._encoded_frame)
        self.figure = FigureWidget(
            bokeh=_compressed_bokeh(),
            scene=definition.scene,
            frame=definition.first_frame.encoded(),
        )
        self.controls: dict[str, Any] = {}
        self._players: dict[str, Any] = {}
        rows = [self._row(control) for control in definition.controls.values()]
        targets = [*definition.presets.items(), ("Reset", definition.start)]
        self.buttons = {name: self._button(name, settings) for name, settings in targets}
        self.box = ipywidgets.VBox(
            [
                ipywidgets.HTML(f'<span class="rcw-title">{escape(definition.title)}</span>'),
                *rows,
                ipywidgets.HBox(list(self.buttons.values()), layout={"flex_flow": "row wrap"}),
                self.figure,
            ]
        ).add_class("rcw")

    @property
    def settings(self) -> Settings:
        return {name: widget.value for name, widget in self.controls.items()}

    def show(self, settings: Settings) -> None:
        """Move the controls, then compute once."""
        self._moving = True
        try:
            for name, value in settings.items():
                widget = self.controls[name]
                if value not in [option for _, option in widget.options]:
                    widget.options = self._options(name, value)
                    if name in self._players:
                        self._players[name].max = len(widget.options) - 1
                widget.value = value
        finally:
            self._moving = False
        self._recompute()

    def _recompute(self, _change: Any = None) -> None:
        if self._moving:
            return
        self.figure.progress = 0.0
        try:
            with reporting_to(lambda fraction: setattr(self.figure, "progress", fraction)):
                frame = self._frame_at(*self._key())
        except BaseException as error:
            self.figure.error, self.figure.progress = f"{type(error).__name__}: {error}", None
            raise
        with self.figure.hold_sync():  # one message
            self.figure.frame, self.figure.error, self.figure.progress = frame, "", None

    def _key(self) -> list[Any]:
        # A choice's value need not be hashable, so it is remembered by position.
        return [
            widget.value if isinstance(widget, ipywidgets.SelectionSlider) else widget.index
            for widget in self.controls.values()
        ]

    def _encoded_frame(self, *_key: Any) -> dict[str, Any]:
        return self._definition.frame(self.settings).encoded()

    def _options(self, name: str, *extra: Any) -> list[tuple[str, Any]]:
        values = self._definition.offered(name, *extra, on_page=False)
        return [(self._definition.controls[name].text(value), value) for value in values]

    def _row(self, control: Control) -> Any:
        kind = ipywidgets.SelectionSlider if isinstance(control, Slider) else ipywidgets.Dropdown
        widget = self.controls[control.name] = kind(
            options=self._options(control.name),
            value=control.value,
            description=control.label,
            style={"description_width": "11em"},
            layout={"width": "auto", "flex": "1 1 auto", "max_width": "40em"},
        )
        widget.observe(self._recompute, "value")
        if not control.play:
            return ipywidgets.HBox([widget])
        player = self._players[control.name] = ipywidgets.Play(
            value=widget.index, max=len(widget.options) - 1, interval=PLAY_INTERVAL_MS
        )
        ipywidgets.jslink((widget, "index"), (player, "value"))
        return ipywidgets.HBox([widget, player])

    def _button(self, name: str, settings: Settings) -> Any:
        button = ipywidgets.Button(description=name, layout={"width": "auto"})
        button.on_click(lambda _: self.show(settings))
        return button
