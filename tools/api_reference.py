"""A Sphinx extension that keeps the API reference in step with each package's ``__all__``."""

import inspect
import re
from importlib import import_module

from docutils.statemachine import StringList
from sphinx.ext.autosummary import Autosummary
from sphinx.util.nodes import make_refnode

import rcwidgets


class PackageSummary(Autosummary):
    """A table of a package's classes and functions, without those that have a shorter path."""

    required_arguments = 1

    def run(self):
        package = import_module(self.arguments[0])
        members = {name: getattr(package, name) for name in package.__all__}
        self.content = StringList(
            [
                f"~{package.__name__}.{name}"
                for name, member in members.items()
                if callable(member) and (package is rcwidgets or not _is_at_top(name, member))
            ]
        )
        self.options["nosignatures"] = None
        return super().run()


def _is_at_top(name, member):
    return name in rcwidgets.__all__ and getattr(rcwidgets, name) is member


def _skip(app, parent, name, member, skipped, options):
    """Leave out submodules, names that have a shorter path, and what other libraries bequeath."""
    if parent == "module":
        return True if inspect.ismodule(member) or _is_at_top(name, member) else None
    if inspect.isclass(member) or re.fullmatch(r"set_\w+_request", name):
        return True
    if isinstance(member, property):
        member = member.fget
    if callable(member) or inspect.isdatadescriptor(member):
        return None if (getattr(member, "__module__", "") or "").startswith("rcwidgets") else True
    return None


def _link_across_packages(app, env, node, text):
    """Link a name in single backticks to the one class or function whose path ends with it."""
    if node["refdomain"] != "py":
        return None
    target = node["reftarget"]
    found = [
        entry
        for path, entry in env.get_domain("py").objects.items()
        if path.endswith(f".{target}")
        and not entry.aliased
        and ("." in target or entry.objtype in ("class", "exception", "function"))
    ]
    if len(found) != 1:
        return None
    return make_refnode(app.builder, node["refdoc"], found[0].docname, found[0].node_id, text)


def setup(app):
    app.setup_extension("sphinx.ext.autosummary")
    app.add_directive("package-summary", PackageSummary)
    app.connect("autodoc-skip-member", _skip)
    app.connect("missing-reference", _link_across_packages)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
