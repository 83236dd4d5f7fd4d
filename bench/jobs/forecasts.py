"""Forecasts and what is built on them. The size is the length, or for a panel the number of series."""

from inputs import airline, arma, drifting, panel, with_gaps, with_regressors
from job import Job, Peer, python, r

MODELS = "from statsforecast.models import ARIMA, AutoARIMA"
ENGINE = f"{MODELS}; from statsforecast import StatsForecast"
TWENTY = ",".join(f"x{j + 1}" for j in range(20))


def automatic(period: int) -> tuple[Peer, ...]:
    return (
        python(MODELS, f"AutoARIMA(season_length={period}).forecast(y, 12, level=[80, 95])", "r['mean']"),
        r("forecast", f"forecast(auto.arima(ts(y, frequency = {period})), 12)", "r$mean"),
    )


def on_panel(model: str, fit: str, horizon: int = 12, step: str = "MS") -> tuple[Peer, ...]:
    call = f"StatsForecast([{model}], '{step}').forecast({horizon}, frame, level=[80, 95])"
    return (
        python(ENGINE, call, "r.iloc[:, 2:]", "frame = d.to_pandas()"),
        r("forecast", f"sapply(split(y, d$unique_id), function(y) {fit})", "c(r)"),
    )


MONTHLY = on_panel("AutoARIMA(season_length=12)", "forecast(auto.arima(ts(y, frequency = 12)), 12)$mean")
SHORT = on_panel("AutoARIMA()", "forecast(auto.arima(y), 3)$mean", 3, "YS")
FIXED = on_panel("ARIMA((0, 1, 1))", "predict(arima(y, c(0, 1, 1)), 12)$pred")
AHEAD = "forecast --horizon 12"
AIRLINE = "--order 0,1,1 --seasonal 0,1,1 --period 12"
R_AIRLINE = "Arima(ts(y, frequency = 12), c(0, 1, 1), c(0, 1, 1))"

JOBS = [
    Job("forecast/monthly", airline(12), (36, 144), f"{AHEAD} --period 12", automatic(12)),
    Job("forecast/long", arma([1, -1.5, 0.5], [1, 0.3]), (1000, 10_000), AHEAD, automatic(1)),
    Job("forecast/near-unit-root", arma([1, -0.995], [1, -0.5]), (50, 500), AHEAD, automatic(1)),
    Job("forecast/long-period", airline(168), (400, 1000), f"{AHEAD} --period 168", automatic(168)[:1]),
    Job("forecast/gaps", with_gaps(airline(12), 0.2), (60, 240), f"{AHEAD} --period 12", automatic(12)[1:]),
    Job(
        "forecast/regressors",
        with_regressors(arma([1, -0.7]), 20, ahead=12),
        (100, 500),
        f"{AHEAD} --value y --regressors {TWENTY}",
        (
            python(MODELS, "AutoARIMA().forecast(y[:n], 12, X[:n], X[n:], level=[80, 95])", "r['mean']"),
            r("forecast", "forecast(auto.arima(y[1:n], xreg = X[1:n, ]), xreg = X[-(1:n), ])", "r$mean"),
        ),
    ),
    Job("forecast/panel", panel(120), (2, 20), AHEAD, MONTHLY),
    Job("forecast/panel-arima", panel(120), (2, 50), f"{AHEAD} --method arima", MONTHLY[:1]),
    Job("forecast/panel-fixed", panel(120), (10, 500), f"{AHEAD} --order 0,1,1", FIXED),
    Job("forecast/panel-very-short", panel(10, "Y"), (10, 200), "forecast --horizon 3", SHORT),
    Job(
        "forecast/paths",
        airline(12),
        (36, 144),
        f"{AHEAD} {AIRLINE} --paths {{n}}",
        (r("forecast", f"{{f = {R_AIRLINE}; replicate(n, simulate(f, 12))}}"),),
    ),
    Job(
        "forecast/saved",
        panel(120),
        (10, 200),
        f"{AHEAD} --from {{folder}}/model.json",
        before="fit --order 0,1,1 --save {folder}/model.json",
    ),
    Job(
        "backtest",
        airline(12),
        (60, 144),
        "backtest --horizon 6 --origins 5 --step 3 --period 12",
        (
            python(
                ENGINE,
                "StatsForecast([AutoARIMA(season_length=12)], 1).cross_validation(6, frame, 5, 3, level=[80, 95])",
                "r.iloc[:, 3:]",
                "frame = d.to_pandas().assign(unique_id=1)",
            ),
        ),
    ),
    Job("analyze/monthly", airline(12), (36, 144), "analyze --period 12"),
    Job("analyze/drifting", drifting, (500, 10_000), "analyze"),
    Job("analyze/report", arma([1, -0.7]), (144, 10_000), "analyze --report {folder}/page.html"),
    Job("analyze/panel-report", panel(60), (2, 20), "analyze --report {folder}/page.html"),
]
