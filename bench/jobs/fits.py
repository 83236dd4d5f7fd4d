"""Fits of a given model, with standard errors; and paths and theory of one. The size is the length."""

import numpy as np
from inputs import Maker, airline, arma, drifting, factor, fractional, with_gaps, with_regressors
from job import Job, gretl, python, r
from jobs.forecasts import TWENTY

PROCESS = "from statsmodels.tsa.arima_process import arma_generate_sample"


def arima(name: str, data: Maker, sizes: tuple[int, int], order: str, seasonal: str = "", period: int = 1) -> Job:
    """By exact likelihood, with a constant unless there are differences."""
    constant, regressors = order[2] == "0" and not seasonal, name == "regressors"
    command = f"fit --order {order} --period {period}" + f" --seasonal {seasonal}" * bool(seasonal)
    in_gretl = (
        f"arima {order} ; {seasonal}{' ;' * bool(seasonal)} y{' const x*' * regressors}{' --nc' * (not constant)} -q"
    )
    in_r = f"arima(y, c({order}), list(order = c({seasonal or '0,0,0'}), period = {period}){', X' * regressors})"
    peers = (
        gretl(in_gretl.replace(",", " "), "$lnl", f"setobs {period} 1{':1' * (period > 1)} --special-time-series"),
        r("stats", in_r, "r$loglik"),
    )
    if name == "seasonal-gaps":
        peers = peers[1:]  # gretl refuses gaps in a series that it must difference.
    command += f" --value y --regressors {TWENTY}" * regressors
    return Job(f"fit/{name}", data, sizes, command, peers, "r.log_likelihood", 1e-3)


ARMA = arma([1, -0.9, 0.4], [1, 0.3, 0.2])
DAILY = arma(np.convolve(factor(-0.7, -0.3, 24), factor(0, -1, 24)), factor(0.3, -0.7, 24))
FRACDIFF = (r("fracdiff", "fracdiff(y)", "r$d"),)
MEMORY = "r.coefficients['d']['estimate']"

JOBS = [
    arima("airline", airline(12), (36, 144), "0,1,1", "0,1,1", 12),
    arima("arma", ARMA, (200, 10_000), "2,0,2"),
    arima("very-short", arma([1, -0.5]), (10, 20), "1,0,0"),
    arima("near-unit-root", arma([1, -0.995], [1, -0.5]), (200, 2000), "1,0,1"),
    arima("seasonal", DAILY, (240, 960), "1,0,1", "1,1,1", 24),
    arima("long-period", airline(168), (600, 2000), "0,1,1", "0,1,1", 168),
    arima("gaps", with_gaps(ARMA, 0.2), (200, 5000), "2,0,2"),
    arima("seasonal-gaps", with_gaps(airline(12), 0.2), (72, 480), "0,1,1", "0,1,1", 12),
    arima("regressors", with_regressors(arma([1, -0.7], [1, 0.3]), 20), (100, 2000), "1,0,1"),
    Job(
        "fit/css",
        ARMA,
        (200, 10_000),
        "fit --order 2,0,2 --estimator css",
        (
            gretl("arima 2 0 2 ; y --conditional -q", "$coeff[2]"),
            r("stats", "arima(y, c(2, 0, 2), method = 'CSS')", "r$coef[1]"),
        ),
        "r.coefficients['ar1']['estimate']",
        0.05,
    ),
    Job(
        "fit/yule-walker",
        ARMA,
        (200, 10_000),
        "fit --order 5,0,0 --estimator yule-walker",
        (r("stats", "ar.yw(y, FALSE, 5)", "r$ar[1]"),),
        "r.coefficients['ar1']['estimate']",
    ),
    Job("fit/arfima-exact", fractional(0.3), (200, 2000), "fit --method arfima --order 0,0,0 --estimator likelihood"),
    Job("fit/arfima", fractional(0.3), (200, 2000), "fit --method arfima --order 0,0,0", FRACDIFF, MEMORY, 0.1),
    Job(
        "fit/arfima-whittle",
        fractional(0.3),
        (500, 10_000),
        "fit --method arfima --order 0,0,0 --estimator whittle",
        FRACDIFF,
        MEMORY,
        0.1,
    ),
    Job(
        "fit/arfima-chosen",
        fractional(0.3),
        (200, 2000),
        "fit --method arfima",
        (r("forecast", "arfima(y)", "r$d"),),
    ),
    Job("fit/local", fractional(0.3), (200, 2000), "fit --method local --order 0,0,0 --vary d:1,sigma:1"),
    Job("fit/local-chosen", drifting, (200, 2000), "fit --method local"),
    Job(
        "simulate/arma",
        None,
        (500, 50_000),
        "simulate --ar 0.5 --ma 0.4 --length {n}",
        (
            python(
                PROCESS,
                "arma_generate_sample([1, -0.5], [1, 0.4], n, distrvs=normal)",
                setup="normal = np.random.default_rng().standard_normal",
            ),
            r("stats", "arima.sim(list(ar = 0.5, ma = 0.4), n)", "c(r)"),
        ),
        python="nonstat.simulate(ar=0.5, ma=0.4, length=n, frame='numpy')",
    ),
    Job(
        "simulate/arfima",
        None,
        (500, 5000),
        "simulate --d 0.3 --length {n}",
        (r("fracdiff", "fracdiff.sim(n, d = 0.3)", "r$series"),),
    ),
    Job("simulate/local", None, (500, 10_000), "simulate --curves d:0.35:-0.25,ar1:0.5:-1 --length {n}"),
    Job(
        "theory",
        None,
        (12, 100),
        "theory --ar 0.5,-0.3 --ma 0.4 --lags {n}",
        (
            r(
                "stats",
                "{a = c(0.5, -0.3); z = exp(-1i * seq(0, pi, length = 257)); list(ARMAacf(a, 0.4, n), "
                "ARMAacf(a, 0.4, n, TRUE), ARMAtoMA(a, 0.4, n), ARMAtoMA(-0.4, -a, n), polyroot(c(1, -a)), "
                "Mod((1 + 0.4 * z) / (1 - a[1] * z - a[2] * z^2))^2)}",
                "r[[1]]",
            ),
        ),
        "r.lags['acf']",
    ),
]
