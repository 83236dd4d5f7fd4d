#include "nonstat/series/deviations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/sums.hpp"

namespace nonstat {
namespace {

/// Numbers written with 15 digits are rounded by up to 5e-15 of their size.
constexpr double rounding = 2e-14;

/// Zeroes the gaps of `d.values` and brings them to a safe size.
void tame(Deviations& d) {
  double largest = 0;
  for (std::size_t t = 0; t < d.values.size(); ++t) {
    double& value = d.values[t];
    if (std::isinf(value)) throw InputError("the value is infinite; correct it or leave it empty", t);
    if (std::isnan(value)) {
      value = 0;
      --d.present;
    }
    largest = std::max(largest, std::abs(value));
  }
  if (largest == 0 || (largest > 1e-20 && largest < 1e20)) return;
  d.unit = std::ldexp(1.0, std::ilogb(largest));
  for (double& value : d.values) value /= d.unit;
}

/// Takes the least-squares trend from the values whose weight(t) is 1.
template <class Weight>
void remove_trend(Deviations& d, Trend trend, Weight weight) {
  double* x = d.values.data();
  const int n = static_cast<int>(d.values.size());
  const auto count = static_cast<double>(d.present);
  // Measured from the last value, the sums keep their digits under a large offset.
  int last = n - 1;
  while (weight(last) == 0) --last;
  const double origin = x[last];
  const double mean = sum_of(n, [&](std::size_t t) { return (x[t] - origin) * weight(t); }) / count;
  for (int t = 0; t < n; ++t) x[t] = (x[t] - origin - mean) * weight(t);
  d.level = (origin + mean) * d.unit;
  if (trend != Trend::linear || d.present < 2) return;

  const double middle = sum_of(n, [&](int t) { return t * weight(t); }) / count;
  const double spread = sum_of(n, [&](int t) { return (t - middle) * (t - middle) * weight(t); });
  const double slope = sum_of(n, [&](int t) { return (t - middle) * x[t]; }) / spread;
  for (int t = 0; t < n; ++t) x[t] -= slope * (t - middle) * weight(t);
  d.slope = slope * d.unit;
  d.level -= d.slope * middle;
}

}  // namespace

std::size_t count_present(std::span<const double> series) {
  return std::ranges::count_if(series, [](double value) { return !std::isnan(value); });
}

double median(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return NAN;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

void require_no_gaps(std::span<const double> series, std::string_view method) {
  const auto gap = std::ranges::find_if(series, [](double value) { return std::isnan(value); });
  if (gap == series.end()) return;
  throw InputError(
      fmt::format("the value is missing, and {} needs a series without gaps; fill them, or use a stretch that has none",
                  method),
      gap - series.begin());
}

Deviations deviations(std::span<const double> series, Trend trend) {
  Deviations d{.values = {series.begin(), series.end()}, .present = series.size()};
  double size = dot(series, series);
  if (!(size > 1e-40 && size < 1e40)) {
    tame(d);
    size = dot(d.values, d.values);
  }
  if (trend != Trend::none && d.present > 0) {
    if (d.present == series.size()) {
      remove_trend(d, trend, [](std::size_t) { return 1.0; });
    } else {
      remove_trend(d, trend, [series](std::size_t t) { return std::isnan(series[t]) ? 0.0 : 1.0; });
    }
  }
  d.sum_of_squares = dot(d.values, d.values);
  d.negligible = d.sum_of_squares <= rounding * rounding * size;
  return d;
}

Deviations testable_deviations(std::span<const double> series, Trend trend, std::size_t least) {
  Deviations d = deviations(series, trend);
  if (d.present < least) {
    throw InputError(fmt::format("the series has {} values; at least {} are needed", d.present, least));
  }
  if (d.negligible && deviations(series).negligible) {
    throw InputError("the series is constant, so it has no variation to study; check that the right column was chosen");
  }
  if (d.negligible) {
    throw InputError(
        fmt::format("the series is an exact line, with slope {:g} a step, so it has no noise to study", d.slope));
  }
  return d;
}

void require_noise(std::span<const double> series) {
  const bool bends = series.size() > 2 && std::abs(series[0] - 2 * series[1] + series[2]) >
                                              1e-9 * (std::abs(series[0]) + std::abs(series.back()));
  if (!bends) (void)testable_deviations(series, Trend::linear, 3);
}

std::vector<double> Deviations::with_gaps(std::span<const double> series) && {
  for (std::size_t t = 0; present < series.size() && t < series.size(); ++t) {
    if (std::isnan(series[t])) values[t] = series[t];
  }
  return std::move(values);
}

std::vector<double> presence(std::span<const double> series) {
  std::vector<double> flags(series.size());
  std::ranges::transform(series, flags.begin(), [](double value) { return std::isnan(value) ? 0.0 : 1.0; });
  return flags;
}

}  // namespace nonstat
