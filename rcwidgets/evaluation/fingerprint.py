"""A digest of a run's ingredients, so that a saved result is reused only for the same run."""

import sys
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import joblib


def fingerprint(value: Any) -> str:
    return joblib.hash(_described(value, ()), coerce_mmap=True)


def _described(value: Any, within: tuple[int, ...]) -> Any:
    """``value`` with functions replaced by their code and by what that code refers to.

    Pickle refuses a lambda, and knows other functions only by name, which survives an edit.
    """
    if id(value) in within:
        return "itself"
    describe = partial(_described, within=(*within, id(value)))
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, type):
        if _is_installed(value.__module__):
            return value.__module__, value.__qualname__
        own = {k: v for k, v in vars(value).items() if isinstance(v, FunctionType) or k[0] != "_"}
        return describe([value.__qualname__, value.__bases__, own])
    if isinstance(value, (staticmethod, classmethod, property)):
        return describe(value.fget if isinstance(value, property) else value.__func__)
    if isinstance(value, (list, tuple)):
        return list(map(describe, value))
    if isinstance(value, (set, frozenset)):  # their order differs between processes
        return sorted(map(fingerprint, value))
    if isinstance(value, dict):
        return {key: describe(item) for key, item in value.items()}
    if isinstance(value, partial):
        return describe([value.func, value.args, value.keywords])
    if isinstance(value, MethodType):
        return describe([value.__self__, value.__func__])
    if isinstance(value, CodeType):
        return describe([value.co_code, value.co_names, value.co_consts])
    if isinstance(value, FunctionType):
        return describe(_function_parts(value))
    if hasattr(value, "get_params"):
        return describe([type(value), value.get_params(deep=False)])
    if hasattr(value, "__wrapped__"):
        return describe(value.__wrapped__)
    if hasattr(value, "__dict__") and not _is_installed(type(value).__module__):
        return describe([type(value), vars(value)])
    return value


def _is_installed(module_name: str | None) -> bool:
    """Whether this is a library's code, as opposed to what the user may be editing."""
    package = (module_name or "").partition(".")[0]
    path = getattr(sys.modules.get(package), "__file__", None) or ""
    is_library = package in sys.stdlib_module_names or package == "rcwidgets"
    return is_library or (package != "__main__" and "-packages" in path)


def _function_parts(function: FunctionType) -> list[Any]:
    code = function.__code__
    if _is_installed(function.__module__):
        return [function.__module__, function.__qualname__]
    used = {
        name: function.__globals__[name] for name in _names(code) if name in function.__globals__
    }
    for name, module in used.items():
        if isinstance(module, ModuleType) and not _is_installed(module.__name__):
            used[name] = {key: item for key, item in vars(module).items() if key in _names(code)}
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    return [code, function.__defaults__, function.__kwdefaults__, enclosed, used]


def _names(code: CodeType) -> list[str]:
    inner = (_names(part) for part in code.co_consts if isinstance(part, CodeType))
    return [*code.co_names, *(name for names in inner for name in names)]
