"""The part of a figure that no control changes: Bokeh's panels, and the HTML around them."""

from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

import bokeh.settings
from bokeh.core.validation import check_integrity
from bokeh.document import Document
from bokeh.embed.util import standalone_docs_json_and_render_items
from bokeh.models import Circle, ColumnDataSource, Plot, Scatter
from bokeh.models.annotations.legends import Legend

from rcwidgets.widgets.frames import Frame

BOKEH_JS = Path(bokeh.settings.settings.bokehjs_path()) / "js" / "bokeh.min.js"


def asset(*names: str) -> str:
    folder = Path(__file__).parent / "assets"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


def plot_rows(plot: Callable[..., Any], frame: Frame) -> list[list[Any]]:
    """Call ``plot`` with an empty source for each table. The browser fills them from frames."""
    sources = {
        name: ColumnDataSource({key: [] for key in table}, name=f"table:{name}")
        for name, table in frame.tables.items()
    }
    return _rows(plot(sources))


def build_scene(rows: list[list[Any]], description: str) -> dict[str, Any]:
    panels = [panel for row in rows for panel in row]
    markup = "".join(f'<div class="rcw-row">{"".join(map(_panel_html, row))}</div>' for row in rows)
    document = Document()
    for panel in panels:
        # Titles and legends move into the HTML, where they wrap on a phone and cover no data.
        panel.update(sizing_mode="stretch_width", width=None)
        if colour_key(panel):
            panel.update(sizing_mode="stretch_both", height=None)
        for label in [*panel.select(Legend), *filter(None, [panel.title])]:
            label.visible = False
        document.add_root(panel)
    if errors := check_integrity(document.models).error:
        raise ValueError(f"plot is faulty: {errors[0].text} {errors[0].extra}")
    documents, _ = standalone_docs_json_and_render_items([document])
    html = (
        '<div class="rcw-progress" role="progressbar" aria-label="Computing" hidden><i></i></div>'
        '<p class="rcw-error" role="alert" hidden></p>'
        f'<div class="rcw-panels" role="img" aria-label="{escape(description)}">{markup}</div>'
        '<p class="rcw-summary" aria-live="polite"></p>'
        f"<details><summary>Describe this figure</summary><p>{escape(description)}</p></details>"
        '<details class="rcw-python"><summary>Show as Python</summary>'
        '<pre tabindex="0"><code></code></pre></details>'
    )
    return {"html": html, "documents": documents, "panels": [panel.id for panel in panels]}


def _rows(layout: Any) -> list[list[Any]]:
    def as_list(item: Any) -> list[Any]:
        return list(item) if isinstance(item, (list, tuple)) else [item]

    rows = [as_list(row) for row in as_list(layout)]
    if not rows or not all(isinstance(panel, Plot) for row in rows for panel in row):
        raise TypeError(
            "plot must return a Bokeh figure or a list of rows, each a figure or a list of them."
        )
    return rows


def colour_key(panel: Any) -> list[str]:
    keys = (tag.get("colour key") for tag in panel.tags if isinstance(tag, dict))
    return next(filter(None, keys), [])


def title_of(panel: Any) -> str:
    return panel.title.text if panel.title else ""


def legend_keys(panel: Any) -> list[tuple[str, str, Any]]:
    """The label, the kind of mark and the colour of each entry."""
    return [_key(item) for legend in panel.select(Legend) for item in legend.items]


def _panel_html(panel: Any) -> str:
    title = escape(title_of(panel))
    if colours := escape(", ".join(colour_key(panel))):
        return (
            f'<div class="rcw-panel rcw-picture"><div class="rcw-heading"><b>{title}</b></div>'
            '<div class="rcw-plot"></div><div class="rcw-scale">0'
            f'<i style="background: linear-gradient(to right, {colours})"></i>1</div></div>'
        )
    keys = "".join(
        f'<span><i class="rcw-key-{kind}" style="color: {escape(str(colour))}"></i>'
        f"{escape(label)}</span>"
        for label, kind, colour in legend_keys(panel)
    )
    return (
        f'<div class="rcw-panel"><div class="rcw-heading"><b>{title}</b>{keys}</div>'
        f'<div class="rcw-plot" style="height: {panel.height}px"></div></div>'
    )


def _key(item: Any) -> tuple[str, str, Any]:
    if not hasattr(item.label, "value"):
        raise ValueError("Use legend_label: a legend that is read from the data is not supported.")
    glyph = item.renderers[0].glyph
    if hasattr(glyph, "fill_color"):
        kind = "dot" if isinstance(glyph, (Circle, Scatter)) else "area"
        colour = glyph.fill_color or glyph.line_color
    else:
        kind, colour = "dashed" if glyph.line_dash else "solid", glyph.line_color
    return item.label.value, kind, colour
