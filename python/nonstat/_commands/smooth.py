# Written by tools/python_functions.py.
from os import PathLike
from typing import Any, Literal, Unpack

from nonstat._options import Columns, Numbers, Options
from nonstat._run import run


def smooth(
    data: Any,
    *,
    covariance: str | None = None,
    at: Any = None,
    causal: bool | None = None,
    log: bool | Literal["yes", "no"] | None = None,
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
    full: bool = False,
    **options: Unpack[Options],
) -> Any:
    """Remove noise and fill gaps, with standard errors.

    Args:
        data: A frame, an array, or the path of a file.
        covariance: Such as 'matern(sill=2, range=10) + white'. What is left out is estimated. Default: chosen.
        at: Estimate at the times in this table, in place of the data's.
        causal: Use no later values.
        log (yes|no): Model the logarithms. Default: if they fit clearly better.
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
        full: Return a Result, with every field, the notices and a plot, not a frame.
        options: Those that the commands share; see `nonstat.Options`.

    Example:
        >>> frame = nonstat.smooth("examples/nile.csv", covariance="linear", drift=0)
    """
    return run("smooth", locals())
