"""Tests with their p-values, descriptions and transforms. The size is the length."""

from inputs import Maker, airline, arma, panel, with_gaps
from job import Job, Peer, gretl, python, r

TOOLS = "from statsmodels.tsa import stattools"
ARCH = "from arch import unitroot"
SIZES = (100, 5000)
NOISE, WALK = arma(), arma([1, -1.5, 0.5])


def test(name: str, data: Maker, options: str, *peers: Peer, same: bool = True) -> Job:
    return Job(f"test/{name}", data, SIZES, f"test {options}", peers, "r.statistic" * (same and bool(peers)))


def arch(call: str) -> Peer:
    return python(ARCH, f"((t := unitroot.{call}).stat, t.pvalue)", "r[0]")


JOBS = [
    test(
        "ljung-box",
        NOISE,
        "ljung-box --lags 10",
        r("stats", "Box.test(y, 10, 'Ljung-Box')", "r$statistic"),
        gretl("q = ljungbox(y, 10)\np = pvalue(X, 10, q)", "q"),
    ),
    test("box-pierce", NOISE, "box-pierce --lags 10", r("stats", "Box.test(y, 10)", "r$statistic")),
    test("white", NOISE, "white"),
    test("white-gaps", with_gaps(NOISE, 0.2), "white"),
    test("stationarity", arma([1, -0.5]), "stationarity"),
    test("adf", WALK, "adf --lags 4 --trend linear", arch("ADF(y, 4, 'ct')"), gretl("adf 4 y --ct -q", "$test")),
    test("adf-search", arma([1, -0.995]), "adf", arch("ADF(y, low_memory=True)")),
    test(
        "dfgls",
        WALK,
        "dfgls --lags 4 --trend linear",
        arch("DFGLS(y, 4, 'ct')"),
        gretl("adf 4 y --ct --gls -q", "$test"),
    ),
    test("ers", WALK, "ers", r("urca", "ur.ers(y, 'P-test')", "r@teststat"), same=False),
    test(
        "kpss",
        WALK,
        "kpss --lags 5",
        python(TOOLS, "stattools.kpss(y, nlags=5)", "r[0]"),
        gretl("kpss 5 y -q", "$test"),
    ),
    test("pp", WALK, "pp --lags 5 --trend linear", arch("PhillipsPerron(y, 5, 'ct')")),
    test("sp", WALK, "sp", r("urca", "ur.sp(y)", "r@teststat"), same=False),
    test("za", WALK, "za --lags 4", python(TOOLS, "stattools.zivot_andrews(y, maxlag=4, autolag=None)", "r[0]")),
    test("unit-root", WALK, "unit-root"),
    Job(
        "test/panel-very-short",
        panel(20, "Y"),
        (10, 1000),
        "test kpss --lags 2",
        (
            python(
                TOOLS,
                "[stattools.kpss(y, nlags=2)[0] for y in y.reshape(n, -1)]",
            ),
        ),
        "r.table['statistic']",
    ),
    Job(
        "describe",
        arma([1, -0.5]),
        SIZES,
        "describe --lags 20",
        (
            r(
                "stats",
                "list(acf(y, 20, plot = FALSE), pacf(y, 20, plot = FALSE), spec.pgram(y, taper = 0, plot = FALSE), "
                "spec.pgram(y, spans = 11, plot = FALSE))",
                "c(r[[2]]$acf)",
            ),
        ),
        "r.acf['pacf'][-20:]",
    ),
    Job(
        "transform/box-cox",
        WALK,
        SIZES,
        "transform --lambda auto",
        (
            python("from scipy.stats import boxcox", "boxcox(y, alpha=0.05)", "r[0]"),
            r("car", "bcPower(y, summary(powerTransform(y))$result[1])"),
        ),
    ),
    Job(
        "transform/guerrero",
        airline(12),
        SIZES,
        "transform --lambda guerrero --period 12",
        (
            python(
                "from coreforecast.scalers import boxcox, boxcox_lambda", "boxcox(y, boxcox_lambda(y, 'guerrero', 12))"
            ),
            r("forecast", "BoxCox(y, BoxCox.lambda(ts(y, frequency = 12)))", "c(r)"),
        ),
    ),
    Job(
        "transform/fractional",
        WALK,
        SIZES,
        "transform --detrend 0 --difference 0.4",
        (r("fracdiff", "diffseries(y, 0.4)"),),
        "r['y']",
    ),
    Job(
        "transform/detrend",
        WALK,
        SIZES,
        "transform --detrend 1",
        (python("from scipy.signal import detrend", "detrend(y)"),),
        "r['y']",
    ),
]
