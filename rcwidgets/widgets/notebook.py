"""Showing a widget in a notebook, with a stand-in for when its kernel is gone."""

import base64
from html import escape
from typing import Any

import ipywidgets
from IPython.display import display

# JupyterLab draws a saved widget as an error message, whatever else its output offers. So the
# stand-in is a second output, and a style hides whichever of the two is of no use.
_HIDE_DEAD_WIDGET = (
    "<style>.jp-OutputArea-child:not(:has(.rcw-live))"
    ":has(+ .jp-OutputArea-child .rcw-stand-in) { display: none }</style>"
)


def show_widget(widget: Any, text: str) -> str:
    """Display ``widget``. Returns the name of a stand-in that is hidden for as long as it lives."""
    name = f"rcw-for-{widget.model_id}"
    style = f"<style>.{name}, .jp-OutputArea-child:has(.{name}) {{ display: none }}</style>"
    hider = ipywidgets.HTML(style, layout={"display": "none"})
    box = ipywidgets.VBox([hider, widget]).add_class("rcw-live")
    display(box._repr_mimebundle_() | {"text/plain": text}, raw=True)
    return name


def show_stand_in(name: str, text: str, png: bytes | None = None) -> None:
    """Display a picture that ``text`` describes, or else the text itself."""
    bundle, content = {"text/plain": text}, f"<em>{escape(text)}</em>"
    if png:
        bundle["image/png"] = data = base64.b64encode(png).decode()
        content = f'<img alt="{escape(text)}" src="data:image/png;base64,{data}">'
    html = f'<div class="rcw-stand-in {name}">{_HIDE_DEAD_WIDGET}{content}</div>'
    display(bundle | {"text/html": html}, raw=True)
