"""Models as files of arrays and JSON. docs/saving.md describes the format."""

from rcwidgets.saving.archive import FORMAT_VERSION, Saveable, load

__all__ = ["FORMAT_VERSION", "Saveable", "load"]
