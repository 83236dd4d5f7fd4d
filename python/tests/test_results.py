"""Results, models, notices and the behaviour of a run."""

import ast
import graphlib
import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import nonstat

pytestmark = pytest.mark.filterwarnings("ignore::nonstat.NonstatWarning")


def test_a_model_forecasts_as_the_function_does(make_panel, tmp_path, command):
    panel = make_panel().assign(unique_id=np.repeat([5, 6, 7], 48))
    model = nonstat.fit(panel, order=(1, 1, 0))
    expected = nonstat.forecast(panel, order=(1, 1, 0), horizon=4)
    for same in (model, pickle.loads(pickle.dumps(model))):
        pd.testing.assert_frame_equal(same.forecast(4), expected, rtol=1e-12)
    model.save(tmp_path / "model.json")
    np.testing.assert_allclose(nonstat.load(tmp_path / "model.json").forecast(4).forecast, expected.forecast)
    from_file = command("forecast", "--from", tmp_path / "model.json", "--horizon", 4)
    np.testing.assert_allclose(from_file.forecast, expected.forecast)


def test_an_update_advances_a_copy(make_panel):
    panel = make_panel()
    old = panel.ds < "2018-07-01"
    model = nonstat.fit(panel[old], order=(0, 1, 0))
    ahead = model.update(panel[~old]).forecast(1)
    np.testing.assert_allclose(ahead.forecast, panel.groupby("unique_id").y.last())
    assert set(ahead.ds) == {pd.Timestamp("2019-01-01")}
    assert set(model.forecast(1).ds) == {pd.Timestamp("2018-07-01")}
    assert len(model.simulate(5)) == 15


def test_a_model_is_pickled_with_its_text_where_stored_pickles_have_it(tmp_path):
    model = nonstat.fit(np.random.default_rng(3).normal(size=50), order=(1, 0, 0))
    state = model.__getstate__()
    model.save(tmp_path / "model.json")
    assert state["_models"] == (tmp_path / "model.json").read_text()
    stored = nonstat.Model.__new__(nonstat.Model)
    vars(stored).update(state | {"_made": {name: state["_made"][name] for name in ("table", "series", "text")}})
    assert stored.forecast(3).tolist() == model.forecast(3).tolist()


def test_a_long_series_pickles_small():
    model = nonstat.fit(np.random.default_rng(3).normal(size=100_000), order=(1, 0, 1))
    pickled = pickle.dumps(model)
    assert len(pickled) < 30_000
    assert pickle.loads(pickled).coefficients == model.coefficients
    assert repr(pickle.loads(pickled)) == repr(model)


def test_a_result_prints_and_draws_with_users_text_as_text(make_panel):
    result = nonstat.forecast(make_panel(8).replace("s0000", "<script>"), horizon=2, method="arima", full=True)
    assert "2 more series" in repr(result)
    assert "<svg" in result.svg()
    assert "<img" in result._repr_html_()
    assert "<script>" not in result._repr_html_() + result.svg()
    assert list(result["s0003"]["forecast"].forecast) == list(result.table.forecast[6:8])


def test_a_failed_series_is_a_warning_and_is_in_the_result(make_panel):
    panel = make_panel()
    panel.loc[50, "y"] = np.inf
    with pytest.warns(nonstat.SeriesFailedWarning, match="1 of 3 series failed") as caught:
        result = nonstat.test("adf", panel)
    assert caught[0].filename == __file__
    assert list(result.failures) == ["s0001"]
    assert result.table.unique_id.tolist() == ["s0000", "s0002"]
    with pytest.raises(ValueError, match="no series could be used"):
        nonstat.test("adf", panel.assign(y=np.inf))


def test_notices_are_warnings_and_are_in_the_result(make_panel):
    series = make_panel(1)
    series.loc[[10, 20], "y"] = -999
    with pytest.warns(nonstat.NonstatWarning, match="-999") as caught:
        frame = nonstat.forecast(series, order=(0, 1, 0))
    said = [str(each.message) for each in caught]
    assert frame.attrs["notices"] == said == nonstat.forecast(series, order=(0, 1, 0), full=True).notices


