"""An explorer as a picture, for a notebook that has no kernel."""

import io
from textwrap import fill
from typing import Any

import matplotlib.style
import numpy as np
from bokeh.models import DatetimeAxis, FactorRange, FixedTicker, LogScale
from bokeh.models.annotations.legends import ColorBar
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator
from PIL import Image

from rcwidgets.widgets import theme
from rcwidgets.widgets.controls import format_number
from rcwidgets.widgets.definition import Definition, Settings
from rcwidgets.widgets.frames import Frame
from rcwidgets.widgets.scene import colour_key, legend_keys, title_of
from rcwidgets.widgets.still_glyphs import DRAW, Glyph, colour_scale

# In pixels. The margins are fixed, since a layout engine would draw everything twice.
WIDTH, LINE, LEFT, RIGHT, BELOW = 720, 18, 84, 20, 50
_STYLE = {"font.size": 9, "text.parse_math": False, "figure.dpi": 96}
_KEYS: dict[str, dict[str, Any]] = {
    "solid": {},
    "dashed": {"linestyle": "--"},
    "dot": {"linestyle": "", "marker": "o"},
    "area": {"linewidth": 7, "alpha": 0.45},
}


def still_png(definition: Definition, settings: Settings, frame: Frame) -> bytes:
    with matplotlib.style.context(["default", theme.AXES_STYLE, _STYLE]):
        canvas = FigureCanvasAgg(still_figure(definition, settings, frame))
        canvas.draw()
    file = io.BytesIO()
    # A palette makes the file much smaller, and notebooks keep it.
    Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB").quantize(
        method=Image.Quantize.FASTOCTREE
    ).save(file, "png")
    return file.getvalue()


def still_figure(definition: Definition, settings: Settings, frame: Frame) -> Figure:
    """The title and settings, the rows of panels, and the summary, from the top down."""
    values = (f"{c.label}: {c.text(settings[name])}" for name, c in definition.controls.items())
    rows, figure = definition.rows, Figure()
    kinds = {type(each.glyph).__name__ for row in rows for p in row for each in p.renderers}
    lacking = f" without its {', '.join(sorted(kinds - set(DRAW)))}" * (not kinds <= set(DRAW))
    placed: list[tuple[Any, float, float, float, float]] = []
    texts, depth = [], 6.0

    def write(text: str, **style: Any) -> None:
        nonlocal depth
        texts.append((depth, fill(text, 105), style))
        depth += LINE * len(texts[-1][1].splitlines())

    write(definition.title, weight="bold", size=11)
    write(";  ".join(values))
    for row in rows:
        share, depth = WIDTH / len(row), depth + 2.6 * LINE
        pictures = all(map(colour_key, row))
        height = min(share - 2 * RIGHT, 300) if pictures else max(p.height or 230 for p in row) - 40
        for position, panel in enumerate(row):
            right = RIGHT + 40 * any(panel.select(ColorBar))  # for its labels
            inset, span = (RIGHT, height) if pictures else (LEFT, share - LEFT - right)
            placed.append((panel, position * share + inset, depth, span, height))
        depth += height + (4 if pictures else BELOW)
    write(frame.summary)
    write(f"This is a still{lacking}. Run the cell to move the sliders.", style="italic")

    figure.set_size_inches(WIDTH / 96, depth / 96)
    for top, text, style in texts:
        figure.text(RIGHT / WIDTH, 1 - top / depth, text, va="top", **style)
    for panel, left, top, width, height in placed:
        box = left / WIDTH, 1 - (top + height) / depth, width / WIDTH, height / depth
        _draw_panel(figure.add_axes(box), panel, frame)
    return figure


def _draw_panel(axes: Any, panel: Any, frame: Frame) -> None:
    scales = [
        "log" if isinstance(s, LogScale) else "linear" for s in (panel.x_scale, panel.y_scale)
    ]
    axes.set(xscale=scales[0], yscale=scales[1])
    for axis, span in (axes.xaxis, panel.x_range), (axes.yaxis, panel.y_range):
        if isinstance(span, FactorRange):
            axis.update_units(list(span.factors))
    for renderer in panel.renderers:
        source = renderer.data_source
        table = frame.tables.get((source.name or "").removeprefix("table:"), source.data)
        draw = DRAW.get(type(renderer.glyph).__name__)
        if draw and all(map(len, table.values())):
            earlier = set(axes.get_children())
            draw(axes, Glyph(renderer.glyph, table))
            for artist in set(axes.get_children()) - earlier:  # Bokeh paints in the order given
                artist.set_zorder(1 if renderer.level == "underlay" else 2)
    for axis, models, span in [
        (axes.xaxis, panel.xaxis, panel.x_range),
        (axes.yaxis, panel.yaxis, panel.y_range),
    ]:
        for model in models[:1]:
            _copy_axis(axis, model)
        if not isinstance(span, FactorRange):
            ends = [None if np.isnan(end) else end for end in (span.start, span.end)]
            axes.set(**{f"{axis.axis_name}lim": ends})
    axes.set_axisbelow(True)
    if colour_key(panel):
        axes.set_axis_off()
    for bar in panel.select(ColorBar):
        scale = ScalarMappable(*colour_scale(bar.color_mapper))
        axes.figure.colorbar(scale, ax=axes, label=bar.title or "", fraction=0.1)
    keys = legend_keys(panel)
    handles = [Line2D([], [], color=colour, **_KEYS[kind]) for _, kind, colour in keys]
    axes.set_title(title_of(panel), loc="left", size=9, weight="bold", pad=20 if keys else 6)
    if keys:
        place = {
            "loc": "lower left",
            "bbox_to_anchor": (0, 1),
            "borderaxespad": 0,
            "borderpad": 0.2,
        }
        labels = [label for label, *_ in keys]
        axes.legend(handles, labels, ncols=len(keys), columnspacing=1, handlelength=1.5, **place)


def _copy_axis(axis: Any, model: Any) -> None:
    axis.set_label_text(model.axis_label or "")
    axis.set_minor_locator(NullLocator())
    if isinstance(model.ticker, FixedTicker):
        ticks, names = list(model.ticker.ticks), model.major_label_overrides
        axis.set_ticks(ticks, [names.get(tick, f"{tick:g}") for tick in ticks])
    elif isinstance(model, DatetimeAxis):
        axis.set_major_formatter(lambda ms, _: str(np.datetime64(int(ms), "ms"))[:10])
    elif axis.get_scale() == "log":
        axis.set_major_formatter(lambda value, _: format_number(value))
