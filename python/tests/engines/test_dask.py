"""A real cluster of worker processes on loopback."""

import os
import signal

import dask.dataframe as dd
import numpy as np
import pytest
from distributed import Client, Event, LocalCluster, Variable

import nonstat

pytestmark = pytest.mark.filterwarnings("ignore::nonstat.NonstatWarning")


@pytest.fixture(scope="module")
def client():
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    quiet = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": scheduler}
    with LocalCluster(n_workers=2, threads_per_worker=1, **quiet) as cluster, Client(cluster) as client:
        yield client


def scattered(panel, partitions=4):
    """Every series has rows in every partition, out of order."""
    return dd.from_pandas(panel.sample(frac=1, random_state=1).reset_index(drop=True), npartitions=partitions)


def test_results_equal_the_single_process_ones(client, make_panel, job, assert_same):
    panel = make_panel(12)
    panel["ds"] = panel.ds.dt.tz_localize("Europe/Berlin")
    result = job(scattered(panel))
    assert isinstance(result, dd.DataFrame)
    assert_same(result.compute(), job(panel))


def test_a_frame_indexed_by_id(client, make_panel, assert_same):
    panel = make_panel(6).assign(unique_id=np.repeat(range(6), 48))
    result = nonstat.forecast(dd.from_pandas(panel.set_index("unique_id"), npartitions=3), method="arima")
    assert_same(result.compute(), nonstat.forecast(panel, method="arima"))


@pytest.mark.parametrize("partitions", [1, 16])
def test_a_failed_series_leaves_the_others(client, make_panel, partitions):
    panel = make_panel(4)
    panel.loc[50, "y"] = np.inf
    result = nonstat.forecast(scattered(panel, partitions), order=(0, 1, 0), horizon=2, full=True).compute()
    assert result[result.error != ""].unique_id.tolist() == ["s0001"]
    assert result.forecast.notna().sum() == 6


def test_bad_calls_are_refused_before_the_run(client, make_panel):
    data = scattered(make_panel())
    with pytest.raises(ValueError, match="`horizon` has"):
        nonstat.forecast(data, horizon=0)
    with pytest.raises(ValueError, match="time="):
        nonstat.forecast(data.drop(columns="ds"))


def test_a_worker_may_be_stopped_in_mid_run(client, make_panel, assert_same):
    def hold(part):
        """Keeps finished partitions on their workers, and the run unfinished, until the test lets go."""
        Variable("busy worker").set(os.getpid())
        Event("holding").set()
        Event("go").wait(300)
        return part

    panel = make_panel(40)
    result = nonstat.forecast(scattered(panel, 8), method="arima")
    running = client.compute(result.map_partitions(hold, meta=result._meta))
    assert Event("holding").wait(300)
    victim = Variable("busy worker").get()
    assert victim in client.run(os.getpid).values()
    os.kill(victim, signal.SIGKILL)
    assert not running.done()
    Event("go").set()
    assert_same(running.result(300), nonstat.forecast(panel, method="arima"))
