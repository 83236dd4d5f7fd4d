# Written by tools/python_functions.py.
from typing import Any, Unpack

from nonstat._options import Columns, Numbers, Options
from nonstat._result import Result
from nonstat._run import run


def inspect(
    data: Any,
    *,
    time: Columns | None = None,
    value: Columns | None = None,
    id: Columns | None = None,
    regressors: Columns | None = None,
    period: Numbers | None = None,
    **options: Unpack[Options],
) -> Result:
    """Show how a file is read: its series, dates, gaps and periods, and all that was skipped.

    Args:
        data: A frame, an array, or the path of a file.
        time (COLUMN[,COLUMN]): The times, by name or number from 1; year,month joins columns; none counts rows.
        value (COLUMN[,COLUMN]): The values; a list gives a series for each.
        id (COLUMN[,COLUMN]): What tells the series of a long table apart; a list is joined.
        regressors (COLUMN[,COLUMN]): Columns that explain the values; their future rows have an empty value.
        period (N[,N]): Seasonal periods in steps; 1 means none. Default: from the dates and the data.
        options: Those that the commands share; see `nonstat.Options`.

    Example:
        >>> frequency = nonstat.inspect("examples/co2.csv").frequency
    """
    return run("inspect", locals())
