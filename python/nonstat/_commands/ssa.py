# Written by tools/python_functions.py.
from os import PathLike
from typing import Any, Literal, Unpack

from nonstat._options import Columns, Numbers, Options
from nonstat._result import Result
from nonstat._run import run


def ssa(
    data: Any,
    *,
    window: int | None = None,
    modes: int | None = None,
    centre: bool | None = None,
    table: Literal["components", "variance"] | None = None,
    time: Columns | None = None,
    value: Columns | None = None,
    id: Columns | None = None,
    regressors: Columns | None = None,
    period: Numbers | None = None,
    plot: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Result:
    """Split a series into trend, cycles and noise by singular spectrum analysis.

    Args:
        data: A frame, an array, or the path of a file.
        window: The number of lagged copies. Default: half the length.
        modes: The number of components. Default: 10, or the rank if that is less.
        centre: Subtract the mean first.
        table (components|variance): What a terminal or CSV shows. Default: components.
        time (COLUMN[,COLUMN]): The times, by name or number from 1; year,month joins columns; none counts rows.
        value (COLUMN[,COLUMN]): The values; a list gives a series for each.
        id (COLUMN[,COLUMN]): What tells the series of a long table apart; a list is joined.
        regressors (COLUMN[,COLUMN]): Columns that explain the values; their future rows have an empty value.
        period (N[,N]): Seasonal periods in steps; 1 means none. Default: from the dates and the data.
        plot: Also draw the result.
        options: Those that the commands share; see `nonstat.Options`.

    Example:
        >>> print(nonstat.ssa("examples/co2.csv", window=120, modes=6))
    """
    return run("ssa", locals())
