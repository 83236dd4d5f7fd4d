#include "forecast/windows.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "nonstat/numeric/sums.hpp"
#include "nonstat/series/series.hpp"
#include "numeric/lane_kernel.hpp"

namespace nonstat::forecast_detail {
namespace {

constexpr double absent = std::numeric_limits<double>::infinity();

/// Each lane holds the window of one t, and sorts it by insertion with absent values last.
template <class Middle>
Values sliding(std::span<const double> x, Window window, Middle middle) {
  const auto n = static_cast<int>(x.size());
  window.back = std::min(window.back, n / window.stride);
  window.ahead = std::min(window.ahead, n / window.stride);
  const int width = window.back + window.ahead + 1;
  Values padded(n + (width - 1) * window.stride + 8, absent);
  std::ranges::transform(x, padded.begin() + window.back * window.stride,
                         [](double value) { return std::isnan(value) ? absent : value; });
  Values result(n + 8);
  run_on_lanes(8, [&]<class V>() {
    for (int t = 0; t < n; t += width_of<V>) {
      V sorted[widest_window];
      V count{};
      for (int j = 0; j < width; ++j) {
        V value = load<V>(&padded[t + j * window.stride]);
        count += value < absent ? broadcast<V>(1) : V{};
        for (int i = 0; i < j; ++i) {
          const V held = sorted[i];
          sorted[i] = held < value ? held : value;
          value = held < value ? value : held;
        }
        sorted[j] = value;
      }
      V low = broadcast<V>(missing), high = low;
      for (int i = 0; 2 * i <= width && i < width; ++i) {
        low = count > 2.0 * i ? sorted[i] : low;
        high = count > std::max(0.0, 2.0 * i - 1) ? sorted[i] : high;
      }
      store(&result[t], middle(low, high));
    }
  });
  result.resize(n);
  return result;
}

}  // namespace

Values sliding_median(std::span<const double> x, const Window& window) {
  return sliding(x, window, [](auto low, auto high) { return (low + high) / 2; });
}

Values sliding_effect(std::span<const double> x, const Window& window) {
  return sliding(x, window, [](auto low, auto high) { return low > 0 ? low : high < 0 ? high : 0 * low; });
}

double quantile_of_sorted(std::span<const double> sorted, double probability) {
  const double place = probability * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  const double above = sorted[std::min(below + 1, sorted.size() - 1)];
  return sorted[below] + (place - static_cast<double>(below)) * (above - sorted[below]);
}

double robust_size(std::span<const double> x) {
  constexpr double gaussian_mean_root = 0.8222;
  const double count = sum_of(x.size(), [&](std::size_t t) { return std::isnan(x[t]) ? 0.0 : 1.0; });
  const double roots =
      sum_of(x.size(), [&](std::size_t t) { return std::isnan(x[t]) ? 0 : std::sqrt(std::abs(x[t])); });
  const double root = roots / std::max(count, 1.0) / gaussian_mean_root;
  return root * root;
}

}  // namespace nonstat::forecast_detail
