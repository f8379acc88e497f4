"""An explorer on a web page: plain HTML controls that pick among precomputed frames."""

import itertools
import json
import math
from html import escape
from typing import Any

from rcwidgets.widgets.controls import Control, Slider
from rcwidgets.widgets.definition import Definition, Settings
from rcwidgets.widgets.scene import BOKEH_JS, asset

MAX_FRAMES = 2000
MAX_BYTES = 50_000_000
PLAY_INTERVAL_MS = 140


def page_script() -> str:
    return f"(() => {{\n{asset('figure.js', 'static.js')}\n}})();"


def page_html(definition: Definition) -> str:
    return (
        '<!DOCTYPE html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta name="color-scheme" content="light dark"><title>{escape(definition.title)}</title>'
        "<style>body { font-family: system-ui, sans-serif; margin: 1rem auto; max-width: 54rem }"
        f"{asset('explorer.css')}</style><main>{figure_html(definition)}</main>"
        f"<script>{BOKEH_JS.read_text(encoding='utf-8')}</script><script>{page_script()}</script>"
    )


def figure_html(definition: Definition) -> str:
    """The figure's markup and data. The page must also load BokehJS, our script and our styles."""
    grid = {name: definition.offered(name, on_page=True) for name in definition.controls}

    def positions(settings: Settings) -> list[int]:
        return [values.index(settings[name]) for name, values in grid.items()]

    controls = "".join(_control_html(definition.controls[name], grid[name]) for name in grid)
    buttons = "".join(
        f'<button type="button" data-positions="{positions(settings)}">{escape(name)}</button>'
        for name, settings in [*definition.presets.items(), ("Reset", definition.start)]
    )
    data = {
        "scene": definition.scene,
        "texts": [list(map(definition.controls[name].text, grid[name])) for name in grid],
        "interval": PLAY_INTERVAL_MS,
        **_frames(definition, grid),
    }
    # With "<" escaped, no text in the data can end its script element.
    payload = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return (
        '<figure class="rcw rcw-static mathjax_ignore">'
        f'<figcaption class="rcw-title">{escape(definition.title)}</figcaption>'
        f'<div class="rcw-controls">{controls}</div><div class="rcw-buttons">{buttons}</div>'
        '<div class="rcw-view"><noscript>This figure needs JavaScript.</noscript></div>'
        f'<script type="application/json">{payload}</script></figure>'
    )


def _frames(definition: Definition, grid: dict[str, list[Any]]) -> dict[str, Any]:
    """Every frame, last control fastest. A column that repeats is stored once, in ``columns``."""
    count = math.prod(map(len, grid.values()))
    if count > MAX_FRAMES:
        raise ValueError(
            f"{definition.title!r} needs {count:,} frames on a web page; the limit is "
            f"{MAX_FRAMES:,}. Give its sliders fewer stops."
        )
    numbers: dict[str, int] = {}
    frames, size = [], 0
    for values in itertools.product(*grid.values()):
        frame = definition.frame(dict(zip(grid, values, strict=True))).encoded()
        for table in frame["tables"].values():
            for key, column in table.items():
                text = json.dumps(column)
                size += 0 if text in numbers else len(text)
                table[key] = numbers.setdefault(text, len(numbers))
        if size > MAX_BYTES:
            raise ValueError(
                f"The frames of {definition.title!r} pass the limit of {MAX_BYTES / 1e6:g} MB. "
                "Return fewer points, or give its sliders fewer stops."
            )
        frames.append(frame)
    return {"frames": frames, "columns": list(map(json.loads, numbers))}


def _control_html(control: Control, values: list[Any]) -> str:
    start = values.index(control.value)
    label = escape(control.label)
    common = f'name="{control.name}" autocomplete="off"'
    if isinstance(control, Slider):
        field = (
            f'<input type="range" {common} aria-label="{label}" max="{len(values) - 1}" '
            f'value="{start}"><span class="rcw-value" aria-hidden="true"></span>'
        )
    else:
        options = "".join(
            f'<option value="{position}"{" selected" * (position == start)}>'
            f"{escape(control.text(value))}</option>"
            for position, value in enumerate(values)
        )
        field = f'<select {common} aria-label="{label}">{options}</select>'
    play = '<button type="button" class="rcw-play">Play</button>' if control.play else ""
    return f'<div class="rcw-control"><span class="rcw-label">{label}{play}</span>{field}</div>'
