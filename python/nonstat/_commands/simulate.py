# Written by tools/python_functions.py.
from os import PathLike
from typing import Any, Literal, Unpack

from nonstat._model import Model
from nonstat._options import Integers, Numbers, Options
from nonstat._run import run


def simulate(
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
    method: Literal["arima", "arfima", "local"] | None = None,
    d: float | None = None,
    curves: str | dict[str, Any] | None = None,
    constant_variance: bool | None = None,
    from_: Model | str | PathLike[str] | None = None,
    length: int | None = None,
    paths: int | None = None,
    innovations: Any = None,
    full: bool = False,
    **options: Unpack[Options],
) -> Any:
    """Draw paths of white noise, a random walk, or an ARIMA, ARFIMA, local or saved model.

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
        method (arima|arfima|local): Default: what the other options imply.
        d: The memory parameter, within 0.499 of zero.
        curves (ma1:0.5:-1,...): Parameters as polynomials in u = t/n: a name, then the coefficients of 1, u, ...
        constant_variance: Scale the innovations so that the series has the variance sigma² throughout.
        from_: Continue the series of a saved model.
        length: Values in each path. Default: 100.
        paths: How many paths. Default: 1.
        innovations: Take the innovations from this file's last column, and start from zeros.
        full: Return a Result, with every field, the notices and a plot, not a frame.
        options: Those that the commands share; see `nonstat.Options`.

    Example:
        >>> paths = nonstat.simulate(ar=0.7, length=500, paths=3, seed=7)
    """
    return run("simulate", locals())
