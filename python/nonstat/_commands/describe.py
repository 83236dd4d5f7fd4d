# Written by tools/python_functions.py.
from os import PathLike
from typing import Any, Literal, Unpack

from nonstat._options import Columns, Numbers, Options
from nonstat._result import Result
from nonstat._run import run


def describe(
    data: Any,
    *,
    lags: int | None = None,
    windows: int | None = None,
    half_width: int | None = None,
    cumulant_lags: int | None = None,
    table: Literal["acf", "local_acf", "ccf", "spectrum", "third_cumulants", "fourth_cumulants"] | None = None,
    time: Columns | None = None,
    value: Columns | None = None,
    id: Columns | None = None,
    regressors: Columns | None = None,
    period: Numbers | None = None,
    plot: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Result:
    """Show the mean, autocorrelations, spectrum and cumulants.

    Args:
        data: A frame, an array, or the path of a file.
        lags: Lags of the correlations. Default: 10 log10(n), or two periods.
        windows: Windows of the local autocorrelations. Default: up to 12.
        half_width: Neighbours on each side in the smoothed spectrum. Default: sqrt(n)/4.
        cumulant_lags: Lags of the cumulant functions. Default: 3.
        table (acf|local_acf|ccf|spectrum|third_cumulants|fourth_cumulants): What a terminal or CSV shows; ccf needs
            `regressors`. JSON has them all. Default: acf.
        time (COLUMN[,COLUMN]): The times, by name or number from 1; year,month joins columns; none counts rows.
        value (COLUMN[,COLUMN]): The values; a list gives a series for each.
        id (COLUMN[,COLUMN]): What tells the series of a long table apart; a list is joined.
        regressors (COLUMN[,COLUMN]): Columns that explain the values; their future rows have an empty value.
        period (N[,N]): Seasonal periods in steps; 1 means none. Default: from the dates and the data.
        plot: Also draw the result.
        options: Those that the commands share; see `nonstat.Options`.

    Example:
        >>> print(nonstat.describe("examples/nile.csv", lags=10).table)
    """
    return run("describe", locals())