def test_a_notice_is_data_and_names_keywords():
    falling = np.linspace(30, 1, 30) + np.sin(np.arange(30) ** 2)
    result = nonstat.forecast(falling, order=(0, 1, 0), constant=True, horizon=20, full=True)
    assert result.notice_codes == ["floor_binds"]
    assert "`floor` changes that" in result.notices[0]
    (notice,) = pickle.loads(pickle.dumps(result)).notice_data
    assert (notice["code"], notice["series"], notice["values"]) == ("floor_binds", "y", {"floor": 0})
    assert nonstat.forecast(falling, order=(0, 1, 0), horizon=20, frame="pandas").attrs["notice_codes"] == [
        "floor_binds"
    ]


def test_errors_and_failures_name_keywords(make_panel):
    with pytest.raises(ValueError, match='use method="arima"'):
        nonstat.forecast([1.0, 2.0, 4.0], method="arfima")
    result = nonstat.forecast(make_panel().iloc[:-45], method="arfima", full=True)
    assert 'use method="arima"' in result.failures["s0002"]


def test_a_regressor_may_have_a_comma_in_its_name():
    price, usd, both, noise = np.random.default_rng(1).normal(size=(4, 63))
    sales = pd.DataFrame({"y": 3 * both + usd + 0.01 * noise, "price": price, "usd": usd, "price, usd": both})
    model = nonstat.fit(sales[:60], value="y", regressors=["price, usd", "usd"], order=(0, 0, 0))
    assert model.coefficients["price, usd"]["estimate"] == pytest.approx(3, abs=0.01)
    ahead = model.forecast(data=sales[60:].assign(y=np.nan), value="y")
    np.testing.assert_allclose(ahead.forecast, sales.y[60:], atol=0.05)
    apart = nonstat.fit(sales, value="y", regressors=["price", "usd"], order=(0, 0, 0))
    assert list(apart.coefficients) == ["intercept", "price", "usd"]


def test_the_released_pickle_gives_its_stored_forecast():
    model = pickle.loads(Path("tests/data/released/combined.pickle").read_bytes())
    expected = pd.read_csv("tests/data/released/combined-forecast.csv").drop(columns=["unique_id", "ds"])
    for same in (model, pickle.loads(pickle.dumps(model))):
        np.testing.assert_allclose(same.forecast(12)[expected.columns], expected, rtol=1e-10)


ENDLESS = """
import numpy as np, nonstat
def started(done, total):
    print("started", flush=True)
try:
    nonstat.forecast(np.random.default_rng(1).normal(size=(200, 20_000)), period=12, threads=1, progress=started)
except KeyboardInterrupt:
    print("interrupted")
"""


def test_progress_is_reported_and_ctrl_c_stops_a_run():
    script = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)" + ENDLESS
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "started\n"
        process.send_signal(signal.SIGINT)
        assert "interrupted\n" in process.stdout.readlines()
    assert process.returncode == 0


def transforms_and_algebra(length):
    values = np.random.default_rng(length).normal(size=length)
    return nonstat.ssa(values, window=length // 2, modes=3).table.tolist()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_is_safe_while_another_thread_computes():
    stop = threading.Event()

    def churn():
        length = 500
        while not stop.is_set():
            transforms_and_algebra(length := 500 + (length + 7) % 1400)

    expected = transforms_and_algebra(700)
    thread = threading.Thread(target=churn)
    thread.start()
    try:
        for _ in range(10):
            with multiprocessing.get_context("fork").Pool(1) as pool:
                assert pool.apply_async(transforms_and_algebra, [700]).get(timeout=120) == expected
    finally:
        stop.set()
        thread.join()


def test_import_loads_no_frame_library():
    script = "import sys, nonstat; print({'pandas', 'polars', 'pyarrow', 'narwhals'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_the_modules_import_in_no_circle():
    imports = {
        f"nonstat.{file.stem}": {
            n.module for n in ast.walk(ast.parse(file.read_text())) if isinstance(n, ast.ImportFrom)
        }
        for file in Path("python/nonstat").glob("_[a-z]*.py")
    }
    order = list(graphlib.TopologicalSorter(imports).static_order())
    assert order.index("nonstat._xarray") < order.index("nonstat._run") < order.index("nonstat._model")
