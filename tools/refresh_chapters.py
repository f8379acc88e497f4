"""Execute chapters in place, keeping only the outputs that belong under version control.

Run it after a change that is meant to alter what a chapter prints. With no arguments it
refreshes every chapter.
"""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook, record_timing=False, store_widget_state=False, coalesce_streams=True
    ).execute()
    notebook.metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
    }
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            # Both name a widget of this one run. The still stays, as a plain picture.
            data.pop(WIDGET_VIEW, None)
            if "rcw-stand-in" in data.get("text/html", ""):
                del data["text/html"]
    nbformat.write(notebook, path)


if __name__ == "__main__":
    book = Path(__file__).parents[1] / "book"
    for chapter in map(Path, sys.argv[1:]) if sys.argv[1:] else sorted(book.glob("*.ipynb")):
        print(chapter.name)
        refresh(chapter)
