"""Times reading a panel, with its dates parsed and its series grouped, beside pandas doing the same.

Usage: python bench/reading.py [MILLIONS_OF_ROWS ...]
"""

import sys
import tempfile
from pathlib import Path

from harness import NONSTAT, print_table, time_process

# isort: split
import numpy as np

PANDAS = """
import sys, time, pandas
start = time.process_time()
frame = pandas.read_csv(sys.argv[1], parse_dates=["ds"])
series = [(name, rows["ds"].to_numpy(), rows["y"].to_numpy()) for name, rows in frame.groupby("unique_id", sort=False)]
print(time.process_time() - start)
"""


def write_panel(path: Path, rows: int, length: int, by_date: bool) -> None:
    """Daily series of one length: one after another, or all of them for each date in turn."""
    days = (np.datetime64("2015-01-01") + np.arange(length)).astype(str).tolist()
    names = [f"item_{k}" for k in range(rows // length)]
    random = np.random.default_rng(1)
    with path.open("w") as file:
        file.write("unique_id,ds,y\n")
        for outer in days if by_date else names:
            keys = [f"{name},{outer}" for name in names] if by_date else [f"{outer},{day}" for day in days]
            values = random.normal(500, 50, len(keys)).tolist()
            file.write("".join(f"{key},{value:.3f}\n" for key, value in zip(keys, values, strict=True)))


def main() -> None:
    table = []
    sizes = [int(float(millions) * 1e6) for millions in sys.argv[1:] or ["1", "3", "10"]]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "panel.csv"
        for rows, by_date in [*((rows, False) for rows in sizes), (sizes[-1], True)]:
            write_panel(path, rows, 1000, by_date)
            ours = time_process(NONSTAT, "inspect", path, "--period", 1, "--threads", 1, repeats=3)
            peer = time_process(sys.executable, "-c", PANDAS, path)
            seconds = float(peer.output)
            memory = [usage.peak_megabytes * 2**20 / rows for usage in (ours, peer)]
            order = "by date" if by_date else "by series"
            table.append([rows, order, ours.cpu_seconds, seconds, seconds / ours.cpu_seconds, *memory])
    print_table(["rows", "order", "nonstat s", "pandas s", "ratio", "nonstat bytes/row", "pandas bytes/row"], table)
    start = time_process(NONSTAT, "inspect", NONSTAT.parent.parent / "examples/air_passengers.csv", repeats=20)
    print(f"Starting, and inspecting 144 rows: {1000 * start.cpu_seconds:.1f} ms")


if __name__ == "__main__":
    main()
