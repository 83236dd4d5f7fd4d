# Written by tools/python_functions.py.
from os import PathLike
from typing import Any, Literal, Unpack

from nonstat._options import Columns, Integers, Numbers, Options
from nonstat._run import run


def backtest(
    data: Any,
    *,
    horizon: int | None = None,
    level: Numbers | None = None,
    floor: float | Literal["none"] | None = None,
    ceiling: float | Literal["none"] | None = None,
    quantiles: Numbers | None = None,
    origins: int | None = None,
    step: int | None = None,
    scores: bool | None = None,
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
    time: Columns | None = None,
    value: Columns | None = None,
    id: Columns | None = None,
    regressors: Columns | None = None,
    period: Numbers | None = None,
    plot: str | PathLike[str] | None = None,
    full: bool = False,
    **options: Unpack[Options],
) -> Any:
    """Forecast from past dates, and score the result beside seasonal naive.

    Args:
        data: A frame, an array, or the path of a file.
        horizon: Steps ahead. Default: as far as the regressors go, or two seasons, or 10.
        level (X[,X]): The intervals, in percent. Default: 80,95.
        floor (X|none): Nothing is forecast below this. Default: 0 if the series was never negative.
        ceiling (X|none): Nothing is forecast above this. Default: a round limit at which the values pile up.
        quantiles (P,P): Add these quantiles, as columns such as q_0.9.
        origins: How many cutoffs. Default: up to 10, in the second half of the series.
        step: Steps between cutoffs. Default: half the horizon.
        scores: Make the scores the CSV, not the forecasts.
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
        time (COLUMN[,COLUMN]): The times, by name or number from 1; year,month joins columns; none counts rows.
        value (COLUMN[,COLUMN]): The values; a list gives a series for each.
        id (COLUMN[,COLUMN]): What tells the series of a long table apart; a list is joined.
        regressors (COLUMN[,COLUMN]): Columns that explain the values; their future rows have an empty value.
        period (N[,N]): Seasonal periods in steps; 1 means none. Default: from the dates and the data.
        plot: Also draw the result.
        full: Return a Result, with every field, the notices and a plot, not a frame.
        options: Those that the commands share; see `nonstat.Options`.

    Example:
        >>> scores = nonstat.backtest("examples/air_passengers.csv", horizon=12, origins=3, scores=True)
    """
    return run("backtest", locals())
