#include "nonstat/hypothesis/level_spread.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "nonstat/describe/autocorrelation.hpp"
#include "nonstat/describe/long_run_variance.hpp"
#include "nonstat/numeric/distributions.hpp"
#include "nonstat/numeric/sums.hpp"
#include "nonstat/series/box_cox.hpp"
#include "nonstat/series/deviations.hpp"
#include "nonstat/series/differences.hpp"

namespace nonstat {
namespace {

constexpr std::size_t least_errors = 15;

/// Newton's method on the convex log of the sum of sizes exp(-b x). Leaves the terms, with mean 1, in `ratios`.
double fit_exponent(std::span<const double> sizes, std::span<const double> x, std::vector<double>& ratios) {
  const std::size_t n = sizes.size();
  const double largest_step = 1 / std::sqrt(dot(x, x) / n);
  double exponent = 0;
  for (int iteration = 0; iteration < 20; ++iteration) {
    for (std::size_t t = 0; t < n; ++t) ratios[t] = sizes[t] * std::exp(-exponent * x[t]);
    const double scale = n / std::reduce(ratios.begin(), ratios.end());
    for (double& ratio : ratios) ratio *= scale;
    const double mean = dot(ratios, x) / n;
    const double variance = sum_of(n, [&](std::size_t t) { return ratios[t] * x[t] * x[t]; }) / n - mean * mean;
    const double step = std::clamp(mean / variance, -largest_step, largest_step);
    exponent += step;
    if (!(std::abs(step) > 1e-4 * largest_step)) break;
  }
  return exponent;
}

/// Fits the sizes of the errors in `series` to `log_level` of its predictions.
template <class LogLevel>
LevelSpreadResult fit_spread(std::span<const double> series, int period, LogLevel log_level) {
  double lowest = INFINITY;
  for (const double value : series) lowest = std::fmin(lowest, value);
  const auto changes = difference(series, period, period > 1 ? 1 : 0);
  Deviations d = testable_deviations(changes, Trend::linear, least_errors);
  const double unit = d.unit;
  const int most = std::min(period > 1 ? 3 : 8, static_cast<int>(d.present / 10));
  const auto values = std::move(d).with_gaps(changes);
  const auto errors = prediction_errors(values, fit_autoregression(values, most));

  std::vector<double> sizes, levels;
  for (std::size_t t = 0, lost = series.size() - errors.size(); t < errors.size(); ++t) {
    if (std::isnan(errors[t])) continue;
    sizes.push_back(std::abs(errors[t]));
    levels.push_back(log_level(std::max(lowest, series[t + lost] - errors[t] * unit)));
  }
  const Deviations x = deviations(levels);
  if (x.negligible || x.present < least_errors / 2) return {0, INFINITY, 0, 0.5};

  std::vector<double> scores(sizes.size());
  const double exponent = fit_exponent(sizes, x.values, scores);
  for (std::size_t t = 0; t < scores.size(); ++t) scores[t] = (scores[t] - 1) * x.values[t];
  const double squares = dot(scores, scores);
  accumulate_in_place(scores);
  const double error =
      std::sqrt(std::max(squares, bartlett_sum(scores, schwert_lags(scores.size(), 4)))) / x.sum_of_squares;
  return {exponent, error, exponent / error, student_cdf(-exponent / error, scores.size() / 4.0)};
}

}  // namespace

// The test uses the original scale, which is right under its null. Once that is in doubt, the exponent is measured on
// the log scale, where growth and a season that grows with it do not pass for noise.
LevelSpreadResult test_level_spread(std::span<const double> series, int period) {
  const auto logs = box_cox(series, 0);
  LevelSpreadResult result = fit_spread(series, period, [](double level) { return std::log(level); });
  if (result.p_value >= 0.05) return result;
  const Deviations line = deviations(difference(logs, period, period > 1 ? 1 : 0), Trend::linear);
  const auto relative = line.negligible ? LevelSpreadResult{} : fit_spread(logs, period, std::identity());
  result.exponent = 1 + relative.exponent;
  result.std_error = relative.std_error;
  return result;
}

}  // namespace nonstat
