"""Fixed-order ARIMA fits beside gretl, the maximum beside R's, and growth with the length."""

import csv
import io
import json
import os
import tempfile
from pathlib import Path

from harness import NONSTAT, ROOT, print_table, time_process

# isort: split
import numpy as np
from scipy.signal import lfilter

RANDOM = np.random.default_rng()


def factor(plain: float, seasonal: float, period: int) -> np.ndarray:
    return np.convolve([1, plain], [1, *[0] * (period - 1), seasonal])


def draw(ar: object, ma: object, length: int) -> np.ndarray:
    return lfilter(ma, ar, RANDOM.normal(size=length + 1000))[1000:]


def against_gretl(folder: Path) -> None:
    passengers = np.loadtxt(ROOT / "examples/air_passengers.csv", delimiter=",", skiprows=1, usecols=1)
    daily_ar = np.convolve(factor(-0.7, -0.3, 24), factor(0, -1, 24))
    cases = {
        "airline": (np.log(passengers), 12, "0 1 1 ; 0 1 1 ; y --nc", 200),
        "long": (draw([1, -0.9, 0.4], [1, 0.3, 0.2], 100_000), 1, "2 0 2 ; y", 3),
        "daily": (draw(daily_ar, factor(0.3, -0.7, 24), 960), 24, "1 0 1 ; 1 1 1 ; y --nc", 20),
        "weekly": (draw(factor(-1, -1, 168), factor(-0.4, -0.6, 168), 2000), 168, "0 1 1 ; 0 1 1 ; y --nc", 10),
    }
    for name, (values, *_) in cases.items():
        np.savetxt(folder / f"{name}.txt", values)
        np.savetxt(folder / f"{name}.csv", values, header="y", comments="")
    os.environ["NONSTAT_BENCH_DATA"] = str(folder)
    output = time_process(ROOT / "build/bench/arima_bench", "--benchmark_format=json").output
    ours = {entry["name"]: entry for entry in json.loads(output)["benchmarks"]}

    rows = []
    for name, (_, period, model, repeats) in cases.items():
        usage = []
        start = "1:1" if period > 1 else "1"
        for count in (1, repeats + 1):  # The difference leaves gretl's start-up and reading out.
            (folder / "fit.inp").write_text(
                f'set verbose off\nopen "{folder}/{name}.csv" --quiet\nsetobs {period} {start} --special-time-series\n'
                f'loop {count}\narima {model} --quiet\nendloop\nprintf "%.4f\\n", $lnl\n'
            )
            usage.append(time_process("gretlcli", "-b", "-q", folder / "fit.inp", repeats=3))
        theirs = 1e3 * (usage[1].cpu_seconds - usage[0].cpu_seconds) / repeats
        own = ours[f"fit/{name}"]
        gain = own["log_likelihood"] - next(float(word) for word in usage[0].output.split() if "." in word[-5:-4])
        rows.append([name, own["cpu_time"] / 1e6, theirs, theirs / own["cpu_time"] * 1e6, round(gain, 3)])
    print_table(["Fit", "nonstat, ms", "gretl, ms", "Ratio", "Log-likelihood over gretl's"], rows)
    print_table(
        ["Kernel", "GFLOP/s"], [[name, entry["flops"] / 1e9] for name, entry in ours.items() if "flops" in entry]
    )


def random_factor() -> list[float]:
    first, second = RANDOM.uniform(-0.9, 0.9, 2)
    return [1, -first * (1 - second), -second]


def against_r(folder: Path, count: int = 1000) -> None:
    series = [draw(random_factor(), random_factor(), 60) for _ in range(count)]
    lines = [f"{i},{t},{y}" for i, values in enumerate(series) for t, y in enumerate(values)]
    (folder / "arma.csv").write_text("\n".join(["unique_id,ds,y", *lines]))
    output = time_process(NONSTAT, "fit", folder / "arma.csv", "--order", "2,0,2", "--period", 1).output
    ours = np.array([float(row["log_likelihood"]) for row in csv.DictReader(io.StringIO(output))])
    script = f"""d = read.csv("{folder}/arma.csv")
        for (y in split(d$y, d$unique_id))
          cat(tryCatch(suppressWarnings(arima(y, c(2,0,2)))$loglik, error = function(e) NaN), "")"""
    gain = ours - np.array(time_process("Rscript", "-e", script).output.split(), dtype=float)
    shares = [float(np.mean(gain < -0.01)), float(np.mean(gain > 0.01)), float(np.mean(np.isnan(gain)))]
    print_table(["ARMA(2,2), 60 values", "Below R's maximum", "Above it", "R failed"], [[f"{count} series", *shares]])


def growth(folder: Path) -> None:
    rows = []
    for length in (10_000, 100_000, 1_000_000):
        np.savetxt(folder / "one.csv", draw([1, -1.5, 0.5], [1, 0.3], length), fmt="%.4f")
        for method in ("arima", "combined"):
            usage = time_process(NONSTAT, "forecast", folder / "one.csv", "--method", method, "--threads", 1)
            rows.append([length, method, usage.cpu_seconds, usage.peak_megabytes])
    print_table(["Values", "Method", "Seconds", "MB"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        for part in (against_gretl, against_r, growth):
            part(Path(name))
