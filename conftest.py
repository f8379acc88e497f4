import pytest


@pytest.fixture(autouse=True)
def _docstring_examples_write_into_a_temporary_folder(request):
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
