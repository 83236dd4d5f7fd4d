import numpy as np
import pandas as pd
import pytest
import xarray as xr

import nonstat

pytestmark = pytest.mark.filterwarnings("ignore::nonstat.NonstatWarning")


@pytest.fixture
def field():
    values = np.random.default_rng(8).normal(size=(3, 40, 4)).cumsum(axis=1)
    values[1, :, 2] = np.nan
    coords = {"lat": [0.0, 30, 60], "time": pd.date_range("2000-01-01", periods=40, freq="MS"), "lon": [5, 6, 7, 8]}
    return xr.DataArray(values, coords, name="heat")


def test_eofs_come_back_on_the_grid(field):
    result = nonstat.eof(field.to_dataset(), modes=2, latitudes=field.lat)
    flat = field.transpose("time", ...).values.reshape(40, 12)
    expected = nonstat.eof(flat, modes=2, latitudes=np.repeat([0, 30, 60], 4))
    assert result.modes.dims == ("mode", "lat", "lon")
    assert result.scores.time.equals(field.time)
    np.testing.assert_array_equal(result.modes.values.reshape(2, 12), expected.modes)
    assert result.modes.sel(lat=30, lon=7).isnull().all()


def test_each_point_is_forecast(field):
    result = nonstat.forecast(field, order=(1, 1, 0), horizon=2)
    assert result.forecast.dims == ("time", "lat", "lon")
    assert result.forecast.sel(lat=30, lon=7).isnull().all()
    one = field.sel(lat=60, lon=6)
    expected = nonstat.forecast(one.to_series(), order=(1, 1, 0), horizon=2)
    for same in (result.sel(lat=60, lon=6), nonstat.forecast(one, order=(1, 1, 0), horizon=2)):
        np.testing.assert_array_equal(same.forecast, expected.forecast)
        np.testing.assert_array_equal(same.time, expected.ds)


def test_kriging_fills_a_map():
    plane = xr.DataArray(np.add.outer(np.arange(5.0), 2 * np.arange(6.0)), {"x": range(5), "y": range(6)})
    filled = nonstat.krige(plane.where(plane != 6), covariance="exponential", sill=1, range=2, nugget=0, drift=1)
    np.testing.assert_allclose(filled.estimate, plane, atol=1e-8)
