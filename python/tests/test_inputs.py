"""Inputs that are easy to misread: masks, durations, climate calendars, and columns that are not used."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xarray as xr

import nonstat
from nonstat import estimation
from nonstat.state_space import StateSpace

pytestmark = pytest.mark.filterwarnings("ignore::nonstat.NonstatWarning")

LINE = {"order": (0, 2, 0), "horizon": 2, "period": 1, "lambda_": "none"}


def test_a_masked_value_is_a_gap():
    masked, gap = np.ma.masked_equal([1.0, -9, 3], -9), [1.0, np.nan, 3]
    level = StateSpace(design=1, observation_noise=1, transition=1, state_noise=1)
    np.testing.assert_array_equal(level.smooth(masked).mean, level.smooth(gap).mean)
    expansion = estimation.karhunen_loeve(np.eye(3) + 1)
    np.testing.assert_array_equal(expansion.filter(masked, [1, 1, 1]), expansion.filter(gap, [1, 1, 1]))


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_a_matrix_is_an_array():
    values = np.random.default_rng(1).normal(size=(30, 3))
    for given in (np.matrix(values), np.ma.array(np.matrix(values))):
        np.testing.assert_array_equal(nonstat.eof(given).eigenvalues, nonstat.eof(values).eigenvalues)
        np.testing.assert_array_equal(nonstat.forecast(given, **LINE), nonstat.forecast(values, **LINE))


def test_durations_are_times():
    hours = np.delete(np.arange(30), [5, 6, 7])
    times = pd.to_timedelta(hours, unit="h")
    for data in (
        pd.Series(hours + 100.0, times),
        pd.DataFrame({"elapsed": times, "y": hours + 100.0}),
        pl.DataFrame({"y": hours + 100.0, "ds": times.to_numpy().astype("timedelta64[us]")}),
        {"ds": times.to_numpy(), "y": hours + 100.0},
    ):
        assert nonstat.inspect(data).missing == 3
        assert list(np.asarray(nonstat.forecast(data, **LINE)["ds"])) == list(pd.to_timedelta([30, 31], unit="h"))


@pytest.mark.parametrize("calendar", ["noleap", "360_day", "all_leap", "julian", "standard"])
@pytest.mark.parametrize(
    "start, freq", [("2003-12-01", "D"), ("0004-02-07", "6h"), ("1850-01-01", "ME"), ("1900-01-01", "YS")]
)
def test_climate_calendars_are_kept(calendar, start, freq):
    times = xr.date_range(start, periods=92, freq=freq, calendar=calendar, use_cftime=True)
    field = xr.DataArray(np.arange(90.0) + 100, {"t": times[:90]})
    assert nonstat.inspect(field.to_series().rename_axis(None)).missing == 0
    result = nonstat.forecast(field, **LINE)
    assert list(result.t.values) == list(times[90:])
    np.testing.assert_allclose(result.forecast, [190, 191])


def test_a_trend_is_per_year_of_the_calendar():
    times = xr.date_range("2000-01-01", periods=720, calendar="360_day", use_cftime=True)
    noise = np.random.default_rng(1).normal(scale=0.01, size=720)
    series = pd.Series(np.arange(720.0) + noise, times)
    assert nonstat.trend(series, noise="white", period=1).slope == pytest.approx(360, abs=0.01)
    months = nonstat.transform(series, resample="monthly", aggregate="sum", lambda_="none")
    assert list(months.ds) == list(times[::30])


def test_columns_that_are_not_used_do_no_harm(make_panel):
    panel = make_panel(2)
    rows = len(panel)
    extra = {
        "tags": [[1, 2]] * rows,
        "about": [{"a": 1}] * rows,
        "hash": np.arange(rows) + 2**62,
        "raw": [b"\xff"] * rows,
    }
    expected = nonstat.forecast(panel, **LINE).forecast
    table = pa.Table.from_pandas(panel.assign(**extra))
    for data in (table, pl.from_arrow(table), table.to_pandas()):
        np.testing.assert_array_equal(nonstat.forecast(data, **LINE)["forecast"], expected)
    with pytest.raises(ValueError, match='column "tags": "<List'):
        nonstat.forecast(table, value="tags")


def test_long_integers_stay_distinct_among_several_ids():
    frame = pd.DataFrame({"a": "x", "b": np.array([1, 2]) + 2**62, "ds": 1, "y": 5.0})
    assert list(nonstat.inspect(frame, id=["a", "b"])) == [f"x/{2**62 + 1}", f"x/{2**62 + 2}"]


def test_absent_rows_follow_the_keyword():
    log = pd.Series([1.0, 2] * 5, pd.Timestamp("2024-01-01") + pd.to_timedelta([0, 1, 3, 5, 6, 9, 11, 12, 15, 16], "D"))
    assert nonstat.inspect(log).missing == 0
    assert nonstat.inspect(log, absent="missing").missing == 7
