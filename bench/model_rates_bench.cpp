// Coverage, false alarms and forecast errors by simulation. The figures are the counters; the times mean nothing.
#include <benchmark/benchmark.h>

#include <cmath>

#include "nonstat/hypothesis/white_noise.hpp"
#include "nonstat/model/simulate.hpp"
#include "nonstat/workflow/analysis.hpp"

namespace nonstat {
namespace {

Curve powers(const std::vector<double>& c) { return Curve::from_powers(c); }

/// The share of 95% intervals that hold each parameter, in 1000 series of 1000 values. The intercept is zero.
void coverage(benchmark::State& state, const LocalProcess& truth, const std::vector<Variation>& vary) {
  std::vector<double> values;
  for (const Curve* curve : truth.curves()) {
    if (curve != &truth.sigma || !curve->constant()) std::ranges::copy(curve->powers(), std::back_inserter(values));
  }
  values.push_back(0);
  const ArimaOrder order{.p = static_cast<int>(truth.ar.size()), .q = static_cast<int>(truth.ma.size())};
  Random random;
  for ([[maybe_unused]] auto _ : state) {
    const auto y = simulate(truth, 1000, random);
    const auto model =
        vary.empty() ? fit_arfima({y}, {.order = order}) : fit_local({y}, {.order = order, .vary = vary});
    for (std::size_t i = 0; const auto& [name, estimate, error] : model->summary().coefficients) {
      state.counters[name] += std::abs(estimate - values[i++]) < 1.96 * error ? 0.001 : 0;
    }
  }
}
BENCHMARK_CAPTURE(coverage, arfima, LocalProcess{.d = powers({0.25})}, {})->Iterations(1000);
BENCHMARK_CAPTURE(coverage, local_arma, LocalProcess{{powers({-0.2, 0.9})}, {powers({0.6})}, {}, powers({1, 1})},
                  {{"ar"}, {"sigma"}})
    ->Iterations(1000);
BENCHMARK_CAPTURE(coverage, local_memory, LocalProcess{.d = powers({0.31, -0.16}), .sigma = powers({0.3, 0.05})},
                  {{"d"}, {"sigma"}})
    ->Iterations(1000);

Arma random_arma(Random& random) {
  const std::vector<Arma> kinds{{},
                                {.ar = {random.uniform(-0.9, 0.9)}},
                                {.ma = {random.uniform(-0.8, 0.8)}},
                                {.ar = {random.uniform(0.3, 0.9)}, .ma = {random.uniform(-0.2, 0.7)}},
                                {.ar = {random.uniform(-1, 1), random.uniform(-0.7, -0.2)}}};
  return kinds[random.index(kinds.size())];
}

/// On 500 constant ARMA series of 500 values.
void false_alarms(benchmark::State& state) {
  Random random;
  for ([[maybe_unused]] auto _ : state) {
    const Arma arma = random_arma(random);
    const Series series{.values = simulate({.arma = arma}, 500, random)};
    const ArimaOrder order{
        .p = static_cast<int>(arma.ar.size()), .q = static_cast<int>(arma.ma.size()), .constant = true};
    state.counters["varying_chosen"] += fit_local({series.values})->process().constant() ? 0 : 0.002;
    state.counters["analyze_finds_change"] += analyze(series).diagnosis.findings.empty() ? 0 : 0.002;
    state.counters["true_order_not_white"] += check_residuals(fit(series, {.order = order})).white() ? 0 : 0.002;
  }
}
BENCHMARK(false_alarms)->Iterations(500);

/// The one-step squared error over the true model's, for an AR(1) coefficient from -0.7 to 0.7 over 800 values.
void drifting_forecast(benchmark::State& state, Method method) {
  Random random;
  state.counters["ratio"] = 1;
  for ([[maybe_unused]] auto _ : state) {
    const Series series{.values = simulate({.ar = {powers({-0.7, 1.4})}}, 800, random)};
    const double point = forecast(fit(series, {.method = method}), {.horizon = 1}).steps.point[0];
    state.counters["ratio"] += std::pow(point - 0.7 * series.values.back(), 2) / 200;
  }
}
BENCHMARK_CAPTURE(drifting_forecast, local, Method::local)->Iterations(200);
BENCHMARK_CAPTURE(drifting_forecast, combined, Method::combined)->Iterations(200);

/// The default forecast's squared error over the true model's, one step and 1 to 12 steps after 300 values.
void plain_forecast(benchmark::State& state, const ArimaProcess& process) {
  const auto& [arma, d, seasonal_d, drift, sigma] = process;
  const auto size = [](const std::vector<double>& factor) { return static_cast<int>(factor.size()); };
  const ArimaOrder order{size(arma.ar),          d,          size(arma.ma), size(arma.seasonal_ar), seasonal_d,
                         size(arma.seasonal_ma), arma.period};
  const ArimaModel truth({.sigma2 = 1}, order, arma, {1, {}, {drift}, Matrix(1, 1)});
  Random random;
  state.counters["one_step"] = state.counters["twelve_steps"] = 1;
  for ([[maybe_unused]] auto _ : state) {
    const Series series{.values = simulate(process, 300, random)};
    const Prediction law = truth.predict({series.values}, 12);
    const auto points =
        forecast(fit(series, {.periods = {{1.0 * arma.period}}}), {.horizon = 12, .floor = -INFINITY}).steps.point;
    double excess = 0;
    double least = 0;
    for (std::size_t h = 0; h < 12; ++h) {
      excess += std::pow(points[h] - law.mean[h], 2);
      least += law.variance[h];
      if (h == 0) state.counters["one_step"] += excess / least / 100;
    }
    state.counters["twelve_steps"] += excess / least / 100;
  }
}
BENCHMARK_CAPTURE(plain_forecast, ar1, {.arma = {.ar = {0.8}}})->Iterations(100);
BENCHMARK_CAPTURE(plain_forecast, ar2, {.arma = {.ar = {1.2, -0.6}}})->Iterations(100);
BENCHMARK_CAPTURE(plain_forecast, arma11, {.arma = {{0.7}, {0.4}}})->Iterations(100);
BENCHMARK_CAPTURE(plain_forecast, walk_with_drift, {.d = 1, .mean = 0.3})->Iterations(100);
BENCHMARK_CAPTURE(plain_forecast, arima110, {.arma = {.ar = {0.6}}, .d = 1})->Iterations(100);
BENCHMARK_CAPTURE(plain_forecast, arima021, {.arma = {.ma = {-0.7}}, .d = 2})->Iterations(100);
BENCHMARK_CAPTURE(plain_forecast, airline, {.arma = {{}, {-0.4}, {}, {-0.6}, 12}, .d = 1, .seasonal_d = 1})
    ->Iterations(100);
BENCHMARK_CAPTURE(plain_forecast, seasonal_ar, {.arma = {{0.5}, {}, {0.6}, {}, 12}})->Iterations(100);

}  // namespace
}  // namespace nonstat
