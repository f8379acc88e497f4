import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import rcwidgets

ROOT = Path(__file__).parents[1]


def run(code, folder=None):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def test_importing_loads_no_drawing_or_deep_learning_library():
    loaded = run("import sys, rcwidgets; print(*sys.modules)").split()
    assert not {"bokeh", "keras", "jax", "ipywidgets", "matplotlib"} & set(loaded)


def test_every_public_name_resolves():
    assert all(getattr(rcwidgets, name) for name in rcwidgets.__all__)


def test_editing_a_callee_retires_cached_kernels(tmp_path):
    shutil.copytree(ROOT / "rcwidgets", tmp_path / "rcwidgets")
    code = "from rcwidgets import systems; print(systems.Lorenz().step([1, 2, 3]))"
    before = run(code, tmp_path)
    source = tmp_path / "rcwidgets/systems/lorenz.py"
    source.write_bytes(source.read_bytes().replace(b"(y - x)", b"(y + x)"))
    assert run(code, tmp_path) != before


@pytest.mark.parametrize(
    "path", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_examples_in_the_docs_run_without_warnings(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"^```python\n(.*?)^```", path.read_text(encoding="utf-8"), re.S | re.M)
    exec("\n".join(blocks), {"__name__": "__main__"})
