import pytest


@pytest.fixture(autouse=True)
def _docstring_examples_write_into_a_temporary_folder(request):
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))


def pytest_collectstart(collector):
    if collector.path.suffix == ".ipynb":  # the HTML around a still names a widget of this run
        collector.skip_compare += ("text/html",)
