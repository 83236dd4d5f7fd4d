# Written by tools/python_functions.py.
from os import PathLike
from typing import Any, Unpack

from nonstat._model import Model
from nonstat._options import Columns, Numbers, Options
from nonstat._run import run


def update(
    data: Any,
    *,
    from_: Model | str | PathLike[str] | None = None,
    save: str | PathLike[str] | None = None,
    time: Columns | None = None,
    value: Columns | None = None,
    id: Columns | None = None,
    regressors: Columns | None = None,
    period: Numbers | None = None,
    **options: Unpack[Options],
) -> Model:
    """Advance a saved model by new rows, without fitting it again.

    Args:
        data: A frame, an array, or the path of a file.
        from_: The model that fit `save` or forecast `save` wrote.
        save: Where the advanced model goes; it may be the same file.
        time (COLUMN[,COLUMN]): The times, by name or number from 1; year,month joins columns; none counts rows.
        value (COLUMN[,COLUMN]): The values; a list gives a series for each.
        id (COLUMN[,COLUMN]): What tells the series of a long table apart; a list is joined.
        regressors (COLUMN[,COLUMN]): Columns that explain the values; their future rows have an empty value.
        period (N[,N]): Seasonal periods in steps; 1 means none. Default: from the dates and the data.
        options: Those that the commands share; see `nonstat.Options`.

    Example:
        >>> model = nonstat.update([740.0, 810.0], from_=nonstat.fit(nonstat.simulate(length=50, mean=800).y))
    """
    return run("update", locals(), Model)
