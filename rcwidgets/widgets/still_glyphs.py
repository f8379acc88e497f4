"""Bokeh's glyphs on matplotlib axes. Bokeh itself can draw only in a browser."""

from collections.abc import Callable
from typing import Any

import numpy as np
from bokeh.core.property.vectorization import Field, Value
from matplotlib.colors import ListedColormap, Normalize, to_rgba
from matplotlib.patches import Circle

from rcwidgets.widgets.frames import Table, as_numbers

POINTS_A_PIXEL = 0.75


class Glyph:
    """A glyph's properties as attributes, with each column looked up in its table."""

    def __init__(self, glyph: Any, table: Table):
        self._values, self._table = glyph.properties_with_values(), table

    def __getattr__(self, name: str) -> Any:
        value = self._values[name]
        if isinstance(value, Field):
            column = as_numbers(np.asarray(self._table[value.field]))
            return coloured(column, value.transform) if name.endswith("color") else column
        return value.value if isinstance(value, Value) else value

    def columns(self, *names: str) -> Any:
        return np.broadcast_arrays(*(np.atleast_1d(getattr(self, name)) for name in names))

    def rows(self, *names: str) -> Any:
        return zip(*self.columns(*names), strict=True)

    def colour(self, part: str) -> Any:
        colour, alpha = getattr(self, f"{part}_color"), np.mean(getattr(self, f"{part}_alpha"))
        if colour is None or isinstance(colour, np.ndarray):
            return "none" if colour is None else colour
        return to_rgba(colour, alpha)

    @property
    def stroke(self) -> dict[str, Any]:
        return {
            "color": self.colour("line"),
            "linewidth": POINTS_A_PIXEL * self.line_width,
            "linestyle": "--" if self.line_dash and self.line_dash != "solid" else "-",
        }

    @property
    def area(self) -> dict[str, Any]:
        return {"facecolor": self.colour("fill"), "linewidth": 0}


def colour_scale(mapper: Any) -> tuple[Any, Any]:
    return Normalize(mapper.low, mapper.high), ListedColormap(list(mapper.palette))


def coloured(values: Any, mapper: Any) -> Any:
    if not hasattr(mapper, "palette"):  # the column holds the colours themselves
        return values
    scale, colours = colour_scale(mapper)
    return colours(scale(values))


def _dots(axes: Any, g: Glyph, size: Any) -> None:
    outline = g.colour("line") if g.fill_color is None else "none"
    area = (POINTS_A_PIXEL * size) ** 2
    axes.scatter(*g.columns("x", "y"), area, facecolor=g.colour("fill"), edgecolor=outline)


def _boxes(axes: Any, g: Glyph, left: Any, right: Any, bottom: Any, top: Any) -> None:
    outline = {"edgecolor": g.colour("line"), "linewidth": POINTS_A_PIXEL * g.line_width}
    axes.bar(left, top - bottom, right - left, bottom, align="edge", **g.area | outline)


def _image(axes: Any, g: Glyph) -> None:
    for image in g.image:
        box = g.x, g.x + g.dw, g.y, g.y + g.dh
        axes.imshow(coloured(image, g.color_mapper), extent=box, origin="lower", aspect="auto")


def _segments(axes: Any, g: Glyph) -> None:
    for x0, x1, y0, y1, width in g.rows("x0", "x1", "y0", "y1", "line_width"):
        axes.plot([x0, x1], [y0, y1], **g.stroke | {"linewidth": POINTS_A_PIXEL * width})


def _text(axes: Any, g: Glyph) -> None:
    place = {"ha": g.text_align, "va": {"middle": "center"}.get(g.text_baseline, g.text_baseline)}
    for x, y, text in g.rows("x", "y", "text"):
        axes.text(x, y, text, color=g.colour("text"), clip_on=True, **place)


#: By the name of the glyph's class.
DRAW: dict[str, Callable[[Any, Glyph], Any]] = {
    "Line": lambda axes, g: axes.plot(*g.columns("x", "y"), **g.stroke),
    "Step": lambda axes, g: axes.step(
        g.x, g.y, where={"before": "pre", "after": "post", "center": "mid"}[g.mode], **g.stroke
    ),
    "MultiLine": lambda axes, g: axes.plot(g.xs.T, g.ys.T, **g.stroke),
    "Segment": _segments,
    "Scatter": lambda axes, g: _dots(axes, g, g.size),
    "Circle": lambda axes, g: [
        axes.add_patch(Circle((x, y), radius, facecolor=g.colour("fill"), ec=g.colour("line")))
        for x, y, radius in g.rows("x", "y", "radius")
    ],
    "Patch": lambda axes, g: axes.fill(g.x, g.y, **g.area),
    "VArea": lambda axes, g: axes.fill_between(g.x, g.y1, g.y2, **g.area),
    "HArea": lambda axes, g: axes.fill_betweenx(g.y, g.x1, g.x2, **g.area),
    "Quad": lambda axes, g: _boxes(axes, g, *g.columns("left", "right", "bottom", "top")),
    "VBar": lambda axes, g: _boxes(axes, g, g.x - g.width / 2, g.x + g.width / 2, g.bottom, g.top),
    "HBar": lambda axes, g: _boxes(
        axes, g, g.left, g.right, g.y - g.height / 2, g.y + g.height / 2
    ),
    "VSpan": lambda axes, g: [axes.axvline(x, **g.stroke) for (x,) in g.rows("x")],
    "HSpan": lambda axes, g: [axes.axhline(y, **g.stroke) for (y,) in g.rows("y")],
    "VStrip": lambda axes, g: [axes.axvspan(*span, **g.area) for span in g.rows("x0", "x1")],
    "HStrip": lambda axes, g: [axes.axhspan(*span, **g.area) for span in g.rows("y0", "y1")],
    "Image": _image,
    "Text": _text,
}
