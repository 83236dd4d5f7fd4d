"""What the benchmark scripts share: timing processes on one thread, and printing the comparison."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NONSTAT = ROOT / "build" / "nonstat"

# Import this module before NumPy, which reads these when it loads.
for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS", "RAYON_NUM_THREADS"):
    os.environ[name] = "1"


@dataclass(frozen=True, order=True)
class Usage:
    """What one process used, and what it printed."""

    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float
    output: str


def time_process(*command: object, repeats: int = 1) -> Usage:
    """Runs a command to its end and keeps the quickest run.

    GNU time reports the memory, because a child of this process would count our own pages as its peak.
    """
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
            start = time.perf_counter()
            process = subprocess.Popen(["/usr/bin/time", "-f", "%M", *map(str, command)], stdout=out, stderr=err)
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - start
            out.seek(0)
            err.seek(0)
            messages = err.read()
            if status != 0:
                raise RuntimeError(f"{command} failed:\n{messages}")
            runs.append(Usage(usage.ru_utime + usage.ru_stime, wall, int(messages.split()[-1]) / 1024, out.read()))
    return min(runs)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints a Markdown table, with numbers to four digits, and each row as it comes."""
    for row in chain([header, ["---"] * len(header)], rows):
        cells = (f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)
    print(flush=True)
