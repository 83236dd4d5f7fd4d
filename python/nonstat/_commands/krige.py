# Written by tools/python_functions.py.
from os import PathLike
from typing import Any, Literal, Unpack

from nonstat._options import Columns, Integers, Options
from nonstat._run import run


def krige(
    data: Any,
    *,
    coords: Columns | None = None,
    at: Any = None,
    grid: Integers | None = None,
    leave_one_out: bool | None = None,
    covariance: str | None = None,
    sill: float | None = None,
    range: float | None = None,
    nugget: float | None = None,
    drift: int | None = None,
    mean: float | None = None,
    neighbours: int | None = None,
    geographic: bool | Literal["yes", "no"] | None = None,
    paths: int | None = None,
    time: Columns | None = None,
    value: Columns | None = None,
    plot: str | PathLike[str] | None = None,
    full: bool = False,
    **options: Unpack[Options],
) -> Any:
    """Interpolate scattered points, with variances.

    Args:
        data: A frame, an array, or the path of a file.
        coords (X[,Y[,Z]]): The columns of the coordinates. Default: x,y or lon,lat.
        at: Estimate at the points in this table.
        grid (N[,N[,N]]): Estimate on this many nodes along each side of the data's box. Default: 50.
        leave_one_out: Estimate each datum from the others.
        covariance: Such as spherical, or 'matern(nu=1) + white'. Default: chosen.
        sill: The partial sill. Default: estimated.
        range: In the unit of the coordinates, or kilometres on the globe. Default: estimated.
        nugget: Default: 0 if all else is given, or else estimated.
        drift: The degree of the polynomial drift. Default: 0, ordinary kriging.
        mean: A known mean, for simple kriging.
        neighbours: Use the nearest N points. Default: all, up to 5000.
        geographic (yes|no): The coordinates are longitude and latitude. Default: by their names.
        paths: Add N conditional simulations.
        time (COLUMN[,COLUMN]): The times, by name or number from 1; year,month joins columns; none counts rows.
        value (COLUMN[,COLUMN]): The values; a list gives a series for each.
        plot: Also draw the result.
        full: Return a Result, with every field, the notices and a plot, not a frame.
        options: Those that the commands share; see `nonstat.Options`.

    Example:
        >>> frame = nonstat.krige("examples/volcano.csv", grid=10, covariance="thin-plate")
    """
    return run("krige", locals())
