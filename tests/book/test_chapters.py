import ast
from itertools import pairwise
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import papermill
import pytest

NOTEBOOKS = sorted(Path(__file__).parents[2].glob("book/*.ipynb"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def code_cells(notebook, tag=None):
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    return [cell for cell in cells if tag is None or tag in cell.metadata.get("tags", [])]


def printed(notebook):
    return "".join(out.get("text", "") for cell in code_cells(notebook) for out in cell.outputs)


def names(cells, context):
    nodes = ast.walk(ast.parse("\n".join(cell.source for cell in cells)))
    return {node.id for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is context}


@each_notebook
def test_is_saved_executed_and_clean(path):
    notebook = nbformat.read(path, 4)
    # nbval passes a cell that was never executed, whatever it prints.
    assert all(cell.execution_count for cell in code_cells(notebook))
    assert set(notebook.metadata) == {"kernelspec", "language_info"}
    assert "widget-view" not in path.read_text(encoding="utf-8")


@each_notebook
def test_each_figure_is_saved_with_a_still(path):
    shown = [o.get("data", {}) for cell in code_cells(nbformat.read(path, 4)) for o in cell.outputs]
    stills = [b for a, b in pairwise(shown) if a.get("text/plain", "").startswith("<Explorer")]
    assert stills
    assert all("image/png" in still for still in stills)


@each_notebook
def test_every_parameter_is_used_and_never_overwritten(path):
    notebook = nbformat.read(path, 4)
    parameters = names(code_cells(notebook, "parameters"), ast.Store)
    assert "seed" in parameters
    assert parameters <= names(code_cells(notebook)[1:], ast.Load)
    assert not parameters & names(code_cells(notebook)[1:], ast.Store)


@pytest.mark.parametrize(
    "path",
    [NOTEBOOKS[0], *(pytest.param(path, marks=pytest.mark.slow) for path in NOTEBOOKS[1:])],
    ids=lambda path: path.stem,
)
def test_papermill_with_another_seed_gives_other_results(path, tmp_path):
    result = papermill.execute_notebook(path, None, {"seed": 7}, progress_bar=False, cwd=tmp_path)
    assert printed(result)
    # The landing page's seed reaches only its figure.
    assert path.stem == "index" or printed(result) != printed(nbformat.read(path, 4))


@pytest.mark.parametrize("path", [p for p in NOTEBOOKS if p.stem != "index"], ids=lambda p: p.stem)
def test_a_chapter_has_folded_solutions(path):
    solutions = code_cells(nbformat.read(path, 4), "solution")
    assert len(solutions) >= 3
    assert all("hide-cell" in cell.metadata.tags and cell.outputs for cell in solutions)


def test_a_reader_s_file_becomes_a_dated_forecast(tmp_path):
    days = pd.date_range("2024-01-01", periods=120)
    level = np.arange(120) / 10 + np.sin(2 * np.pi * np.arange(120) / 7)
    table = pd.DataFrame({"=level": level}, days)
    table.iloc[50] = np.nan
    table[::-1].to_csv(tmp_path / "my.csv", sep=";", decimal=",", date_format="%d.%m.%Y")
    (chapter,) = (path for path in NOTEBOOKS if path.stem.startswith("13"))
    papermill.execute_notebook(chapter, None, {"path": "my.csv"}, progress_bar=False, cwd=tmp_path)
    forecast = pd.read_csv(tmp_path / "my-forecast.csv", index_col=0)
    assert list(forecast) == ["'=level", "'=level lower", "'=level upper"]
    assert forecast.index[0] == "2024-04-30"
    np.testing.assert_allclose(forecast.iloc[:7, 0], level[-7:] + 0.7, atol=0.01)
