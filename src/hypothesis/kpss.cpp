#include "nonstat/hypothesis/kpss.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>

#include "nonstat/describe/long_run_variance.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/sums.hpp"

namespace nonstat {
namespace {

using std::numbers::pi;

/// The usual case, about a constant, in half the passes. It gives nothing if anything needs care: a gap, extreme
/// values, variation near the rounding, or too many lags.
std::optional<KpssResult> measure_plain(std::span<const double> series, std::optional<int> given_lags) {
  const std::size_t n = series.size();
  const int lags = given_lags.value_or(schwert_lags(n, 4));
  if (n < 3 || static_cast<std::size_t>(lags) >= n) return std::nullopt;
  const double origin = series.back(), mean = sum_of(n, [&](std::size_t t) { return series[t] - origin; }) / n;
  const auto storage = std::make_unique_for_overwrite<double[]>(n);
  const std::span sums(storage.get(), n);
  write_running_sums(sums, [=](std::size_t t) { return series[t] - origin - mean; });
  const double long_run = bartlett_sum(sums, lags);
  if (!(long_run > 1e-200 + 1e-22 * n * origin * origin && long_run < 1e200)) return std::nullopt;
  return KpssResult{.statistic = dot(sums, sums) / (n * long_run), .lags = lags, .observations = n};
}

KpssResult measure(std::span<const double> series, const KpssOptions& options) {
  if (options.trend == Trend::none) throw UsageError("the KPSS test needs a trend of constant or linear, not none");
  if (options.trend == Trend::constant) {
    if (const auto plain = measure_plain(series, options.lags)) return *plain;
  }
  Deviations d = testable_deviations(series, options.trend, 3);
  const int lags = options.lags.value_or(schwert_lags(d.present, 4));
  if (lags < 0 || static_cast<std::size_t>(lags) >= d.present) {
    throw InputError(
        fmt::format("lags is {} but the series has {} values; use at most {}", lags, d.present, d.present - 1));
  }
  auto& sums = d.values;
  accumulate_in_place(sums);
  const double squares = d.present == series.size() ? dot(sums, sums) : sum_of(sums.size(), [&](std::size_t t) {
    return std::isnan(series[t]) ? 0 : sums[t] * sums[t];
  });
  return {.statistic = squares / (d.present * bartlett_sum(sums, lags)), .lags = lags, .observations = d.present};
}

/// The k-th positive root of tan z = z.
double tangent_root(int k) {
  double z = (k + 0.5) * pi;
  for (int step = 0; step < 12; ++step) z = k * pi + std::atan(z);
  return z;
}

}  // namespace

double kpss_statistic(std::span<const double> series, const KpssOptions& options) {
  return measure(series, options).statistic;
}

KpssResult kpss(std::span<const double> series, const KpssOptions& options) {
  require_noise(series);
  KpssResult result = measure(series, options);
  result.p_value = kpss_p_value(result.statistic, options.trend);
  return result;
}

// Smirnov's formula for a weighted sum of chi-squares with Fredholm determinant D(s²): the alternating sum, over the
// stretches where D < 0, of (2/pi) times the integral of exp(-x s²/2) / (s sqrt(-D)). D is sin(s)/s about a constant,
// and 12 (2 - s sin s - 2 cos s)/s⁴ about a line. Gauss-Chebyshev nodes absorb the poles at the ends.
double kpss_p_value(double statistic, Trend trend) {
  if (statistic < 0.003) return 1;  // To double precision.
  if (statistic > 160) return 0;
  const bool linear = trend == Trend::linear;
  const int nodes = 12 + static_cast<int>(12 * std::sqrt(statistic));
  double total = 0;
  for (int k = 1;; ++k) {
    const double low = linear ? 2 * k * pi : (2 * k - 1) * pi, high = linear ? 2 * tangent_root(k) : 2 * k * pi;
    if (k > 1 && !(std::exp(-statistic * low * low / 2) * high * nodes > 1e-10 * total)) break;
    double term = 0;
    for (int j = 0; j < nodes; ++j) {
      const double s = low + (high - low) * (1 - std::cos((j + 0.5) * pi / nodes)) / 2;
      const double determinant =
          linear ? 12 * (2 - s * std::sin(s) - 2 * std::cos(s)) / (s * s * s * s) : std::sin(s) / s;
      term += std::exp(-statistic * s * s / 2) * std::sqrt((s - low) * (high - s) / -determinant) / s;
    }
    total += k % 2 == 1 ? term : -term;
  }
  return std::clamp(2 * total / nodes, 0.0, 1.0);
}

}  // namespace nonstat
