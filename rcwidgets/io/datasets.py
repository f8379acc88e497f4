"""Two real series that come with the library. Both are in the public domain."""

from pathlib import Path

import pandas as pd

from rcwidgets.io.reading import read_series

_FOLDER = Path(__file__).parent / "data"


def el_nino() -> pd.DataFrame:
    """Monthly sea surface temperatures of four Pacific regions, in °C, and their anomalies.

    1950 to 2010, from the NOAA National Weather Service (ERSST.V3B), by way of statsmodels.

    Returns
    -------
    DataFrame
        ``(months, 8)``, indexed by date.

    Examples
    --------
    >>> el_nino().shape
    (732, 8)
    """
    return read_series(_FOLDER / "el_nino.csv")


def sunspots() -> pd.DataFrame:
    """Monthly mean sunspot numbers, January 1749 to June 2009.

    From the NOAA National Geophysical Data Center, by way of statsmodels. The publisher
    interpolated February 1824, and calls the values of 2009 preliminary.

    Returns
    -------
    DataFrame
        ``(months, 1)``, indexed by date.

    Examples
    --------
    >>> sunspots().shape
    (3126, 1)
    """
    return read_series(_FOLDER / "sunspots.csv")
