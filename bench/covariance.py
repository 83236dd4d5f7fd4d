"""Times smoothing, Toeplitz solves and kriging beside the peers, on inputs of the same kind and size.

Usage: python bench/covariance.py, after building covariance_bench. Needs celerite2, scipy, statsmodels, and R with
fields and gstat. The slowest peers run on part of the job, and their times are scaled up as each row says.
"""

import json

import harness

# isort: split
import celerite2
import numpy as np
import scipy.linalg
from statsmodels.tsa.statespace.kalman_smoother import SMOOTHER_STATE, SMOOTHER_STATE_COV, KalmanSmoother

RANDOM = np.random.default_rng(1)


def ours(name: str) -> tuple[float, float]:
    """CPU seconds and peak megabytes of one benchmark."""
    program = harness.ROOT / "build" / "bench" / "covariance_bench"
    usage = harness.time_process(program, f"--benchmark_filter=^{name}$", "--benchmark_format=json")
    return json.loads(usage.output)["benchmarks"][0]["cpu_time"] / 1000, usage.peak_megabytes


def celerite(n: int) -> float:
    times, y = np.cumsum(RANDOM.uniform(0.1, 1.9, n)), RANDOM.normal(size=n)
    term = celerite2.terms.Matern32Term(sigma=1, rho=10 * 3**0.5)
    return harness.time_call(lambda: celerite2.GaussianProcess(term, t=times, diag=0.25).predict(y))


def statsmodels(n: int) -> float:
    r = RANDOM.uniform(0.1, 1.9, n) / 10
    transition = np.exp(-r) * np.array([[1 + r, r], [-r, 1 - r]])
    model = KalmanSmoother(k_endog=1, k_states=2, smoother_output=SMOOTHER_STATE | SMOOTHER_STATE_COV)
    model.bind(RANDOM.normal(size=(n, 1)))
    model["design"], model["obs_cov"], model["selection"] = [[1, 0]], [[0.25]], np.eye(2)
    model["transition"] = transition
    model["state_cov"] = np.eye(2)[:, :, None] - np.einsum("ikt,jkt->ijt", transition, transition)
    model.initialize_known(np.zeros(2), np.eye(2))
    return harness.time_call(model.smooth, repeats=1)


def levinson(n: int) -> float:
    column = np.exp(-np.arange(n) / 50) / 1.1 + 1e-30
    column[0] = 1
    return harness.time_call(lambda: scipy.linalg.solve_toeplitz(column, RANDOM.normal(size=n)), repeats=1)


def r_seconds(package: str, n: int, m: int, call: str) -> float:
    script = f"""suppressMessages(library({package})); d <- data.frame(x = runif({n}), y = runif({n}), z = rnorm({n}))
        t <- data.frame(x = runif({m}), y = runif({m})); cat(sum(system.time({{{call}}})[1:2]))"""
    return float(harness.time_process("Rscript", "-e", script).output)


def main() -> None:
    fields = "f <- mKrig(as.matrix(d[1:2]), d$z, aRange = 0.2, lambda = 0.1); t <- as.matrix(t); "
    fields += "predict(f, t); predictSE(f, t)"
    gstat = "krige(z ~ 1, ~x + y, d, t, vgm(1, 'Exp', 0.2, 0.1), nmax = 32, debug.level = 0)"
    jobs = [
        ("smooth_million/variances:0", "celerite2", celerite(10**6)),
        ("smooth_million/variances:1", "statsmodels", statsmodels(10**6)),
        ("toeplitz_solve/long_memory:0", "scipy, 16 times n = 25,000", 16 * levinson(25_000)),
        ("kriging/2000/10000/2000", "fields", r_seconds("fields", 2000, 10**4, fields)),
        ("kriging/100000/100000/32", "gstat", r_seconds("gstat", 10**5, 10**5, gstat)),
    ]
    rows = []
    for name, peer, theirs in jobs:
        seconds, megabytes = ours(name)
        rows.append([name, seconds, megabytes, peer, theirs, theirs / seconds])
    harness.print_table(["Job", "nonstat s", "MB", "Peer", "Peer s", "Ratio"], rows)


if __name__ == "__main__":
    main()
