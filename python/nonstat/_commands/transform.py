# Written by tools/python_functions.py.
from typing import Any, Literal, Unpack

from nonstat._options import Columns, Numbers, Options
from nonstat._run import run


def transform(
    data: Any,
    *,
    lambda_: float | Literal["auto", "likelihood", "guerrero", "none"] | None = None,
    difference: float | None = None,
    seasonal_difference: int | None = None,
    detrend: int | None = None,
    inverse: bool | None = None,
    first: Numbers | None = None,
    time: Columns | None = None,
    value: Columns | None = None,
    id: Columns | None = None,
    regressors: Columns | None = None,
    period: Numbers | None = None,
    full: bool = False,
    **options: Unpack[Options],
) -> Any:
    """Take a Box-Cox transform, differences or a trend away, or undo them.

    Args:
        data: A frame, an array, or the path of a file.
        lambda_ (auto|guerrero|none|X): The Box-Cox power; auto is by likelihood. Default: auto if no other step is
            asked for.
        difference: How many differences to take. It may be fractional.
        seasonal_difference: How many differences to take at the period.
        detrend: Remove a polynomial in time; 0 removes the mean.
        inverse: Undo these steps.
        first (X[,X]): For `inverse`: the original series' first values. Default: the column start.
        time (COLUMN[,COLUMN]): The times, by name or number from 1; year,month joins columns; none counts rows.
        value (COLUMN[,COLUMN]): The values; a list gives a series for each.
        id (COLUMN[,COLUMN]): What tells the series of a long table apart; a list is joined.
        regressors (COLUMN[,COLUMN]): Columns that explain the values; their future rows have an empty value.
        period (N[,N]): Seasonal periods in steps; 1 means none. Default: from the dates and the data.
        full: Return a Result, with every field, the notices and a plot, not a frame.
        options: Those that the commands share; see `nonstat.Options`.

    Example:
        >>> frame = nonstat.transform("examples/air_passengers.csv", lambda_=0, difference=1)
    """
    return run("transform", locals())
