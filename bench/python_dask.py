"""Forecasts a panel in Parquet files on Dask workers of one thread each, on loopback, and writes Parquet."""

import argparse
import resource
import tempfile
import time
import warnings
from pathlib import Path

from harness import print_table

# isort: split
import dask.dataframe as dd
import numpy as np
from distributed import Client, LocalCluster
from inputs import panel

import nonstat

SERIES_PER_FILE = 5000


def cpu_seconds() -> float:
    return time.process_time()


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure(folder: Path, workers: int, method: str) -> list[object]:
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": scheduler}
    with LocalCluster(n_workers=workers, threads_per_worker=1, **local) as cluster, Client(cluster) as client:
        warnings.simplefilter("ignore", nonstat.NonstatWarning)
        client.run(warnings.simplefilter, "ignore", nonstat.NonstatWarning)
        start, own, before = time.perf_counter(), time.process_time(), sum(client.run(cpu_seconds).values())
        result = nonstat.forecast(dd.read_parquet(folder / "panel"), horizon=12, method=method)
        result.to_parquet(folder / f"forecasts{workers}", write_index=False)
        wall, own = time.perf_counter() - start, time.process_time() - own
        used = sum(client.run(cpu_seconds).values()) - before
        done = len(dd.read_parquet(folder / f"forecasts{workers}")) // 12
        return [workers, done, wall, used, own, max(client.run(peak_megabytes).values())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--series", type=int, default=100_000)
    parser.add_argument("--length", type=int, default=120)
    parser.add_argument("--method", default="combined")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).joinpath("panel").mkdir()
        for first in range(0, given.series, SERIES_PER_FILE):
            count = min(SERIES_PER_FILE, given.series - first)
            table = panel(given.length, first=first)(np.random.default_rng(first), count)
            table.to_pandas().to_parquet(folder / "panel" / f"{first}.parquet")
        rows = [measure(folder, workers, given.method) for workers in (1, 2)]
    print_table(["Workers", "Series", "Wall, s", "Workers' CPU, s", "Scheduler's CPU, s", "Worker's peak, MB"], rows)


if __name__ == "__main__":
    main()
