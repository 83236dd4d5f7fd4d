// Timings of smoothing, Toeplitz solves and kriging, and the coverage of 95% intervals by simulation.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "nonstat/covariance/krige.hpp"
#include "nonstat/covariance/record.hpp"
#include "nonstat/numeric/toeplitz.hpp"

namespace nonstat {
namespace {

void smooth_million(benchmark::State& state) {
  Random random;
  const auto values = random.normals(1'000'000);
  std::vector<double> times(values.size());
  for (std::size_t i = 1; i < times.size(); ++i) times[i] = times[i - 1] + random.uniform(0.1, 1.9);
  const SmoothOptions options{.record = {parse_covariance("matern(1,10)+white(0.25)"), -1},
                              .std_errors = state.range(0) == 1};
  while (state.KeepRunning()) benchmark::DoNotOptimize(smooth(times, values, options));
}

void toeplitz_solve(benchmark::State& state) {
  const auto b = Random().normals(100'000);
  std::vector<double> column(b.size(), 1.0);
  for (std::size_t k = 1; k < b.size(); ++k) {
    column[k] = state.range(0) == 0 ? std::exp(-(k / 50.0)) / 1.1 : column[k - 1] * (k - 0.6) / (k - 0.4);
  }
  while (state.KeepRunning()) benchmark::DoNotOptimize(solve_toeplitz(column, b));
}

void toeplitz_inverse(benchmark::State& state) {
  std::vector<double> column(state.range(0), 1.0);
  for (std::size_t k = 1; k < column.size(); ++k) column[k] = column[k - 1] * (k - 0.6) / (k - 0.4);
  while (state.KeepRunning()) benchmark::DoNotOptimize(ToeplitzInverse::of(column));
}

void kriging(benchmark::State& state) {
  Random random;
  Matrix points(state.range(0), 2), targets(state.range(1), 2);
  for (Matrix* m : {&points, &targets}) std::generate_n(m->data(), 2 * m->rows(), [&] { return random.uniform(); });
  const auto values = random.normals(points.rows());
  const KrigeOptions options{.covariance = parse_covariance("exponential(1,0.2)+white(0.1)"),
                             .drift = state.range(2) == state.range(0) ? 1 : 0,
                             .neighbours = state.range(2),
                             .execution = {.threads = 1}};
  while (state.KeepRunning()) benchmark::DoNotOptimize(krige(points, values, targets, options));
}

/// A line with flicker noise, if `flicker`, or else with an AR(1) signal and white noise that triples halfway.
/// Gives the series without its white noise, and with it.
std::pair<std::vector<double>, std::vector<double>> simulate(Random& random, std::size_t n, bool flicker) {
  std::vector<double> weights(4 * n, 1.0);
  for (std::size_t k = 1; k < weights.size(); ++k) weights[k] = weights[k - 1] * (flicker ? (k - 0.5) / k : 0.8);
  const auto all = convolve(weights, random.normals(weights.size()));
  std::vector<double> signal(n), values(n);
  for (std::size_t i = 0; i < n; ++i) {
    signal[i] = all[3 * n + i] + 0.01 * i;
    values[i] = signal[i] + random.normal() * (flicker || i < n / 2 ? 1 : 3);
  }
  return {signal, values};
}

/// With default options. A filled value is judged against the signal, and with the estimated white noise against the
/// datum.
void coverage(benchmark::State& state) {
  const std::size_t n = state.range(1);
  std::vector<double> times(n);
  std::iota(times.begin(), times.end(), 0);
  Random random;
  double slopes = 0, signals = 0, data = 0, gaps = 0;
  while (state.KeepRunning()) {
    const auto [signal, whole] = simulate(random, n, state.range(0) == 1);
    auto values = whole;
    for (double& value : values) value = random.uniform() < 0.05 ? missing : value;
    const auto slope = fit_trend(times, values).coefficients[1];
    slopes += std::abs(slope.estimate - 0.01) < 1.96 * slope.std_error;
    const auto filled = smooth(times, values);
    for (std::size_t i = 0, epoch = 0; i < n; ++i) {
      if (epoch + 1 < filled.fit.epochs.size() && i == filled.fit.epochs[epoch + 1].first) ++epoch;
      if (!std::isnan(values[i])) continue;
      ++gaps;
      signals += std::abs(filled.estimates[i] - signal[i]) < 1.96 * filled.std_errors[i];
      data += std::abs(filled.estimates[i] - whole[i]) <
              1.96 * std::hypot(filled.std_errors[i], std::sqrt(filled.fit.epochs[epoch].variance));
    }
  }
  state.counters = {{"slope", slopes / state.iterations()}, {"signal", signals / gaps}, {"datum", data / gaps}};
}

BENCHMARK(smooth_million)->ArgName("variances")->Arg(0)->Arg(1)->Unit(benchmark::kMillisecond);
BENCHMARK(toeplitz_solve)->ArgName("long_memory")->Arg(0)->Arg(1)->Unit(benchmark::kMillisecond);
BENCHMARK(toeplitz_inverse)->Arg(20'000)->Arg(100'000)->Unit(benchmark::kMillisecond);
BENCHMARK(kriging)->Args({2000, 10'000, 2000})->Args({100'000, 100'000, 32})->Unit(benchmark::kMillisecond);
BENCHMARK(coverage)
    ->ArgNames({"flicker", "n"})
    ->Args({1, 500})
    ->Args({0, 500})
    ->Iterations(1000)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace nonstat
