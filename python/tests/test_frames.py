"""Each kind of data comes back as the same kind, with its ids and dates."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import nonstat

pytestmark = pytest.mark.filterwarnings("ignore::nonstat.NonstatWarning")

QUICK = {"order": (0, 1, 1), "horizon": 3}
KINDS = {"pandas": lambda frame: frame, "polars": pl.from_pandas, "arrow": pa.Table.from_pandas}
WALK = 50 + np.random.default_rng(2).normal(size=60).cumsum()


def as_pandas(frame):
    return frame if isinstance(frame, pd.DataFrame) else frame.to_pandas()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("id_type", ["str", "category", "int64"])
def test_a_panel_keeps_its_kind_and_types(make_panel, kind, id_type):
    panel = make_panel()
    expected = nonstat.forecast(panel, **QUICK)
    names = [2**62 + 1, 2**62 + 2, 7] if id_type == "int64" else ["b", "007", "é"]
    panel["unique_id"] = pd.Series(np.repeat(names, 48)).astype(id_type)
    data = KINDS[kind](panel.sort_values("ds", kind="stable").reset_index(drop=True))
    result = nonstat.forecast(data, **QUICK)
    assert type(result) is type(data)
    result = as_pandas(result)
    assert result.unique_id.tolist() == np.repeat(names, 3).tolist()
    assert result.unique_id.dtype.name == id_type
    assert result.ds.dtype == panel.ds.dtype
    pd.testing.assert_frame_equal(result.iloc[:, 1:], expected.iloc[:, 1:])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("step", ["h", "D"])
def test_a_time_zone_is_kept_across_a_change_of_the_clocks(kind, step):
    times = pd.date_range(end="2024-03-31", periods=60, freq=step, tz="Europe/Berlin")
    result = as_pandas(nonstat.forecast(KINDS[kind](pd.DataFrame({"ds": times, "y": WALK})), **QUICK))
    assert result.ds.tolist() == pd.date_range(times[-1], periods=4, freq=step)[1:].tolist()
    assert str(result.ds.dt.tz) == "Europe/Berlin"


@pytest.mark.parametrize("zone", ["UTC", datetime.timezone(-datetime.timedelta(hours=3.5)), "dateutil/Asia/Tokyo"])
def test_other_forms_of_zone(zone):
    times = pd.date_range("2020-01-01", periods=63, freq="MS", tz=zone)
    result = nonstat.forecast(pd.Series(WALK, times[:60]), **QUICK)
    assert [time.isoformat() for time in result.ds] == [time.isoformat() for time in times[60:]]


def test_periods_stay_periods_and_dates_stay_dates():
    quarters = pd.period_range("2000Q1", periods=63, freq="Q")
    assert nonstat.forecast(pd.Series(WALK, quarters[:60]), **QUICK).ds.tolist() == quarters[60:].tolist()
    days = [datetime.date(2024, 1, 1) + datetime.timedelta(day) for day in range(63)]
    assert nonstat.forecast(pl.DataFrame({"day": days[:60], "y": WALK}), **QUICK)["ds"].to_list() == days[60:]


def test_arrays_give_structured_arrays():
    result = nonstat.forecast(WALK, **QUICK)
    assert result["ds"].tolist() == [61, 62, 63]
    both = nonstat.forecast(np.column_stack([np.arange(60.0) ** 1.5, WALK]), **QUICK)
    np.testing.assert_array_equal(both["forecast"][3:], result["forecast"])
    for same in (list(WALK), np.repeat(WALK, 2)[::2], {"y": WALK}, pl.Series(WALK), pa.array(WALK)):
        np.testing.assert_array_equal(nonstat.forecast(same, **QUICK)["forecast"], result["forecast"])


def test_every_form_of_gap_is_a_gap():
    gappy = np.where(np.arange(60) == 20, np.nan, WALK.round())
    expected = nonstat.forecast(gappy, **QUICK)["forecast"]
    cells = [None if np.isnan(value) else int(value) for value in gappy]
    masked = np.ma.masked_array(WALK.round(), np.isnan(gappy))
    dropped = pd.Series(gappy).dropna()
    for same in (cells, masked, dropped, pd.Series(cells, dtype="Int64"), pl.Series(cells), pa.array(cells)):
        np.testing.assert_array_equal(nonstat.forecast(same, **QUICK)["forecast"], expected)


def test_a_filtered_frame_and_a_multi_index(make_panel):
    panel = make_panel()
    expected = nonstat.forecast(panel, **QUICK)
    pd.testing.assert_frame_equal(nonstat.forecast(panel.set_index(["unique_id", "ds"]), **QUICK), expected)
    last = nonstat.forecast(panel[panel.unique_id == "s0002"], **QUICK)
    pd.testing.assert_frame_equal(last, expected[6:].reset_index(drop=True))


def test_an_option_takes_a_frame_in_place_of_a_file():
    points = pd.read_csv("examples/volcano.csv")[::3]
    result = nonstat.krige(points, at=points.iloc[:4, :2], covariance="thin-plate", nugget=0)
    np.testing.assert_allclose(result.estimate, points.iloc[:4, 2], rtol=1e-6)


def test_a_field_keeps_its_dates():
    field = pd.DataFrame(WALK.reshape(20, 3), pd.date_range("2020-01-01", periods=20, tz="UTC"), ["a", "b", "c"])
    assert nonstat.eof(field, modes=2, table="scores").table.ds.tolist() == field.index.tolist()


@pytest.mark.parametrize("data", [np.empty(0), pd.DataFrame(), np.zeros((2, 2, 2)), {"a": [1, 2], "b": [1]}])
def test_data_of_the_wrong_shape_are_refused(data):
    with pytest.raises(ValueError, match="rows|dimensions"):
        nonstat.forecast(data)
