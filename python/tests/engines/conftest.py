from functools import partial

import pandas as pd
import pytest

import nonstat

JOBS = {
    "forecast": partial(nonstat.forecast, horizon=3, paths=2),
    "backtest": partial(nonstat.backtest, horizon=2, origins=2, method="arima"),
    "adf": partial(nonstat.test, "adf"),
    "unit-root": partial(nonstat.test, "unit-root"),
    "stationarity": partial(nonstat.test, "stationarity"),
}


@pytest.fixture(params=JOBS)
def job(request):
    return JOBS[request.param]


@pytest.fixture
def assert_same():
    def check(found, expected):
        expected = expected.table if isinstance(expected, nonstat.Result) else expected
        found = found.sort_values("unique_id", kind="stable").reset_index(drop=True)
        pd.testing.assert_frame_equal(found, expected, check_dtype=False, check_exact=True)

    return check
