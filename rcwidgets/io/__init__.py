"""Files in, as series."""

from rcwidgets.io.reading import read_series
from rcwidgets.io.writing import write_series

__all__ = ["read_series", "write_series"]
