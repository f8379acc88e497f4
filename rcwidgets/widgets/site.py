"""A Sphinx extension that makes the explorers in executed notebooks work on the built site."""

import os
import shutil
from pathlib import Path
from typing import Any

from rcwidgets.widgets.explorer import STATIC_VARIABLE
from rcwidgets.widgets.scene import BOKEH_JS, asset
from rcwidgets.widgets.static import page_script


def setup(app: Any) -> dict[str, bool]:
    os.environ[STATIC_VARIABLE] = "1"
    app.connect("builder-inited", _write_assets)
    app.connect("html-page-context", _link_assets)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _write_assets(app: Any) -> None:
    folder = Path(app.outdir, "_static", "rcwidgets")
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(BOKEH_JS, folder / "bokeh.min.js")
    (folder / "explorer.js").write_text(page_script(), encoding="utf-8")
    (folder / "explorer.css").write_text(asset("explorer.css"), encoding="utf-8")


def _link_assets(app: Any, _page: str, _template: str, context: dict[str, Any], _tree: Any) -> None:
    if '<figure class="rcw ' in context.get("body", ""):
        app.add_css_file("rcwidgets/explorer.css")
        app.add_js_file("rcwidgets/bokeh.min.js", loading_method="defer")
        app.add_js_file("rcwidgets/explorer.js", loading_method="defer")
