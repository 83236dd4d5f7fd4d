// Timings of smoothing, Toeplitz solves and kriging.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>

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

BENCHMARK(smooth_million)->ArgName("variances")->Arg(0)->Arg(1)->Unit(benchmark::kMillisecond);
BENCHMARK(toeplitz_solve)->ArgName("long_memory")->Arg(0)->Arg(1)->Unit(benchmark::kMillisecond);
BENCHMARK(toeplitz_inverse)->Arg(20'000)->Arg(100'000)->Unit(benchmark::kMillisecond);
BENCHMARK(kriging)->Args({2000, 10'000, 2000})->Args({100'000, 100'000, 32})->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace nonstat
