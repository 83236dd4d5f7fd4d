#include "nonstat/describe/seasonality.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "nonstat/series/deviations.hpp"
#include "nonstat/series/fill.hpp"

namespace nonstat {
namespace {

std::vector<double> local_season(std::span<const double> detrended, std::size_t period) {
  constexpr int reach = 5;
  std::array<double, reach + 1> tricube{};
  for (int k = 0; k <= reach; ++k) {
    const double rest = 1 - k * k * k / 216.0;
    tricube[k] = rest * rest * rest;
  }
  const std::size_t n = detrended.size();
  std::vector<double> sums(n);
  std::vector<double> weights(n);
  for (int k = -reach; k <= reach; ++k) {
    const std::size_t shift = std::abs(k) * period;
    for (std::size_t t = 0; t + shift < n; ++t) {
      const double value = detrended[k < 0 ? t : t + shift];
      const double weight = std::isnan(value) ? 0 : tricube[std::abs(k)];
      sums[k < 0 ? t + shift : t] += weight > 0 ? weight * value : 0;
      weights[k < 0 ? t + shift : t] += weight;
    }
  }
  for (std::size_t t = 0; t < n; ++t) sums[t] /= weights[t];
  return sums;
}

std::vector<double> minus(std::span<const double> a, std::vector<double> b) {
  for (std::size_t t = 0; t < b.size(); ++t) b[t] = a[t] - b[t];
  return b;
}

}  // namespace

std::vector<double> moving_trend(std::span<const double> series, int period) {
  const std::size_t n = series.size();
  const std::size_t half = period / 2;
  std::vector<double> x(series.begin(), series.end());
  fill_linearly(x);
  // Running sums of differences from the first value, which keeps a large offset from eating the digits.
  std::vector<double> sums(n + 1);
  for (std::size_t t = 0; t < n; ++t) sums[t + 1] = sums[t] + (x[t] - x[0]);
  std::vector<double> trend(n);
  for (std::size_t t = half; t + half < n; ++t) {
    const double wide = sums[t + half + 1] - sums[t - half];
    trend[t] = x[0] + (period % 2 == 1 ? wide : (wide + sums[t + half] - sums[t - half + 1]) / 2) / period;
  }
  const std::size_t last = n - 1 - half;
  const std::size_t base = std::min<std::size_t>(period, last - half);
  const double first_slope = base > 0 ? (trend[half + base] - trend[half]) / base : 0;
  const double last_slope = base > 0 ? (trend[last] - trend[last - base]) / base : 0;
  for (std::size_t k = 1; k <= half; ++k) {
    trend[half - k] = trend[half] - first_slope * k;
    trend[last + k] = trend[last] + last_slope * k;
  }
  return trend;
}

double seasonal_strength(std::span<const double> series, int period) {
  if (period < 2 || count_present(series) < 2 * static_cast<std::size_t>(period)) return 0;
  Deviations line = deviations(series, Trend::linear);
  if (line.negligible) return 0;
  const auto x = std::move(line).with_gaps(series);
  const auto detrended = minus(x, moving_trend(x, period));
  const double before = deviations(detrended).sum_of_squares;
  const double after = deviations(minus(detrended, local_season(detrended, period))).sum_of_squares;
  return before > 0 ? std::max(0.0, 1 - after / before) : 0;
}

}  // namespace nonstat
