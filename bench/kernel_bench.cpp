// The arithmetic rate of the ARIMA filter.
#include <benchmark/benchmark.h>

#include "model/arima/likelihood.hpp"
#include "nonstat/model/arima.hpp"
#include "nonstat/numeric/random.hpp"

namespace nonstat {
namespace {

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
