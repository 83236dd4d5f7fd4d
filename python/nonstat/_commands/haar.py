# Written by tools/python_functions.py.
from typing import Any, Unpack

from nonstat._options import Columns, Numbers, Options
from nonstat._run import run


def haar(
    data: Any,
    *,
    levels: int | None = None,
    time: Columns | None = None,
    value: Columns | None = None,
    id: Columns | None = None,
    regressors: Columns | None = None,
    period: Numbers | None = None,
    full: bool = False,
    **options: Unpack[Options],
) -> Any:
    """Split a series by scale with Haar wavelets.

    Args:
        data: A frame, an array, or the path of a file.
        levels: The smooth part is the mean of each 2^N values. Default: all levels.
        time (COLUMN[,COLUMN]): The times, by name or number from 1; year,month joins columns; none counts rows.
        value (COLUMN[,COLUMN]): The values; a list gives a series for each.
        id (COLUMN[,COLUMN]): What tells the series of a long table apart; a list is joined.
        regressors (COLUMN[,COLUMN]): Columns that explain the values; their future rows have an empty value.
        period (N[,N]): Seasonal periods in steps; 1 means none. Default: from the dates and the data.
        full: Return a Result, with every field, the notices and a plot, not a frame.
        options: Those that the commands share; see `nonstat.Options`.

    Example:
        >>> components = nonstat.haar("examples/nile.csv", levels=4)
    """
    return run("haar", locals())
