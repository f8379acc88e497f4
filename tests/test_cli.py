import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from rcwidgets import cli

ROOT = Path(__file__).parents[1]


def test_copying_never_overwrites_an_edit(tmp_path):
    cli.main(["lab", str(tmp_path), "--copy-only"])
    chapters = sorted(tmp_path.glob("*.ipynb"))
    assert [path.name for path in chapters] == sorted(p.name for p in ROOT.glob("book/*.ipynb"))
    assert not any("../docs/" in path.read_text(encoding="utf-8") for path in chapters)
    chapters[0].write_text("my edit")
    chapters[1].unlink()
    cli.main(["lab", str(tmp_path), "--copy-only"])
    assert chapters[0].read_text() == "my edit"
    assert chapters[1].exists()


def test_a_missing_jupyterlab_names_its_extra(tmp_path, monkeypatch):
    monkeypatch.setattr(cli, "find_spec", lambda name: None)
    with pytest.raises(SystemExit, match=r"rcwidgets\[lab\]"):
        cli.main(["lab", str(tmp_path)])


def test_a_file_in_the_folder_s_place_is_explained(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(SystemExit, match=r"Cannot copy.*taken"):
        cli.main(["lab", str(tmp_path / "taken"), "--copy-only"])


def test_the_wheel_carries_the_chapters_the_data_and_the_figures_assets(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    code = """
from rcwidgets import cli, datasets, widgets
assert "site" in cli.__file__ and len(datasets.sunspots())
cli.main(["lab", "--copy-only"])"""
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=environment, check=True)
    assert len(list(tmp_path.glob("rcwidgets-book/*.ipynb"))) == len(
        list(ROOT.glob("book/*.ipynb"))
    )
