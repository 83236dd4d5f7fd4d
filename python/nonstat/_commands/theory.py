# Written by tools/python_functions.py.
from typing import Any, Literal, Unpack

from nonstat._options import Integers, Numbers, Options
from nonstat._result import Result
from nonstat._run import run


def theory(
    *,
    ar: Numbers | None = None,
    ma: Numbers | None = None,
    sar: Numbers | None = None,
    sma: Numbers | None = None,
    order: Integers | None = None,
    seasonal: Integers | None = None,
    period: int | None = None,
    mean: float | None = None,
    drift: float | None = None,
    sigma: float | None = None,
    lags: int | None = None,
    weights: Any = None,
    table: Literal["lags", "spectrum", "roots", "combinations"] | None = None,
    **options: Unpack[Options],
) -> Result:
    """Show what an ARIMA model implies: correlations, spectrum, weights and roots.

    Args:
        ar (X[,X]): Autoregressive coefficients.
        ma (X[,X]): Moving-average coefficients, which are added, as in R.
        sar (X[,X]): Seasonal autoregressive coefficients.
        sma (X[,X]): Seasonal moving-average coefficients.
        order (p,d,q): Gives the differences d: 0,1,0 is a random walk. p and q count `ar` and `ma`.
        seasonal (P,D,Q): The same for the seasonal part.
        period: The period of the seasonal part.
        mean: The mean, if nothing is differenced. Default: 0.
        drift: The mean change for each step, if something is. Default: 0.
        sigma: The standard deviation of the innovations. Default: 1.
        lags: Default: 12, or two periods.
        weights: Columns of weights on y[1], y[2], ...: gives the combinations' means and covariance.
        table (lags|spectrum|roots|combinations): What a terminal or CSV shows; JSON has them all. Default: lags, or
            combinations with `weights`.
        options: Those that the commands share; see `nonstat.Options`.

    Example:
        >>> print(nonstat.theory(ar=[0.5, -0.3], ma=0.4))
    """
    return run("theory", locals())
