"""Local Spark on loopback."""

import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyspark.sql import DataFrame, SparkSession

import nonstat
from nonstat import _engines

pytestmark = pytest.mark.filterwarnings("ignore")

SETTINGS = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.shuffle.partitions": "3",
    "spark.sql.session.timeZone": "Europe/Berlin",
}


@pytest.fixture(scope="module")
def spark():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        with SparkSession.builder.master("local[2]").config(map=SETTINGS).getOrCreate() as session:
            yield session


def scattered(spark, panel):
    return spark.createDataFrame(pa.Table.from_pandas(panel.sample(frac=1, random_state=1), preserve_index=False))


def test_results_equal_the_single_process_ones(spark, make_panel, job, assert_same):
    panel = make_panel(12)
    panel["ds"] = panel.ds.dt.tz_localize("Europe/Berlin")
    result = job(scattered(spark, panel))
    assert isinstance(result, DataFrame)
    assert_same(result.toArrow().to_pandas(), job(panel))


def test_dates_and_ids_keep_their_types_and_a_failure_has_a_row(spark, make_panel):
    panel = make_panel(4).assign(unique_id=np.repeat(range(4), 48))
    panel["ds"] = panel.ds.dt.date
    panel.loc[50, "y"] = np.inf
    result = nonstat.forecast(scattered(spark, panel), order=(0, 1, 0), horizon=2, full=True)
    assert result.dtypes[:2] == [("unique_id", "bigint"), ("ds", "date")]
    assert [row.unique_id for row in result.where("error != ''").collect()] == [1]
    assert result.where("forecast is not null").count() == 6


def test_local_days_odd_names_and_unused_columns(spark, make_panel, assert_same):
    days = pd.date_range("2024-03-01", periods=48, tz="Europe/Berlin")
    panel = make_panel(2).assign(ds=days.append(days)).rename(columns={"unique_id": "item.id"})
    extra = panel.assign(tags=[[1, 2]] * 96, about=[{"a": 1}] * 96, hash=2**62 + 1)
    options = {"id": "item.id", "order": (0, 1, 0), "horizon": 2}
    result = nonstat.forecast(scattered(spark, extra), **options).toArrow().to_pandas()
    assert_same(result.assign(ds=result.ds.dt.tz_convert("Europe/Berlin")), nonstat.forecast(panel, **options))


def test_batches_split_no_series(monkeypatch):
    monkeypatch.setattr(_engines, "BATCH_ROWS", 10)
    ids = np.repeat(range(6), [3, 25, 4, 4, 9, 15])
    parts = [part["id"].to_pylist() for part in _engines._whole_series(pa.table({"id": ids}).to_batches(7), "id")]
    assert len(parts) > 1
    assert sum(parts, []) == ids.tolist()
    assert sum(len(set(part)) for part in parts) == 6
