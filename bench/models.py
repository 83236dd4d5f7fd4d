"""Long-memory, local and state-space models beside fracdiff and statsmodels."""

import json
import tempfile
from pathlib import Path

from harness import NONSTAT, ROOT, print_table, time_call, time_process

# isort: split
import numpy as np
from statsmodels.tsa.api import UnobservedComponents


def fracdiff_ms(length: int) -> float:
    repeats = 400_000 // length
    script = f"""y = fracdiff::fracdiff.sim({length}, d = 0.3)$series
        cat(system.time(for (i in 1:{repeats}) fracdiff::fracdiff(y))[1])"""
    return 1e3 * float(time_process("Rscript", "-e", script).output) / repeats


def statsmodels_ms(states: int) -> float:
    y = np.random.default_rng().normal(size=20_000).cumsum()
    model = UnobservedComponents(y, "lltrend", seasonal=12 if states > 2 else None, use_exact_diffuse=True)
    model.update(np.ones(model.k_params))
    model.ssm.set_smoother_output(0, smoother_state=True, smoother_state_cov=True)
    return 1e3 * time_call(model.ssm.smooth)


def main(folder: Path) -> None:
    output = time_process(ROOT / "build/bench/models_bench", "--benchmark_format=json").output
    rows: list[list[object]] = []
    for entry in json.loads(output)["benchmarks"]:
        kind, size = entry["name"].split("/")
        peer = {"whittle": fracdiff_ms, "smoother": statsmodels_ms}.get(kind)
        ours, theirs = entry["cpu_time"] / 1e6, peer(int(size)) if peer else None
        rows.append([entry["name"], ours, theirs or "", theirs / ours if theirs else ""])
    print_table(["Job", "nonstat, ms", "Peer, ms", "Ratio"], rows)

    path = folder / "long.csv"
    time_process(NONSTAT, "simulate", "--curves", "d:0.35:-0.25", "--length", 100_000, "--output", path)
    jobs = [["--method", "arfima"], ["--order", "0,0,0", "--vary", "d:1,sigma:1"]]
    usage = [time_process(NONSTAT, "forecast", path, *job) for job in jobs]
    print_table(
        ["forecast, 100,000 values", "Seconds", "MB"],
        [[" ".join(job), used.cpu_seconds, used.peak_megabytes] for job, used in zip(jobs, usage, strict=True)],
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
