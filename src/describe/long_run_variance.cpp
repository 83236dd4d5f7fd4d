#include "nonstat/describe/long_run_variance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "nonstat/describe/autocorrelation.hpp"
#include "nonstat/numeric/distributions.hpp"
#include "nonstat/numeric/sums.hpp"
#include "nonstat/series/deviations.hpp"

namespace nonstat {

int schwert_lags(std::size_t n, double factor) { return static_cast<int>(factor * std::sqrt(std::sqrt(n / 100.0))); }

double bartlett_sum(std::span<const double> running_sums, int lags) {
  const double* s = running_sums.data();
  const std::size_t n = running_sums.size(), width = std::min<std::size_t>(lags + 1, n);
  const auto square = [](double x) { return x * x; };
  const double entering = dot(running_sums.first(width), running_sums);
  const double inside = sum_of(n - width, [&](std::size_t t) { return square(s[t + width] - s[t]); });
  const double leaving = sum_of(width, [&](std::size_t j) { return square(s[n - 1] - s[n - 1 - j]); });
  return (entering + inside + leaving) / width;
}

// The sum of the values present is the sum of the series with zeros in its gaps, so that series is the one whitened.
MeanEstimate estimate_mean(std::span<const double> series) {
  const Deviations d = testable_deviations(series, Trend::constant, 2);
  const double n = series.size(), present = d.present;
  const Autoregression model = fit_autoregression(d.values, std::min(24, static_cast<int>(n / 5)));
  const std::size_t order = model.coefficients.size();
  const auto errors = prediction_errors(d.values, model);
  auto sums = deviations(std::span(errors).subspan(order)).values;
  accumulate_in_place(sums);
  const int lags = std::min<int>(schwert_lags(sums.size(), 2), sums.size() / 8);
  const double gain = 1 - std::accumulate(model.coefficients.begin(), model.coefficients.end(), 0.0);
  const double long_run = bartlett_sum(sums, lags) / (sums.size() - 1.0 - lags) / (gain * gain);

  const double deviation = std::sqrt(d.sum_of_squares / (present - 1)) * d.unit;
  const double error = std::sqrt(long_run * n) / present * d.unit, size = std::pow(deviation / error, 2);
  const double reach = error * student_quantile(0.975, std::max(1.0, std::min(size / 2, present / (1 + lags) - 1)));
  return {d.level,         error,           deviation / std::sqrt(present), size,
          d.level - reach, d.level + reach, deviation * deviation};
}

}  // namespace nonstat
