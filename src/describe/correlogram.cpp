#include "nonstat/describe/correlogram.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "nonstat/describe/autocorrelation.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/sums.hpp"
#include "nonstat/series/deviations.hpp"

namespace nonstat {
namespace {

constexpr double normal_975 = 1.959963984540054;

void check_lags(int lags, std::size_t n) {
  if (lags >= 1 && static_cast<std::size_t>(lags) < n) return;
  throw InputError(fmt::format("lags is {} but the series has {} values; use 1 to {}", lags, n, n - 1));
}

}  // namespace

Correlogram correlogram(std::span<const double> series, int lags) {
  Deviations d = testable_deviations(series, Trend::constant, 2);
  check_lags(lags, series.size());
  const auto r = autocorrelations(series, lags);
  for (double& value : d.values) value *= value;
  const auto fourth = lagged_products(d.values, lags);
  const auto pairs = d.present < series.size() ? lagged_products(presence(series), lags) : std::vector<double>();

  Correlogram result{{r.begin() + 1, r.end()}, durbin_levinson(r).partial_autocorrelations};
  double earlier = 1;
  for (int k = 1; k <= lags; ++k) {
    const double divisor = pairs.empty() ? series.size() : std::round(pairs[k]) + k;
    result.band.push_back(normal_975 / std::sqrt(divisor));
    result.robust_band.push_back(normal_975 * std::sqrt(std::max(0.0, fourth[k])) / d.sum_of_squares * d.present /
                                 divisor);
    result.bartlett_band.push_back(result.band.back() * std::sqrt(earlier));
    earlier += 2 * r[k] * r[k];
  }
  return result;
}

std::vector<LocalCorrelogram> local_correlograms(std::span<const double> series, int lags, int count) {
  if (count < 1 || series.size() / count <= static_cast<std::size_t>(lags)) {
    throw InputError(fmt::format("{} windows of {} values are too short for {} lags; use fewer windows or lags", count,
                                 series.size() / std::max(1, count), lags));
  }
  std::vector<LocalCorrelogram> local;
  for (int k = 0; k < count; ++k) {
    const Window window = nth_window(series.size(), count, k);
    if (!deviations(window.of(series)).negligible) local.push_back({window, correlogram(window.of(series), lags)});
  }
  return local;
}

CrossCorrelations cross_correlations(std::span<const double> x, std::span<const double> y, int lags) {
  const std::size_t n = std::min(x.size(), y.size());
  x = x.first(n);
  y = y.first(n);
  const Deviations a = testable_deviations(x, Trend::constant, 2), b = testable_deviations(y, Trend::constant, 2);
  check_lags(lags, n);
  const auto in_x = presence(x), in_y = presence(y);
  const double scale = std::sqrt(a.sum_of_squares / a.present) * std::sqrt(b.sum_of_squares / b.present);
  CrossCorrelations result{.band = normal_975 / std::sqrt(dot(in_x, in_y))};
  for (int k = -lags; k <= lags; ++k) {
    const auto lagged = [k](std::span<const double> first, std::span<const double> second) {
      return dot(first.subspan(std::max(k, 0)), second.subspan(std::max(-k, 0)));
    };
    const double covariance = lagged(a.values, b.values) / (lagged(in_x, in_y) + std::abs(k));
    result.values.push_back(std::clamp(covariance / scale, -1.0, 1.0));
  }
  const int reach = std::sqrt(n);
  const double overlap = 2 * dot(autocorrelations(x, reach), autocorrelations(y, reach)) - 1;
  result.robust_band = result.band * std::sqrt(std::max(1.0, overlap));
  return result;
}

}  // namespace nonstat
