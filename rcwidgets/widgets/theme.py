"""One look for Bokeh and matplotlib.

The colours follow Okabe and Ito's colour-blind-safe hues, shifted in lightness until each has a
contrast of 3:1 on both the light and the dark page.
"""

from collections.abc import Sequence
from typing import Any

from bokeh.models import LinearColorMapper
from bokeh.plotting import figure

TRUTH = "#1a80c4"
FORECAST = "#d55e00"
RESERVOIR = "#009e73"
ALTERNATIVE = "#c86aa0"
MUTED = "#7d848c"
PALETTE = (TRUTH, FORECAST, RESERVOIR, ALTERNATIVE, MUTED)

LINE_WIDTH = 2.0
_GRID_ALPHA = 0.18
AXES_STYLE: dict[Any, Any] = {
    "axes.edgecolor": MUTED,
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "grid.alpha": _GRID_ALPHA,
    "grid.color": MUTED,
    "legend.frameon": False,
}


def panel(title: str, x_label: str, y_label: str, **options: Any) -> Any:
    """A themed Bokeh figure that fills its share of an explorer's width.

    ``options`` go to ``bokeh.plotting.figure``. Fix ``x_range`` and ``y_range`` where you can:
    axes that hold still show change best, and no runaway value can stretch them.

    Examples
    --------
    >>> panel("A wave", "time", "height", y_range=(-1, 1)).y_range.end
    1
    """
    defaults: dict[str, Any] = {
        "height": 230,
        "tools": "",
        "toolbar_location": None,
        "background_fill_color": None,
        "border_fill_color": None,
        "outline_line_color": None,
        "min_border_left": 62,  # room for any tick label, so that stacked panels line up
        "min_border_right": 14,
        "min_border_top": 8,
    }
    plot: Any = figure(
        title=title, x_axis_label=x_label, y_axis_label=y_label, **defaults | options
    )
    for axis in plot.axis:
        axis.update(
            axis_label_text_font_style="normal",
            axis_label_text_font_size="13px",
            major_label_text_font_size="12px",
            axis_line_color=MUTED,
            major_tick_line_color=MUTED,
            major_tick_in=0,
            minor_tick_line_color=None,
        )
    for grid in plot.grid:
        grid.update(grid_line_color=MUTED, grid_line_alpha=_GRID_ALPHA)
    return plot


def line(colour: str, dashes: str = "solid") -> dict[str, Any]:
    """The options of a line in the book's style, as in ``figure.line(x, y, **line(TRUTH))``.

    Examples
    --------
    >>> line(TRUTH, "dashed")
    {'color': '#1a80c4', 'line_width': 2.0, 'line_dash': 'dashed'}
    """
    return {"color": colour, "line_width": LINE_WIDTH, "line_dash": dashes}


def picture(title: str, source: Any, column: str, size: int, palette: Sequence[str]) -> Any:
    """A square image with no axes, under a colour key from 0 to 1. Three fit across a phone.

    ``column`` holds one image of bytes, in which 255 stands for 1. Whatever is drawn over it is
    placed from 0 to ``size``.

    Examples
    --------
    >>> from bokeh.models import ColumnDataSource
    >>> from bokeh.palettes import Viridis256
    >>> picture("U", ColumnDataSource({"u": []}), "u", 80, Viridis256).x_range.end
    80
    """
    borders: dict[str, Any] = {
        f"min_border_{side}": 0 for side in ("left", "right", "top", "bottom")
    }
    plot = panel(title, "", "", x_range=(0, size), y_range=(0, size), **borders)
    plot.axis.visible = plot.grid.visible = False
    plot.tags = [{"colour key": list(palette[:: max(len(palette) // 16, 1)])}]
    colours = LinearColorMapper(palette=palette, low=0, high=255)
    plot.image(column, 0, 0, size, size, source=source, color_mapper=colours)
    return plot


def use_in_matplotlib() -> None:
    """Give later matplotlib figures the same look. They keep a white ground on a dark page.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> with plt.rc_context():
    ...     use_in_matplotlib()
    ...     plt.rcParams["axes.prop_cycle"].by_key()["color"][0] == TRUTH
    True
    """
    import matplotlib
    import matplotlib.pyplot

    # The inline backend applies its own settings when it starts, so it must start first.
    matplotlib.pyplot.get_backend()
    matplotlib.rcParams.update(
        {
            "axes.prop_cycle": f"cycler(color={list(PALETTE)})",
            **AXES_STYLE,
            "figure.constrained_layout.use": True,
            "figure.dpi": 130,
            "figure.facecolor": "white",
            "figure.figsize": (5.6, 2.8),
            "font.size": 10.5,
            "lines.linewidth": 0.75 * LINE_WIDTH,  # points, where Bokeh counts pixels
        }
    )
