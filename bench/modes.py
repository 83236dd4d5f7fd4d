"""Times EOFs and singular spectrum analysis beside SciPy and eofs.

Usage: modes.py [--eofs] [--sst sst_ndjfm_anom.nc]
"""

import argparse
import io
import json
import os
import subprocess
import tempfile
from pathlib import Path

from harness import NONSTAT, ROOT, print_table, time_call, time_process

# isort: split
import numpy as np
from scipy import fft
from scipy.io import netcdf_file
from scipy.sparse.linalg import LinearOperator, svds


def ours(case: str, values: np.ndarray) -> tuple[float, float, float]:
    """CPU seconds, the last value found, and peak megabytes."""
    with tempfile.NamedTemporaryFile() as file:
        np.array(values.shape, dtype=float).tofile(file.name)
        with open(file.name, "ab") as rest:
            values.tofile(rest)
        os.environ["NONSTAT_BENCH_DATA"] = file.name
        flags = ["--benchmark_format=json", "--benchmark_min_time=0.01", "--benchmark_repetitions=3"]
        usage = time_process(ROOT / "build/bench/modes_bench", f"--benchmark_filter={case}", *flags)
    best = min(json.loads(usage.output)["benchmarks"][:3], key=lambda run: run["cpu_time"])
    return best["cpu_time"] * 1e-9, best["last"], usage.peak_megabytes


def field_row(name: str, field: np.ndarray, with_eofs: bool) -> list[object]:
    seconds, last, memory = ours("field/rows", field)
    by_columns = ours("field/columns", field.T.copy())[0]
    centred = field - field.mean(axis=0)
    values: list[float] = []
    # svds squares its tolerance, so this asks for our relative residual of 1e-10.
    peer = time_call(lambda: values.append(svds(centred, 10, tol=1e-5, random_state=1)[1].min()), 2)
    gap = abs(last * (len(field) - 1) / values[0] ** 2 - 1)
    slow: object = ""
    if with_eofs:
        from eofs.standard import Eof

        slow = time_call(lambda: Eof(field).eofs(neofs=10), 1) / seconds
    return [name, seconds, by_columns, peer, peer / seconds, slow, gap, memory * 2**20 / field.nbytes]


def series_row(name: str, y: np.ndarray) -> list[object]:
    seconds, last, _ = ours("ssa/decompose", y[None])
    window, size = (len(y) + 1) // 2, fft.next_fast_len(len(y), real=True)
    spectrum = fft.rfft(y, size)

    def multiply(x: np.ndarray) -> np.ndarray:
        return fft.irfft(spectrum * fft.rfft(x.ravel(), size).conj(), size)[: len(y) - len(x) + 1]

    hankel = LinearOperator((window, len(y) - window + 1), multiply, multiply, dtype=float)
    values: list[float] = []
    peer = time_call(lambda: values.append(svds(hankel, 20, tol=1e-5, random_state=1)[1].min()), 1)
    return [name, seconds, ours("ssa/reconstruct", y[None])[0], peer, peer / seconds, abs(last / values[0] - 1)]


def sst_fractions(path: Path) -> list[float]:
    with netcdf_file(path, mmap=False) as file:
        sst, latitudes = file.variables["sst"][:].astype(float), file.variables["latitude"][:]
    text = io.StringIO()
    np.savetxt(text, np.where(sst > 1e19, np.nan, sst).reshape(len(sst), -1), delimiter=",")
    listed = ",".join(map(str, np.repeat(latitudes, sst.shape[2])))
    command = [str(NONSTAT), "eof", "-", "--modes=3", f"--latitudes={listed}", "--format=json"]
    return json.loads(subprocess.check_output(command, input=text.getvalue(), text=True))["variance_fraction"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--eofs", action="store_true", help="time eofs on the first field, which is slow")
    parser.add_argument("--sst", type=Path, help="the Pacific field of eofs's examples")
    options = parser.parse_args()
    if options.sst:
        print("SST variance fractions:", sst_fractions(options.sst), end="\n\n")
    normal = np.random.default_rng(1).standard_normal
    rows = []
    for m, p, rank, decay in [
        (2000, 10_000, 20, 0.8),
        (2000, 10_000, 40, 1),
        (500, 3000, 0, 1),
        (20_000, 300, 10, 0.7),
    ]:
        field = normal((m, rank)) * decay ** np.arange(rank) @ normal((rank, p)) + normal((m, p))
        rows.append(field_row(f"{m} x {p}, {rank} modes, decay {decay}", field, options.eofs and not rows))
    print_table(["10 modes", "s", "s, by columns", "svds, s", "svds/ours", "eofs/ours", "gap", "memory/data"], rows)

    t, noise = np.arange(100_000), normal(100_000)
    cycles = [np.sin(2 * np.pi * t / (7.3 * 1.7**k)) * 0.8**k for k in range(10)]
    series = {"10 cycles": sum(cycles) + noise, "random walk": noise.cumsum(), "2 cycles": sum(cycles[:2]) + noise}
    header = ["20 components", "s", "s, reconstructed too", "svds by FFT, s", "svds/ours", "gap"]
    print_table(header, [series_row(name, y) for name, y in series.items()])


if __name__ == "__main__":
    main()
