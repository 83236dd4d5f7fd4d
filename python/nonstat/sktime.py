"""nonstat's forecasts behind sktime's interface. Needs the extra: pip install "nonstat[sktime]"."""

from typing import Any

import numpy as np
import pandas as pd
from sktime.forecasting.base import BaseForecaster, ForecastingHorizon

import nonstat

__all__ = ["NonstatForecaster"]

NARROWEST_LEVEL = 1.0


class NonstatForecaster(BaseForecaster):  # type: ignore[misc]
    """Automatic forecasts with intervals, by `nonstat.fit`.

    Parameters
    ----------
    method : str, default="combined"
        combined, arima, arfima or local.
    sp : int, list of int or None, default=None
        The seasonal periods; 1 means none. By default they are found from the dates and the data.
    options : dict or None, default=None
        Further keywords of `nonstat.fit`, such as ``{"order": (0, 1, 1)}``.

    Examples
    --------
    >>> from sktime.datasets import load_airline
    >>> from nonstat.sktime import NonstatForecaster
    >>> forecasts = NonstatForecaster().fit(load_airline()).predict(fh=[1, 2, 3])
    """

    _tags = {
        "authors": "nonstat",
        "maintainers": "nonstat",
        "y_inner_mtype": "pd.Series",
        "X_inner_mtype": "pd.DataFrame",
        "requires-fh-in-fit": False,
        "capability:exogenous": True,
        "capability:categorical_in_X": False,
        "capability:missing_values": True,
        "capability:non_contiguous_X": False,
        "capability:update": True,
        "capability:insample": False,
        "capability:pred_int": True,
        "capability:pred_int:insample": False,
    }

    def __init__(self, method: str = "combined", sp: Any = None, options: dict[str, Any] | None = None) -> None:
        self.method = method
        self.sp = sp
        self.options = options
        super().__init__()

    def _fit(self, y: Any, X: Any = None, fh: Any = None) -> "NonstatForecaster":
        y = _with_gaps(y, fh)
        self._set_cutoff_from_y(y)  # It has a frequency now.
        self._series, self._exogenous, self._rows_fitted = y, X, len(y)
        columns = _columns(y.to_numpy(float), None if X is None else X.reindex(y.index), 1)
        periods = self.sp
        if periods is None and isinstance(y.index, pd.DatetimeIndex | pd.PeriodIndex):
            periods = [float(period) for period in nonstat.inspect(y).periods] or None
        regressors = list(columns)[2:] or None
        keywords = {"method": self.method, "period": periods, "regressors": regressors} | (self.options or {})
        self.model_ = nonstat.fit(columns, time="ds", value="y", **keywords)
        return self

    def _update(self, y: Any, X: Any = None, update_params: bool = True) -> "NonstatForecaster":
        """Without `update_params`, new rows advance the model when it next predicts. Revised rows need a new fit."""
        fitted = self._series.iloc[: self._rows_fitted]
        self._series = _with_gaps(y.combine_first(self._series).loc[: y.index[-1]], self._fh).rename(fitted.name)
        self._set_cutoff_from_y(self._series)
        if self._exogenous is not None and X is not None:
            self._exogenous = X.combine_first(self._exogenous)[self._exogenous.columns]
        if update_params or not self._series.iloc[: self._rows_fitted].equals(fitted):
            self._fit(self._series, self._exogenous)
        return self

    def _forecast(self, fh: Any, X: Any, levels: Any = None) -> Any:
        steps = np.asarray(fh.to_relative(self.cutoff).to_numpy())
        horizon = int(steps.max())
        new = self._series.iloc[self._rows_fitted :]
        values, known = new.to_numpy(float), None
        if self._exogenous is not None:
            if X is not None:
                X = X.combine_first(self._exogenous)[self._exogenous.columns]
            future = ForecastingHorizon(np.arange(1, horizon + 1), freq=fh.freq).to_absolute_index(self.cutoff)
            known = (self._exogenous if X is None else X).reindex(new.index.append(future))
            values = np.append(values, np.full(horizon, np.nan))
        # Gaps at the end of the series lie between the model's last row and the cutoff.
        skipped = len(self._series) - 1 - int(np.flatnonzero(self._series.notna())[-1])
        has_rows = known is not None or new.notna().any()
        rows = _columns(values, known, self._rows_fitted + 1) if has_rows else None
        roles = {"time": "ds", "value": "y"} if has_rows else {}
        return self.model_.forecast(horizon + skipped, rows, level=levels, **roles)[skipped + steps - 1]

    def _predict(self, fh: Any, X: Any = None) -> Any:
        return pd.Series(self._forecast(fh, X)["forecast"], fh.to_absolute_index(self.cutoff), name=self._series.name)

    def _predict_quantiles(self, fh: Any, X: Any, alpha: list[float]) -> Any:
        """A quantile is an end of a central interval, or lies within the narrowest one that there is."""
        sides = [round(200 * share - 100, 6) for share in alpha]
        levels = [max(abs(side), NARROWEST_LEVEL) for side in sides]
        table = self._forecast(fh, X, sorted(set(levels)))
        ends = {
            (name[:2], float(name[3:])): table[name] for name in table.dtype.names if name.startswith(("lo_", "hi_"))
        }
        quantiles = [
            ends["lo" if side < 0 else "hi", level]
            if abs(side) == level
            else (ends["lo", level] * (level - side) + ends["hi", level] * (level + side)) / (2 * level)
            for side, level in zip(sides, levels, strict=True)
        ]
        columns = pd.MultiIndex.from_product([self._get_varnames(), alpha])
        return pd.DataFrame(np.column_stack(quantiles), fh.to_absolute_index(self.cutoff), columns)

    @classmethod
    def get_test_params(cls, parameter_set: str = "default") -> list[dict[str, Any]]:
        return [{}, {"method": "arima", "sp": 1, "options": {"order": (1, 0, 0)}}]


def _with_gaps(y: Any, fh: Any) -> Any:
    """The series with NaN for each absent period, so that its rows are evenly spaced."""
    index = y.index
    if isinstance(index, pd.PeriodIndex):
        return y.reindex(pd.period_range(index[0], index[-1], freq=index.freq, name=index.name))
    if not isinstance(index, pd.DatetimeIndex):
        even = len(np.unique(np.diff(index))) < 2
        return y if even else y.reindex(pd.RangeIndex(index[0], index[-1] + 1, name=index.name))
    if index.freq is not None or len(index) < 3:
        return y
    starts = np.unique(np.linspace(0, len(index) - 3, 50, dtype=int))
    steps = {getattr(fh, "freq", None), "B", *(pd.infer_freq(index[start : start + 3]) for start in starts)} - {None}
    grids = [pd.date_range(index[0], index[-1], freq=step, name=index.name) for step in steps]
    fitting = [grid for grid in grids if index.isin(grid).all() and (grid.freq != "B" or 2 * len(index) > len(grid))]
    if not fitting:
        raise ValueError("the dates of y are uneven; resample them, or give y a PeriodIndex")
    return y.reindex(min(fitting, key=len))


def _columns(values: Any, exogenous: Any, first_step: int) -> dict[str, Any]:
    """Rows on numbered steps, since sktime keeps the calendar."""
    columns = {"ds": np.arange(first_step, first_step + len(values)), "y": values}
    if exogenous is not None:
        columns |= {f"x{place + 1}": column for place, column in enumerate(exogenous.to_numpy(float).T)}
    return columns
