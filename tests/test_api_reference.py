"""Every public name is documented, and has its place in the API reference."""

import inspect
import re
from functools import cached_property
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import pytest

import rcwidgets

ROOT = Path(__file__).parents[1]
PAGES = sorted(ROOT.glob("docs/api/*.md"))
METHODS = (classmethod, staticmethod, property, cached_property)


def public_names():
    """Each public object, under the shortest path that imports it."""
    packages = [found.name for found in iter_modules(rcwidgets.__path__) if found.ispkg]
    modules = {"rcwidgets": rcwidgets}
    modules |= {f"rcwidgets.{name}": import_module(f"rcwidgets.{name}") for name in packages}
    modules["rcwidgets.datasets"] = rcwidgets.datasets
    modules["rcwidgets.widgets.theme"] = rcwidgets.widgets.theme
    found = {}
    for path, module in modules.items():
        own = [
            name
            for name, member in inspect.getmembers(module, inspect.isfunction)
            if member.__module__ == module.__name__ and not name.startswith("_")
        ]
        for name in getattr(module, "__all__", own):
            member = getattr(module, name)
            if not inspect.ismodule(member):
                found.setdefault((name, id(member)), (f"{path}.{name}", member))
    return dict(found.values())


def public_methods(kind):
    """The methods and properties that our own classes give to ``kind``."""
    return {
        name
        for base in kind.__mro__
        if base.__module__.startswith("rcwidgets.")
        for name, member in vars(base).items()
        if not name.startswith("_") and (inspect.isfunction(member) or isinstance(member, METHODS))
    }


def arguments_of(directive, pages):
    text = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    return {
        name.replace("::", ".") for name in re.findall(rf"^\.\. {directive}:: (\S+)", text, re.M)
    }


NAMES = public_names()
CALLABLES = [path for path, member in NAMES.items() if callable(member)]


@pytest.mark.parametrize("path", CALLABLES)
def test_every_public_name_has_an_example(path):
    assert ">>>" in (NAMES[path].__doc__ or "")


@pytest.mark.parametrize("path", [path for path in NAMES if inspect.isclass(NAMES[path])])
def test_every_public_method_has_a_docstring(path):
    kind = NAMES[path]

    def is_documented(name):  # an override may rely on the docstring of what it overrides
        return any(vars(base)[name].__doc__ for base in kind.__mro__ if name in vars(base))

    assert [name for name in public_methods(kind) if not is_documented(name)] == []


def test_every_public_name_is_on_a_reference_page():
    named = arguments_of("auto(?:class|exception|function)", PAGES)
    modules = arguments_of("automodule", PAGES)
    assert [p for p in CALLABLES if p not in named and p.rpartition(".")[0] not in modules] == []


def test_every_public_constant_is_on_a_reference_page():
    constants = {path.rpartition(".")[2] for path in NAMES if path not in CALLABLES}
    assert constants <= arguments_of("py:data", PAGES)


def test_the_summary_lists_every_public_name():
    summary = ROOT / "docs/api.md"
    packages = arguments_of("package-summary", [summary])
    named = re.findall(r"^ +~(\S+)$", summary.read_text(encoding="utf-8"), re.M)
    assert [p for p in CALLABLES if p not in named and p.rpartition(".")[0] not in packages] == []


def test_every_reference_page_is_in_the_book():
    listed = re.findall(r"file: docs/api/(\S+)", (ROOT / "_toc.yml").read_text(encoding="utf-8"))
    assert sorted(listed) == sorted(page.stem for page in PAGES)
