"""Smoothing, trends, kriging and modes. The size counts the values, or the columns of a field."""

from inputs import airline, arma, cycles, field, fractional, scattered, uneven, with_gaps, with_line, with_regressors
from job import Job, gretl, python, r
from jobs.forecasts import TWENTY

MATERN = """\
from statsmodels.tsa.statespace.kalman_smoother import KalmanSmoother
def smooth(t, y): \
r = np.diff(t, append=t[-1]) / 10; T = np.exp(-r) * np.array([[1 + r, r], [-r, 1 - r]]); \
m = KalmanSmoother(1, 2, smoother_output=3); m.bind(y[:, None].copy()); \
m['design'], m['obs_cov'], m['selection'], m['transition'] = [[1, 0]], [[0.25]], np.eye(2), T; \
m['state_cov'] = np.eye(2)[:, :, None] - np.einsum('ikt,jkt->ijt', T, T); \
m.initialize_known(np.zeros(2), np.eye(2)); return m.smooth()"""
SMOOTH = "smooth --time t --value y --covariance matern(1,10)+white(0.25) --drift none"
ARRAYS = "data = {'t': d['t'].to_numpy(), 'y': y}"
KRIGE = "krige --coords u,v --value z"
GRID = "g = expand.grid(u = seq(min(d$u), max(d$u), length = {0}), v = seq(min(d$v), max(d$v), length = {0}))"
EXPONENTIAL = "--covariance exponential(1,0.2)+white(0.1)"
SVDS = "from scipy.sparse.linalg import LinearOperator, svds"
# svds squares its tolerance, so both peers are asked for our relative residual of 1e-10.
EOFS = (
    python(SVDS, "svds(X - X.mean(axis=0), 10, tol=1e-5)", "np.sort(r[1])[::-1] ** 2 / (len(X) - 1)"),
    r("RSpectra", "svds(X, 10, opts = list(center = TRUE))", "r$d^2 / (nrow(X) - 1)"),
)
HANKEL = f"""{SVDS}; from scipy import fft
def ssa(y): \
n = len(y); L = n // 2; size = fft.next_fast_len(n, True); s = fft.rfft(y, size); \
times = lambda x: fft.irfft(s * fft.rfft(x.ravel(), size).conj(), size)[: n - len(x) + 1]; \
u, d, v = svds(LinearOperator((L, n - L + 1), times, times, dtype=float), 10, tol=1e-5); \
parts = fft.irfft(fft.rfft(u.T * d[:, None], size) * fft.rfft(v, size), size)[:, :n]; \
return parts / np.minimum(np.minimum(np.arange(1, n + 1), np.arange(n, 0, -1)), L)"""
SSA = (python(HANKEL, "ssa(y)", "r[::-1].T"),)
COMPONENTS = "np.column_stack([r.components[f'component_{k + 1}'] for k in range(10)])"
SLOPE = "r.slope"
AR1 = arma([1, -0.6])

