# Written by tools/python_functions.py.
from os import PathLike
from typing import Any, Literal, Unpack

from nonstat._model import Model
from nonstat._options import Columns, Integers, Numbers, Options
from nonstat._run import run


def fit(
    data: Any,
    *,
    method: Literal["combined", "arima", "arfima", "local"] | None = None,
    order: Integers | None = None,
    seasonal: Integers | None = None,
    constant: bool | Literal["yes", "no"] | None = None,
    lambda_: float | Literal["auto", "none"] | None = None,
    estimator: Literal["likelihood", "css", "yule-walker", "whittle"] | None = None,
    vary: str | dict[str, Any] | None = None,
    extend: bool | None = None,
    exhaustive: bool | None = None,
    outliers: bool | Literal["yes", "no"] | None = None,
    candidates: bool | None = None,
    residuals: bool | None = None,
    curves: bool | None = None,
    spectrum: bool | None = None,
    save: str | PathLike[str] | None = None,
    time: Columns | None = None,
    value: Columns | None = None,
    id: Columns | None = None,
    regressors: Columns | None = None,
    period: Numbers | None = None,
    **options: Unpack[Options],
) -> Model:
    """Fit a model, given or chosen, and show its coefficients.

    Args:
        data: A frame, an array, or the path of a file.
        method: combined (many predictors, weighed by a learned rule), arima, arfima (long memory), local (drifting
            parameters).
        order (p,d,q): Fix the model, and turn every automatic choice off.
        seasonal (P,D,Q): The seasonal orders that go with `order`.
        constant (yes|no): An intercept, or a drift after differences.
        lambda_ (X|auto|none): The Box-Cox power; 0 takes logarithms.
        estimator: Default: likelihood, which is exact. For arima: likelihood, css, yule-walker. For arfima: likelihood,
            whittle.
        vary (d:1,sigma:1): The local model's curves: each one's degree, or splineN. Default: chosen.
        extend: Forecast along the local model's curves, in place of holding their last values.
        exhaustive: Search all orders, not stepwise.
        outliers (yes|no): Whether the combined method sets outliers aside. Default: yes.
        candidates: List the models that were compared.
        residuals: Give the residuals, as a series.
        curves: Give the local model's curves with their bands, at 101 times.
        spectrum: Give the local model's spectrum as it changes.
        save: Save the model, for forecast `from_` and update.
        time (COLUMN[,COLUMN]): The times, by name or number from 1; year,month joins columns; none counts rows.
        value (COLUMN[,COLUMN]): The values; a list gives a series for each.
        id (COLUMN[,COLUMN]): What tells the series of a long table apart; a list is joined.
        regressors (COLUMN[,COLUMN]): Columns that explain the values; their future rows have an empty value.
        period (N[,N]): Seasonal periods in steps; 1 means none. Default: from the dates and the data.
        options: Those that the commands share; see `nonstat.Options`.

    Example:
        >>> model = nonstat.fit("examples/air_passengers.csv", order=(0, 1, 1), seasonal=(0, 1, 1), lambda_=0)
    """
    return run("fit", locals(), Model)
