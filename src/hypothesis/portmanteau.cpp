#include "nonstat/hypothesis/portmanteau.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "nonstat/numeric/distributions.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/sums.hpp"
#include "nonstat/series/deviations.hpp"

namespace nonstat {
namespace {

enum class Weights { ljung_box, box_pierce };

double window_statistic(std::span<const double> series, Window window, int lags, Weights weights) {
  const auto values = window.of(series);
  const Deviations d = deviations(values);
  if (d.present > 1 && d.negligible) {
    throw InputError(fmt::format("the window of {} values that starts here is constant; use fewer windows", d.present),
                     window.begin);
  }
  const auto sums = lagged_products(d.values, lags);
  const bool gaps = d.present < values.size();
  const auto counts = gaps ? lagged_products(presence(values), lags) : std::vector<double>();
  const double n = values.size(), present = d.present;
  double statistic = 0;
  for (int k = 1; k <= lags; ++k) {
    const double pairs = gaps ? std::round(counts[k]) : n - k;
    if (pairs < 1) {
      throw InputError(fmt::format("gaps leave no two values {} apart in the window that starts here; use fewer lags "
                                   "or windows",
                                   k),
                       window.begin);
    }
    const double r = sums[k] / sums[0];
    statistic += r * r * present / pairs * (weights == Weights::ljung_box ? present + 2 : present * (n - k) / n);
  }
  return statistic;
}

PortmanteauResult portmanteau(std::span<const double> series, const PortmanteauOptions& options, Weights weights) {
  if (options.windows < 1 || options.fitted < 0 || options.lags.value_or(1) < 1) {
    throw UsageError("lags and windows must be at least 1, and fitted at least 0");
  }
  require_noise(series);
  const int count = options.windows, shortest = static_cast<int>(series.size() / count);
  const int lags = options.lags.value_or(std::max(std::min(10, shortest / 5), options.fitted / count + 1));
  if (lags >= shortest) {
    throw InputError(count == 1 ? fmt::format("lags is {} but the series has {} values; use at most {}", lags, shortest,
                                              shortest - 1)
                                : fmt::format("{} windows have {} values each, too few for {} lags; use fewer windows "
                                              "or lags",
                                              count, shortest, lags));
  }
  PortmanteauResult result{.statistic = 0, .df = count * lags - options.fitted, .lags = lags};
  if (result.df < 1) {
    throw InputError(fmt::format("{} fitted parameters leave no degrees of freedom at {} lags; use at least {} lags",
                                 options.fitted, lags, options.fitted / count + 1));
  }
  for (int k = 0; k < count; ++k) {
    const Window window = nth_window(series.size(), count, k);
    const double statistic = window_statistic(series, window, lags, weights);
    result.windows.push_back({window, statistic, chi_squared_upper(statistic, lags)});
    result.statistic += statistic;
  }
  result.p_value = chi_squared_upper(result.statistic, result.df);
  return result;
}

}  // namespace

PortmanteauResult ljung_box(std::span<const double> series, const PortmanteauOptions& options) {
  return portmanteau(series, options, Weights::ljung_box);
}

PortmanteauResult box_pierce(std::span<const double> series, const PortmanteauOptions& options) {
  return portmanteau(series, options, Weights::box_pierce);
}

}  // namespace nonstat