JOBS = [
    Job(
        "smooth/given",
        uneven,
        (200, 100_000),
        SMOOTH,
        (python(MATERN, "smooth(t, y)", "r.smoothed_state[0]", "t = d['t'].to_numpy()"),),
        "r['estimate']",
        setup=ARRAYS,
    ),
    Job(
        "smooth/mean-only",
        uneven,
        (200, 100_000),
        SMOOTH,
        (
            python(
                "from celerite2 import GaussianProcess, terms",
                "GaussianProcess(terms.Matern32Term(sigma=1, rho=10 * 3**0.5, eps=1e-5), t=t, diag=0.25).predict(y)",
                setup="t = d['t'].to_numpy()",
            ),
        ),
        "r['estimate']",
        library="smooth_mean",
        setup=ARRAYS,
    ),
    Job(
        "smooth/gaps",
        with_gaps(arma([1, -1], [1, -0.6]), 0.3),
        (200, 5000),
        "smooth --covariance linear --drift 0",
        (r("stats", "tsSmooth(StructTS(y, 'level'))", "c(r)"),),
        "r['estimate']",
        0.01,
    ),
    Job(
        "smooth/chosen",
        with_gaps(airline(12), 0.1),
        (120, 1200),
        "smooth --period 12",
        (r("stats", "tsSmooth(StructTS(ts(y, frequency = 12), 'BSM'))", "r[, 1] + r[, 3]"),),
    ),
    Job(
        "trend/ar1",
        with_line(AR1),
        (200, 5000),
        "trend --noise ar1",
        (gretl("arima 1 0 0 ; y const steps -q", "$coeff[3]", "series steps = time"),),
        SLOPE,
        0.05,
    ),
    Job(
        "trend/regressors",
        with_regressors(AR1, 20),
        (200, 2000),
        f"trend --noise ar1 --value y --regressors {TWENTY}",
        (gretl("arima 1 0 0 ; y const steps x* -q", "$coeff[4]", "series steps = time"),),
        "r.coefficients['x1']['estimate']",
        0.05,
    ),
    Job("trend/power-law", with_gaps(fractional(0.45, 1, 0.01), 0.1), (200, 3650), "trend --noise power-law"),
    Job("trend/chosen", with_gaps(fractional(0.45, 1, 0.01), 0.03), (200, 3650), "trend --harmonics 365.25"),
    Job(
        "krige/all-points",
        scattered,
        (50, 200),
        f"{KRIGE} {EXPONENTIAL} --drift 1 --grid 100",
        (
            r(
                "fields",
                "{f = mKrig(as.matrix(d[1:2]), d$z, aRange = 0.2, lambda = 0.1); predictSE(f, g); predict(f, g)}",
                "sort(r)",
                GRID.format(100) + "; g = as.matrix(g)",
            ),
        ),
        "np.sort(r['estimate'])",
    ),
    Job(
        "krige/neighbours",
        scattered,
        (500, 10_000),
        f"{KRIGE} {EXPONENTIAL} --neighbours 32 --grid {{side}}",
        (
            r(
                "gstat",
                "krige(z ~ 1, ~u + v, d, g, vgm(1, 'Exp', 0.2, 0.1), nmax = 32, debug.level = 0)",
                "sort(r$var1.pred)",
                GRID.format("floor(sqrt(n))"),
            ),
        ),
        "np.sort(r['estimate'])",
    ),
    Job(
        "krige/fitted",
        scattered,
        (50, 200),
        f"{KRIGE} --covariance exponential --grid 50",
        (
            r(
                "gstat",
                "krige(z ~ 1, ~u + v, d, g, fit.variogram(variogram(z ~ 1, ~u + v, d), vgm('Exp')), debug.level = 0)",
                "r$var1.pred",
                GRID.format(50),
            ),
        ),
    ),
    Job("eof/modes", field(500, 20), (50, 1000), "eof --modes 10", EOFS, "r.eigenvalues", library="eof"),
    Job("eof/noise", field(500, 0), (50, 500), "eof --modes 10", EOFS, "r.eigenvalues", library="eof"),
    Job("eof/gaps", with_gaps(field(200, 5), 0.2), (20, 100), "eof --modes 5"),
    Job("ssa/cycles", cycles(5), (200, 5000), "ssa --window {half}", SSA, COMPONENTS, 1e-4),
    Job("ssa/noise", cycles(1), (200, 5000), "ssa --window {half}", SSA, COMPONENTS, 1e-4),
    Job(
        "haar",
        AR1,
        (256, 10_240),
        "haar --levels 8",
        (python("import pywt", "pywt.mra(y, 'haar', 8, transform='dwt')", "np.column_stack(r[:1] + r[:0:-1])"),),
        "np.column_stack([r[name] for name in r.dtype.names[3:]])",
    ),
    Job(
        "covariance/fourier",
        None,
        (32, 128),
        "covariance --covariance exponential(1,16) --length {n}",
        (
            python(
                "from scipy import fft, linalg",
                "abs(fft.ifft(fft.fft(linalg.toeplitz(np.exp(-np.arange(n) / 16)), axis=0), axis=1))",
                "np.sqrt(1 - (r.diagonal() ** 2).sum() / (r**2).sum())",
            ),
        ),
        "r.off_diagonal_share",
    ),
]
