// The coverage of the 95% intervals of `trend` and `smooth` with default options, by simulation.
#include <benchmark/benchmark.h>

#include <cmath>
#include <numeric>

#include "nonstat/covariance/record.hpp"
#include "nonstat/numeric/fft.hpp"
#include "nonstat/numeric/random.hpp"

namespace nonstat {
namespace {

constexpr double slope = 0.01, z = 1.96;

/// A line, plus noise with unit innovations that has the memory d or else the coefficient ar1, plus white noise.
struct Process {
  double d = 0, ar1 = 0;
  double white = 1, white_later = white;  ///< Its deviation in each half.
  std::size_t length = 500;

  [[nodiscard]] std::vector<double> signal(Random& random) const {
    std::vector<double> weights(4 * length, d + ar1 > 0 ? 1.0 : 0.0);
    for (std::size_t k = 1; k < weights.size(); ++k) weights[k] = weights[k - 1] * (d > 0 ? (k - 1 + d) / k : ar1);
    const auto all = convolve(weights, random.normals(weights.size()));
    std::vector<double> values(length);
    for (std::size_t i = 0; i < length; ++i) values[i] = all[3 * length + i] + slope * i;
    return values;
  }
};

/// 5% of the values are withheld. A filled value is judged against the signal, and with the estimated white noise
/// against the datum.
void coverage(benchmark::State& state, const Process& process) {
  const std::size_t n = process.length;
  std::vector<double> times(n), whole(n), values(n);
  std::iota(times.begin(), times.end(), 0);
  Random random(2718);
  double slopes = 0, signals = 0, data = 0, gaps = 0;
  while (state.KeepRunning()) {
    const auto signal = process.signal(random);
    for (std::size_t i = 0; i < n; ++i) {
      whole[i] = signal[i] + random.normal() * (i < n / 2 ? process.white : process.white_later);
      values[i] = random.uniform() < 0.05 ? missing : whole[i];
    }
    const auto found = fit_trend(times, values).coefficients[1];
    slopes += std::abs(found.estimate - slope) < z * found.std_error;
    const auto filled = smooth(times, values);
    for (std::size_t i = 0, epoch = 0; i < n; ++i) {
      if (epoch + 1 < filled.fit.epochs.size() && i == filled.fit.epochs[epoch + 1].first) ++epoch;
      if (!std::isnan(values[i])) continue;
      ++gaps;
      signals += std::abs(filled.estimates[i] - signal[i]) < z * filled.std_errors[i];
      data += std::abs(filled.estimates[i] - whole[i]) <
              z * std::hypot(filled.std_errors[i], std::sqrt(filled.fit.epochs[epoch].variance));
    }
  }
  state.counters = {{"slope", slopes / state.iterations()}, {"signal", signals / gaps}, {"datum", data / gaps}};
}

BENCHMARK_CAPTURE(coverage, flicker, {.d = 0.5, .white = 0})->Iterations(1000);
BENCHMARK_CAPTURE(coverage, flicker_white, {.d = 0.5})->Iterations(1000);
BENCHMARK_CAPTURE(coverage, flicker_step, {.d = 0.5, .white_later = 3})->Iterations(1000);
BENCHMARK_CAPTURE(coverage, flicker_short, {.d = 0.5, .length = 150})->Iterations(1000);
BENCHMARK_CAPTURE(coverage, ar1_white, {.ar1 = 0.8})->Iterations(1000);
BENCHMARK_CAPTURE(coverage, ar1_step, {.ar1 = 0.8, .white_later = 3})->Iterations(1000);
BENCHMARK_CAPTURE(coverage, white_step, {.white_later = 3})->Iterations(1000);

}  // namespace
}  // namespace nonstat
