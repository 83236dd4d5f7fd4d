// Fixed-order fits, standard errors included. bench/arima.py passes the files that gretl is given too.
#include <benchmark/benchmark.h>

#include <cstdlib>
#include <fstream>
#include <iterator>

#include "model/arima/likelihood.hpp"
#include "nonstat/model/arima.hpp"
#include "nonstat/numeric/random.hpp"

namespace nonstat {
namespace {

void fit(benchmark::State& state, const char* name, ArimaOrder order) {
  const char* folder = std::getenv("NONSTAT_BENCH_DATA");
  std::ifstream file(std::string(folder != nullptr ? folder : ".") + "/" + name + ".txt");
  const std::vector<double> values(std::istream_iterator<double>(file), {});
  if (values.empty()) return state.SkipWithError("run bench/arima.py, which makes the data");
  for ([[maybe_unused]] auto _ : state) {
    state.counters["log_likelihood"] = fit_arima({values}, {order})->summary().log_likelihood;
  }
}
BENCHMARK_CAPTURE(fit, airline, "airline", ArimaOrder{0, 1, 1, 0, 1, 1, 12});
BENCHMARK_CAPTURE(fit, long, "long", ArimaOrder{2, 0, 2, 0, 0, 0, 1, true});
BENCHMARK_CAPTURE(fit, daily, "daily", ArimaOrder{1, 0, 1, 1, 1, 1, 24});
BENCHMARK_CAPTURE(fit, weekly, "weekly", ArimaOrder{0, 1, 1, 0, 1, 1, 168});

/// The filter's rate on eight lanes. It never settles here, and takes 6 operations for each lane, lag and step.
void kernel(benchmark::State& state) {
  const ArimaOrder order{.q = 6, .seasonal_q = 1, .period = static_cast<int>(state.range(0))};
  const auto values = Random().normals(2000);
  const RegressionSample sample({values}, order);
  const Likelihood likelihood(sample, order);
  Score score;
  for ([[maybe_unused]] auto _ : state) likelihood.score({0.1, 0.1, 0.1, 0.1, 0.1, 0.1, -0.99}, score);
  state.counters["flops"] = {6.0 * 8 * likelihood.shape().degree() * 2000,
                             benchmark::Counter::kIsIterationInvariantRate};
}
BENCHMARK(kernel)->Arg(12)->Arg(96);

}  // namespace
}  // namespace nonstat
