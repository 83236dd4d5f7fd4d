"""What Python adds to the library's time. Run with build/venv/bin/python, after building the target python_bench."""

import json
import os
import subprocess
import sys
import tempfile
import timeit
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import process_time

from harness import ROOT, print_table, time_call

# isort: split
import numpy as np
import pandas as pd
import polars as pl

import nonstat

METHODS = {"combined": {}, "arima": {"method": "arima"}, "fixed": {"order": (0, 1, 1)}}


def monthly_panel(count: int, length: int, first: int = 0) -> pd.DataFrame:
    """Seasonal random walks with noise."""
    random = np.random.default_rng(first)
    season = random.uniform(0, 8, (count, 1)) * np.sin(np.arange(length) * np.pi / 6)
    values = 100 + season + random.normal(size=(count, length)).cumsum(axis=1) + random.normal(size=(count, length))
    ids = np.repeat([f"s{first + i}" for i in range(count)], length)
    dates = np.tile(pd.date_range("2010-01-01", periods=length, freq="MS"), count)
    return pd.DataFrame({"unique_id": ids, "ds": dates, "y": values.ravel()})


def library_seconds(method: str, frame: pd.DataFrame) -> float:
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(path := Path(folder) / "panel.csv", index=False)
        line = [ROOT / "build/bench/python_bench", f"--benchmark_filter={method}", "--benchmark_format=json"]
        line += ["--benchmark_min_time=0.1", "--benchmark_repetitions=3"]
        output = subprocess.run(line, env=os.environ | {"NONSTAT_PANEL": str(path)}, capture_output=True, check=True)
    return min(run["cpu_time"] for run in json.loads(output.stdout)["benchmarks"][:3]) / 1e9


def panels() -> None:
    rows = []
    for method, count in (("combined", 200), ("arima", 1000), ("fixed", 5000)):
        frame = monthly_panel(count, 120)
        library = library_seconds(method, frame)
        run = partial(nonstat.forecast, horizon=12, threads=1, **METHODS[method])
        ratios = [time_call(partial(run, data)) / library for data in (frame, pl.from_pandas(frame))]
        rows.append([method, count, library, *ratios])
    print_table(["Method", "Series", "Library, s", "pandas / library", "Polars / library"], rows)


def micros(call: Callable[[], object]) -> float:
    return min(timeit.repeat(call, timer=process_time, number=50, repeat=100)) / 50 * 1e6


def small_calls() -> None:
    values = monthly_panel(1, 100).y.to_numpy()
    library = library_seconds("fixed", pd.DataFrame({"ds": range(1, 101), "y": values})) * 1e6
    whole = micros(lambda: nonstat.forecast(values, order=(0, 1, 1), horizon=12))
    test = micros(lambda: nonstat.test("ljung-box", values, lags=10).p_value)
    rows = [["forecast, fixed order", whole, library, whole - library], ["ljung-box, to its p-value", test, "", ""]]
    print_table(["100 values in an array", "Python, µs", "Library, µs", "Added, µs"], rows)


def milliseconds(statement: str) -> float:
    script = f"import time; start = time.process_time(); {statement}; print(time.process_time() - start)"
    return 1000 * min(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(5))


if __name__ == "__main__":
    warnings.simplefilter("ignore", nonstat.NonstatWarning)
    panels()
    small_calls()
    statements = ("import nonstat", "from nonstat import forecast", "import numpy")
    print_table(["Statement", "ms"], [[f"`{statement}`", milliseconds(statement)] for statement in statements])
