# Written by tools/python_functions.py.
from os import PathLike
from typing import Any, Literal, Unpack

from nonstat._options import Columns, Options
from nonstat._result import Result
from nonstat._run import run


def eof(
    data: Any,
    *,
    modes: int | Literal["all"] | None = None,
    value: Columns | None = None,
    weights: Any = None,
    latitudes: Any = None,
    standardise: bool | None = None,
    rotate: Literal["varimax", "none"] | None = None,
    project: Any = None,
    fill_rank: int | None = None,
    table: Literal["variance", "modes", "scores", "reconstruction", "filled"] | None = None,
    time: Columns | None = None,
    plot: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Result:
    """Find the main patterns of a field: a row for each time, a column for each place.

    Args:
        data: A frame, an array, or the path of a file.
        modes (N|all): How many modes, at most the rank. Default: 10.
        value (COLUMN[,COLUMN]): The columns of the field. Default: all that hold numbers and are not times.
        weights: One for each column, such as its area. The data are scaled by their roots.
        latitudes: One for each column, in degrees: the weights are their cosines.
        standardise: Divide each column by its standard deviation, as mixed units need.
        rotate (varimax|none): Rotate the modes so that each has few large entries.
        project: Give the scores of these new rows.
        fill_rank: The rank of the fit that fills gaps. Default: by cross-validation.
        table (variance|modes|scores|reconstruction|filled): What a terminal or CSV shows. Default: variance, or scores
            with `project`.
        time (COLUMN[,COLUMN]): The times, by name or number from 1; year,month joins columns; none counts rows.
        plot: Also draw the result.
        options: Those that the commands share; see `nonstat.Options`.

    Example:
        >>> shares = nonstat.eof("examples/stations.csv", modes=3).variance_fraction
    """
    return run("eof", locals())
