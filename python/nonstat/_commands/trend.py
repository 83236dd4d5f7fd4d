# Written by tools/python_functions.py.
from os import PathLike
from typing import Any, Literal, Unpack

from nonstat._options import Columns, Numbers, Options
from nonstat._result import Result
from nonstat._run import run


def trend(
    data: Any,
    *,
    noise: str | None = None,
    harmonics: Numbers | None = None,
    steps: Any = None,
    sigma: str | int | None = None,
    epochs: Any = None,
    drift: int | Literal["none"] | None = None,
    time: Columns | None = None,
    value: Columns | None = None,
    id: Columns | None = None,
    regressors: Columns | None = None,
    period: Numbers | None = None,
    plot: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Result:
    """Measure a slope, harmonics and steps, with errors that allow for correlated noise.

    Args:
        data: A frame, an array, or the path of a file.
        noise: auto, white, ar1, power-law, flicker, or any covariance, such as ar1+white. Default: auto.
        harmonics (P[,P]): Periods of sinusoids, in years for dates, else in the unit of the times. Default: the
            season's.
        steps (T[,T]): Times from which the level is offset.
        sigma: The standard deviation of each value's noise.
        epochs (T[,T]|none): Times at which the level of the white noise changes. Default: found, if no model is named.
        drift (none|0|1|2): The degree of the polynomial in time. Default: 1.
        time (COLUMN[,COLUMN]): The times, by name or number from 1; year,month joins columns; none counts rows.
        value (COLUMN[,COLUMN]): The values; a list gives a series for each.
        id (COLUMN[,COLUMN]): What tells the series of a long table apart; a list is joined.
        regressors (COLUMN[,COLUMN]): Columns that explain the values; their future rows have an empty value.
        period (N[,N]): Seasonal periods in steps; 1 means none. Default: from the dates and the data.
        plot: Also draw the result.
        options: Those that the commands share; see `nonstat.Options`.

    Example:
        >>> coefficients = nonstat.trend("examples/nile.csv", steps=1899).coefficients
    """
    return run("trend", locals())
