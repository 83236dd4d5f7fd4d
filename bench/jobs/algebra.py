"""What the library and Python have, and the command has not. library_calls.cpp holds the same calls in C++."""

from dataclasses import replace

from inputs import Maker, arma, with_gaps
from job import Job, Peer, python, r

LINALG = "from scipy import linalg"
WALK, NOISE = arma([1, -1]), arma()
EXPONENTIAL = "c = np.exp(-np.arange(n) / 50) + 1e-30; c[0] = 1.1"
LONG_MEMORY = "k = np.arange(1, n); c = np.cumprod([1, *((k - 0.6) / (k - 0.4))])"
MATRIX = "C = np.exp(-abs(np.arange(n)[:, None] - np.arange(n)) / 50); N = C + 0.1 * np.eye(n)"


def structural(name: str, data: Maker, states: int, method: str) -> Job:
    """A local linear trend, with a season of dummies beyond two states. Every variance is 1."""
    matrices = (
        f"m = {states}; Z = np.zeros((1, m)); Z[0, :3:2] = 1; Q = np.diag(np.arange(m) < 3) * 1.0; "
        "T = np.eye(m, k=-1); T[1:3] = 0; T[0, :2] = T[1, 1] = 1; T[2:3, 2:] = -1"
    )
    in_r = (
        f"m = {states}; T = matrix(0, m, m); T[1, 1:2] = T[2, 2] = 1; if (m > 2) {{T[3, 3:m] = -1; "
        "T[cbind(4:m, 3:(m - 1))] = 1}; model = list(Z = 1:m %in% c(1, 3) + 0, a = numeric(m), T = T, h = 1, "
        "V = diag(1:m <= 3) + 0, P = diag(1e7, m), Pn = diag(1e7, m))"
    )
    smooth = method == "smooth"
    peers = (
        python(
            "from statsmodels.tsa.statespace.structural import UnobservedComponents",
            f"model.ssm.{method}()",
            "r.smoothed_state[0, -1]" if smooth else "r.filtered_state[0, -1]",
            f"model = UnobservedComponents(y, 'lltrend', seasonal={states - 1 if states > 2 else None}); "
            "model.update(np.ones(model.k_params)); "
            "model.ssm.set_smoother_output(0, smoother_state=True, smoother_state_cov=True)",
        ),
        r(
            "stats",
            f"Kalman{'Smooth' if smooth else 'Run'}(y, model)",
            f"r${'smooth' if smooth else 'states'}[n, 1]",
            in_r,
        ),
    )
    model = "nonstat.state_space.StateSpace(design=Z, observation_noise=1, transition=T, state_noise=Q)"
    answer = "r.mean[-1, 0]" if smooth else "r.states.mean[-1, 0]"
    calls = {"library": f"{method}_states {states}", "python": f"model.{method}(y)"}
    return Job(
        f"state-space/{name}", data, (100, 5000), "", peers, answer, setup=f"{matrices}; model = {model}", **calls
    )


def estimation(name: str, sizes: tuple[int, int], setup: str, call: str, answer: str, *peers: Peer) -> Job:
    peers = tuple(replace(peer, setup=setup) for peer in peers)
    calls = {"library": name.replace("-", "_"), "python": f"nonstat.estimation.{call}"}
    return Job(f"algebra/{name}", NOISE, sizes, "", peers, answer, setup=setup, **calls)


LEVINSON = python(LINALG, "linalg.solve_toeplitz(c, y)")
WIENER = f"""{LINALG}
def wiener(L): \
W = linalg.solve_triangular(L, C, lower=True); \
return W.T @ linalg.solve_triangular(L, y, lower=True), 1 - (W * W).sum(0)"""

JOBS = [
    structural("smooth-2", WALK, 2, "smooth"),
    structural("smooth-13", WALK, 13, "smooth"),
    structural("smooth-13-gaps", with_gaps(WALK, 0.2), 13, "smooth"),
    structural("filter-13-gaps", with_gaps(WALK, 0.2), 13, "filter"),
    estimation("toeplitz", (100, 10_000), EXPONENTIAL, "solve_toeplitz(c, y)", "r", LEVINSON),
    estimation("toeplitz-long-memory", (100, 10_000), LONG_MEMORY, "solve_toeplitz(c, y)", "r", LEVINSON),
    estimation(
        "toeplitz-determinant",
        (100, 1000),
        LONG_MEMORY,
        "toeplitz_log_determinant(c)",
        "r",
        python(LINALG, "2 * np.log(linalg.cholesky(linalg.toeplitz(c)).diagonal()).sum()"),
    ),
    estimation(
        "circulant",
        (100, 10_000),
        "c = np.exp(-np.minimum(np.arange(n), np.arange(n, 0, -1)) / 5) + 1e-30",
        "solve_circulant(c, y)",
        "r",
        python(LINALG, "linalg.solve_circulant(c, y)"),
    ),
    estimation(
        "wiener",
        (20, 100),
        MATRIX,
        "wiener_estimate(N, C, C.diagonal(), y)",
        "r.estimates",
        python(WIENER, "wiener(linalg.cholesky(N, lower=True))", "r[0]"),
    ),
    estimation(
        "karhunen-loeve",
        (20, 100),
        MATRIX,
        "karhunen_loeve(C, 10)",
        "r.variances",
        python(LINALG, "linalg.eigh(C, subset_by_index=(n - 10, n - 1))", "r[0][::-1]"),
    ),
]
