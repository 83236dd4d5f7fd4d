#include "forecast/exact_laws.hpp"

#include <algorithm>
#include <cmath>

#include "nonstat/series/series.hpp"

namespace nonstat::forecast_detail {
namespace {

/// The rise per cycle, if every value exceeds the one before it at its phase by that much. It must be put to the test
/// by more values than chance would satisfy.
std::optional<double> steady_rise(std::span<const double> y, std::size_t lag) {
  constexpr std::size_t least_tests = 5;
  const std::size_t n = y.size();
  if (n < 2 * lag || n < lag + least_tests + 1) return std::nullopt;
  const std::size_t cycles = (n - 1) / lag;
  const double rise = (y[n - 1] - y[n - 1 - cycles * lag]) / static_cast<double>(cycles);
  const double allowed = 1e-13 * (std::abs(y[0]) + std::abs(y[n - 1]) + std::abs(y[n - 1 - cycles * lag]));
  std::size_t tests = 0;
  for (std::size_t t = 0; t + lag < n; ++t) {
    const std::size_t later = (n - 1 - t) / lag;
    if (std::isnan(y[t])) continue;
    if (!(std::abs(y[t + later * lag] - y[t] - rise * static_cast<double>(later)) <= allowed + 1e-13 * std::abs(y[t])))
      return std::nullopt;
    ++tests;
  }
  const bool whole_last_cycle = std::ranges::none_of(y.last(lag), [](double value) { return std::isnan(value); });
  return whole_last_cycle && tests >= std::max(lag, least_tests + 1) ? std::optional(rise) : std::nullopt;
}

CombinedForecast repeated(std::span<const double> cycle, double rise, int horizon, std::string_view name) {
  CombinedForecast forecast{std::vector<Knots>(horizon), {{name, 1}}, std::vector<double>(horizon)};
  for (std::size_t h = 0; h < forecast.knots.size(); ++h) {
    const std::size_t cycles = h / cycle.size() + 1;
    forecast.knots[h].fill(cycle[h % cycle.size()] + rise * static_cast<double>(cycles));
  }
  forecast.psi[0] = 1;
  return forecast;
}

}  // namespace

std::optional<CombinedForecast> exact_forecast(const CombinedInput& input, int horizon) {
  const std::span<const double> y = input.values;
  if (std::ranges::none_of(y, [&](double value) { return value < y.back() || value > y.back(); })) {
    CombinedForecast forecast = repeated(y.last(1), 0, horizon, "last value");
    for (Knots& knots : forecast.knots) {
      if (y.size() > 1) break;
      knots.fill(missing);
      knots[median_knot] = y[0];
    }
    return forecast;
  }
  if (const auto rise = steady_rise(y, 1)) return repeated(y.last(1), *rise, horizon, "last change");
  for (const double period : input.periods) {
    const auto lag = static_cast<std::size_t>(period);
    if (const auto rise = steady_rise(y, lag))
      return repeated(y.last(lag), *rise, horizon, "last cycle, growing as it did");
  }
  return std::nullopt;
}

}  // namespace nonstat::forecast_detail
