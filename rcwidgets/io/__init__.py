"""Files in, as series."""

from rcwidgets.io.reading import read_series

__all__ = ["read_series"]
