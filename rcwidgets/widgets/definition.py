"""What an explorer is, apart from where it is shown."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from rcwidgets.widgets.controls import Control
from rcwidgets.widgets.frames import Frame
from rcwidgets.widgets.scene import build_scene, plot_rows

Settings = dict[str, Any]


class Definition:
    """Controls and presets, the frame for any setting of them, and the scene that draws it."""

    def __init__(
        self,
        compute: Callable[..., Mapping[str, Any]],
        plot: Callable[..., Any],
        controls: Sequence[Control],
        title: str,
        description: str,
        presets: Mapping[str, Mapping[str, Any]],
        code: str | None,
    ):
        if not controls or not all(isinstance(control, Control) for control in controls):
            raise TypeError("controls must be a list of one or more Slider, LogSlider or Choice.")
        self.controls = {control.name: control for control in controls}
        if len(self.controls) < len(controls):
            raise ValueError(f"Two controls share a name: {[c.name for c in controls]}.")
        self.title, self._compute, self._template = title, compute, code
        self.start = {name: control.value for name, control in self.controls.items()}
        self.presets = {name: self.start | self.admit(values) for name, values in presets.items()}
        self.first_frame = Frame.of(compute(**self.start), self._code(self.start))
        self.rows = plot_rows(plot, self.first_frame)
        self.scene = build_scene(self.rows, description or title)

    def admit(self, settings: Mapping[str, Any]) -> Settings:
        if unknown := [name for name in settings if name not in self.controls]:
            raise ValueError(
                f"No control is named {unknown[0]!r}; there are {list(self.controls)}."
            )
        return {name: self.controls[name].admit(value) for name, value in settings.items()}

    def offered(self, name: str, *extra: Any, on_page: bool) -> list[Any]:
        needed = [settings[name] for settings in (self.start, *self.presets.values())]
        return self.controls[name].offered([*needed, *extra], on_page)

    def frame(self, settings: Settings) -> Frame:
        try:
            frame = Frame.of(self._compute(**settings), self._code(settings))
            if frame.columns != self.first_frame.columns:
                raise ValueError(
                    f"compute must always return the same tables and columns: first "
                    f"{self.first_frame.columns}, now {frame.columns}."
                )
        except Exception as error:
            error.add_note(f"While computing {self.title!r} at {arguments_text(settings)}.")
            raise
        return frame

    def _code(self, settings: Settings) -> str:
        function, fixed = self._compute, {}
        if isinstance(function, partial):
            fixed = function.keywords
            function = function if function.args else function.func
        if self._template is not None:
            return self._template.format(**fixed | settings)
        name, module = getattr(function, "__name__", ""), inspect.getmodule(function)
        call = f"result = {name if name.isidentifier() else 'compute'}"
        call += f"({arguments_text(fixed | settings)})"
        if module and module.__name__ != "__main__" and getattr(module, name, None) is function:
            return f"from {module.__name__} import {name}\n\n{call}"
        return call


def arguments_text(settings: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in settings.items())
