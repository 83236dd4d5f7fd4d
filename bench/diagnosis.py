"""Times the tests and descriptions beside R, statsmodels and arch, and measures memory on a million points.

Needs build/nonstat and build/bench/diagnosis_bench; R with urca, tseries, car and forecast; statsmodels and arch.
"""

import json
import subprocess
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path

from harness import NONSTAT, ROOT, print_table, time_call, time_process

# isort: split
import numpy as np
from arch import unitroot
from scipy import signal, stats
from statsmodels.stats.diagnostic import acorr_ljungbox
from statsmodels.tsa import arima_process, stattools

SIZES = (500, 20_000)

R_CALLS = {
    "ljung-box": 'Box.test(y, 10, "Ljung-Box")',
    "box-pierce": "Box.test(y, 10)",
    "adf": "tseries::adf.test(y, k = 4)",
    "dfgls": 'urca::ur.ers(y, model = "trend")',
    "ers": 'urca::ur.ers(y, "P-test")',
    "kpss": "urca::ur.kpss(y, use.lag = 5)",
    "pp": "tseries::pp.test(y)",
    "sp": "urca::ur.sp(y)",
    "box-cox": "summary(car::powerTransform(y))",
    "guerrero": "forecast::BoxCox.lambda(ts(y, frequency = 12))",
    "acf-pacf": "{acf(y, 40, plot = FALSE); pacf(y, 40, plot = FALSE)}",
    "spectrum": "{spec.pgram(y, taper = 0, plot = FALSE); spec.pgram(y, spans = 11, plot = FALSE)}",
    "simulate": "arima.sim(list(ar = 0.5, ma = 0.4), length(y))",
}

R_TIMER = """
y <- scan("{path}", quiet = TRUE)
seconds <- function(f) suppressMessages(suppressWarnings({{
  f(); count <- 1
  while ((used <- sum(system.time(for (i in 1:count) f(), gcFirst = FALSE)[1:2])) < 0.08) count <- count * 3
  used / count
}}))
"""


def python_calls(y: np.ndarray) -> dict[tuple[str, str], Callable[[], object]]:
    return {
        ("ljung-box", "statsmodels"): lambda: acorr_ljungbox(y, lags=[10]),
        ("adf", "statsmodels"): lambda: stattools.adfuller(y, 4, "ct", autolag=None),
        ("adf", "arch"): lambda: unitroot.ADF(y, 4, "ct").pvalue,
        ("adf-aic", "arch"): lambda: unitroot.ADF(y, trend="ct", low_memory=True).pvalue,
        ("dfgls", "arch"): lambda: unitroot.DFGLS(y, 4, "ct").pvalue,
        ("kpss", "statsmodels"): lambda: stattools.kpss(y, nlags=5),
        ("pp", "arch"): lambda: unitroot.PhillipsPerron(y, 5, "ct").pvalue,
        ("za", "statsmodels"): lambda: stattools.zivot_andrews(y, maxlag=4, autolag=None),
        ("za", "arch"): lambda: unitroot.ZivotAndrews(y, 4).pvalue,
        ("box-cox", "scipy"): lambda: stats.boxcox(y, alpha=0.05),
        ("simulate", "statsmodels"): lambda: arima_process.arma_generate_sample([1, -0.5], [1, 0.4], len(y)),
    }


def peer_seconds(n: int, folder: Path) -> dict[tuple[str, str], float]:
    y = signal.lfilter([1], [1, -0.5], np.random.default_rng(1).normal(size=n)).cumsum()
    y += 10 - y.min()
    np.savetxt(folder / "y.txt", y)
    script = R_TIMER.format(path=folder / "y.txt")
    script += "".join(f'cat(seconds(function() {call}), "\\n")\n' for call in R_CALLS.values())
    printed = subprocess.run(["Rscript", "-"], input=script, capture_output=True, text=True, check=True).stdout
    seconds = {(job, "R"): float(text) for job, text in zip(R_CALLS, printed.split(), strict=True)}
    for key, call in python_calls(y).items():
        first = time_call(call, repeats=1)
        seconds[key] = first if first > 0.5 else time_call(call, repeats=10)
    return seconds


def our_seconds(n: int) -> dict[str, float]:
    flags = (f"--benchmark_filter=/{n}$", "--benchmark_min_time=0.05", "--benchmark_format=json")
    runs = json.loads(time_process(ROOT / "build/bench/diagnosis_bench", *flags).output)["benchmarks"]
    return {run["name"].split("/")[0]: run["cpu_time"] * 1e-6 for run in runs}


def compare(n: int, folder: Path) -> None:
    peers = peer_seconds(n, folder)
    rows: list[list[object]] = []
    for job, ours in our_seconds(n).items():
        rivals = [(seconds, peer) for (name, peer), seconds in peers.items() if name == job]
        against = [min(rivals)[1], min(rivals)[0] * 1e3, min(rivals)[0] / ours] if rivals else ["", "", ""]
        rows.append([job, ours * 1e3, *against])
    print_table([f"n = {n}", "nonstat, ms", "Fastest peer", "Its ms", "Ratio"], rows)


def measure_memory(folder: Path) -> None:
    path = folder / "million.csv"
    time_process(NONSTAT, "simulate", "--ar", 0.5, "--mean", 50, "--length", 1_000_000, "--output", path)
    rows = []
    for job in ("test white", "test stationarity", "test za", "test unit-root", "describe", "transform"):
        usage = time_process(NONSTAT, *job.split(), path, "--threads", 1, "--output", folder / "out.json")
        rows.append([job, usage.cpu_seconds, usage.peak_megabytes])
    print_table(["A million points, file to JSON", "Seconds", "Peak MB"], rows)


def main() -> None:
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        for n in SIZES:
            compare(n, Path(folder))
        measure_memory(Path(folder))


if __name__ == "__main__":
    main()
