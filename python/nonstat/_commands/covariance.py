# Written by tools/python_functions.py.
from os import PathLike
from typing import Any, Literal, Unpack

from nonstat._options import Columns, Numbers, Options
from nonstat._result import Result
from nonstat._run import run


def covariance(
    data: Any = None,
    *,
    basis: Literal["fourier", "haar", "eof", "biorthogonal"] | None = None,
    covariance: str | None = None,
    length: int | None = None,
    wrap: int | None = None,
    noise_step: Numbers | None = None,
    trend: Literal["none", "constant", "linear", "quadratic"] | None = None,
    keep_border: bool | None = None,
    modes: int | None = None,
    weights: Any = None,
    start: Any = None,
    paths: int | None = None,
    table: Literal["summary", "matrix", "diagonal", "modes"] | None = None,
    time: Columns | None = None,
    value: Columns | None = None,
    plot: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Result:
    """Show how diagonal and sparse a covariance is in another basis.

    Args:
        data: A frame, an array, or the path of a file.
        basis (fourier|haar|eof|biorthogonal): The basis. Default: fourier.
        covariance: In place of a `data` with the matrix, such as 'exponential(1, 16) + white(0.1)'.
        length: The model's points, one step apart. Default: 64.
        wrap: Put the points on a circle of N steps. With the length, it gives a circulant.
        noise_step (N,VARIANCE): Add white noise after the first N points.
        trend (none|constant|linear|quadratic): Border the matrix with a trend. Default: none.
        keep_border: Transform the covariance alone, and the trend's columns with it.
        modes: For eof: the leading modes alone. Default: all.
        weights: For eof: one for each point.
        start: For biorthogonal: a column for each starting function. Default: unit vectors.
        paths: For eof and biorthogonal: simulate N paths from the terms.
        table (summary|matrix|diagonal|modes): What a terminal or CSV shows. Default: summary.
        time (COLUMN[,COLUMN]): The times, by name or number from 1; year,month joins columns; none counts rows.
        value (COLUMN[,COLUMN]): The values; a list gives a series for each.
        plot: Also draw the result.
        options: Those that the commands share; see `nonstat.Options`.

    Example:
        >>> view = nonstat.covariance([[2.0, 1.0], [1.0, 2.0]], basis="eof")
    """
    return run("covariance", locals())
