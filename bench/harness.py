"""What the benchmark scripts share: timing processes and calls on one thread, and printing the comparison."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NONSTAT = ROOT / "build" / "nonstat"

# Import this module before NumPy, which reads these when it loads.
for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"):
    os.environ[name] = "1"


@dataclass(frozen=True)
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
    return min(runs, key=lambda run: run.cpu_seconds)


def time_call(call: Callable[[], object], repeats: int = 3) -> float:
    """The least CPU seconds that a call took."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        call()
        seconds.append(time.process_time() - start)
    return min(seconds)


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Prints a Markdown table, with numbers to four digits."""
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in row) + " |")
    print(flush=True)
