# Written by tools/python_functions.py.
from os import PathLike
from typing import Any, Literal, Unpack

from nonstat._options import Columns, Numbers, Options
from nonstat._result import Result
from nonstat._run import run


def test(
    name: str,
    data: Any,
    *,
    lags: int | None = None,
    windows: int | None = None,
    fitted: int | None = None,
    trend: Literal["none", "constant", "linear"] | None = None,
    break_: Literal["level", "slope", "both"] | None = None,
    degree: int | None = None,
    time: Columns | None = None,
    value: Columns | None = None,
    id: Columns | None = None,
    regressors: Columns | None = None,
    period: Numbers | None = None,
    plot: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Result:
    """Test for white noise, constant variance and correlation, or a unit root.

    Args:
        name: white (recommended for residuals), ljung-box, box-pierce, stationarity, unit-root (all of the following,
            with one verdict), adf, dfgls, ers, kpss, pp, sp or za.
        data: A frame, an array, or the path of a file.
        lags: Lags to use. Default: chosen from the data.
        windows: For ljung-box and box-pierce: add up K windows. Default: 1.
        fitted: For residuals: how many ARMA coefficients were fitted. Default: 0.
        trend (none|constant|linear): Deterministic terms of a unit-root test. Default: constant.
        break_ (level|slope|both): For za: what changes at the break. Default: level.
        degree: For sp: the degree of the trend, 1 to 4. Default: 1.
        time (COLUMN[,COLUMN]): The times, by name or number from 1; year,month joins columns; none counts rows.
        value (COLUMN[,COLUMN]): The values; a list gives a series for each.
        id (COLUMN[,COLUMN]): What tells the series of a long table apart; a list is joined.
        regressors (COLUMN[,COLUMN]): Columns that explain the values; their future rows have an empty value.
        period (N[,N]): Seasonal periods in steps; 1 means none. Default: from the dates and the data.
        plot: Also draw the result.
        options: Those that the commands share; see `nonstat.Options`.

    Example:
        >>> p_value = nonstat.test("adf", "examples/co2.csv", trend="linear").p_value
    """
    return run("test", locals())
