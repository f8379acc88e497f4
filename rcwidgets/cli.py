"""The ``rcwidgets`` command."""

import argparse
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path


def copy_chapters(folder: Path) -> tuple[int, int]:
    """Copy the chapters and their reference pages. Returns how many were new, and how many kept."""
    parent = Path(__file__).parents[1]
    # A wheel installs them beside the package; in a checkout they are at the top.
    root = next(path for path in (parent / "rcwidgets_book", parent) if (path / "book").is_dir())
    sources = [(path, folder / path.name) for path in sorted(root.glob("book/*.ipynb"))]
    pages = sorted([*root.glob("docs/*.md"), *root.glob("docs/*.png")])
    sources += [(path, folder / "docs" / path.name) for path in pages]
    (folder / "docs").mkdir(parents=True, exist_ok=True)
    n_kept = 0
    for source, target in sources:
        content = source.read_bytes().replace(b"](../docs/", b"](docs/")
        try:
            with target.open("xb") as file:
                file.write(content.replace(b"](../book/", b"](../"))
        except FileExistsError:
            n_kept += 1
    return len(sources) - n_kept, n_kept


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="rcwidgets", description="Reservoir computing, with sliders."
    )
    lab = parser.add_subparsers(dest="command", required=True).add_parser(
        "lab",
        help="copy the book's chapters to a folder, and open them in JupyterLab",
        description="Copy the chapters to DIR and open JupyterLab. No file is ever overwritten.",
    )
    lab.add_argument(
        "folder",
        metavar="DIR",
        nargs="?",
        type=Path,
        default="rcwidgets-book",
        help="where to put them (default: %(default)s)",
    )
    lab.add_argument("--copy-only", action="store_true", help="stop after copying")
    options = parser.parse_args(arguments)
    folder = options.folder.expanduser().resolve()
    try:
        n_new, n_kept = copy_chapters(folder)
    except OSError as error:
        sys.exit(f"Cannot copy the chapters to {folder}: {error.strerror}.")
    print(f"Copied {n_new} file(s) to {folder}, and kept {n_kept} already there.", flush=True)
    if not options.copy_only:
        _open_lab(folder)


def _open_lab(folder: Path) -> None:
    if not find_spec("jupyterlab"):
        sys.exit('JupyterLab is not installed. Install the lab extra: pip install "rcwidgets[lab]"')
    print("Choose Run > Run All Cells in a chapter to start its figures.", flush=True)
    # In a container the only user may be root, and Jupyter then refuses to start.
    command = [sys.executable, "-m", "jupyterlab", "--allow-root", "index.ipynb"]
    os.chdir(folder)
    if os.name == "posix":
        os.execv(sys.executable, command)  # so that Ctrl-C reaches Jupyter alone
    sys.exit(subprocess.call(command))
