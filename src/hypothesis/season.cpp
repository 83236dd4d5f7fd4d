#include "nonstat/hypothesis/season.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hypothesis/combination.hpp"
#include "nonstat/describe/autocorrelation.hpp"
#include "nonstat/numeric/distributions.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/series/deviations.hpp"
#include "nonstat/series/differences.hpp"

namespace nonstat {
namespace {

struct Phases {
  std::vector<double> means;
  std::vector<double> counts;
};

Phases phases_of(std::span<const double> series, std::size_t period) {
  Phases phases{std::vector<double>(period), std::vector<double>(period)};
  for (std::size_t t = 0, phase = 0; t < series.size(); ++t, phase = phase + 1 == period ? 0 : phase + 1) {
    if (std::isnan(series[t])) continue;
    phases.means[phase] += series[t];
    ++phases.counts[phase];
  }
  for (std::size_t phase = 0; phase < period; ++phase) phases.means[phase] /= std::max(1.0, phases.counts[phase]);
  return phases;
}

/// The autoregression is fitted without the pattern: fitted with it, it would learn a smooth season and remove it.
double fixed_pattern_p_value(std::span<const double> series, int period, int most_order) {
  std::vector<double> rest(series.begin(), series.end());
  remove_season(rest, period);
  // With few cycles, what the pattern leaves says little about the noise.
  const int order = count_present(rest) < 4U * period ? std::min(1, most_order) : most_order;
  const auto errors = prediction_errors(series, fit_autoregression(rest, order));
  Deviations d = deviations(errors);
  const double squares = d.sum_of_squares, present = d.present;
  const Phases phases = phases_of(std::move(d).with_gaps(errors), period);
  double between = 0, groups = 0;
  for (int phase = 0; phase < period; ++phase) {
    between += phases.counts[phase] * phases.means[phase] * phases.means[phase];
    groups += phases.counts[phase] > 0;
  }
  if (groups < 2 || present <= groups) return 1;
  const double within = std::max(squares - between, 1e-15 * squares);
  return fisher_upper(between / (groups - 1) / (within / (present - groups)), groups - 1, present - groups);
}

/// The correlation at the period and its double against that at the lags beside them, which a trend or a break raises
/// as much. Self-normalised, so that a changing variance does not mislead it. `x` is zero in gaps.
double seasonal_correlation_p_value(std::span<const double> x, std::size_t period) {
  const auto peak = [x](std::size_t t) { return x[t] - (x[t - 1] + x[t + 1]) / 2; };
  double sum = 0, squares = 0;
  for (std::size_t t = period + 1; t < x.size(); ++t) {
    const double term = x[t] * (peak(t - period) + (t > 2 * period ? peak(t - 2 * period) : 0));
    sum += term;
    squares += term * term;
  }
  return squares > 0 ? normal_cdf(-sum / std::sqrt(squares)) : 1;
}

}  // namespace

SeasonResult test_season(std::span<const double> series, int period) {
  if (period < 2) throw UsageError(fmt::format("the period is {}; a season needs 2 or more", period));
  const auto values = testable_deviations(series, Trend::linear, 2 * period).with_gaps(series);
  const int most_order = std::min(6, period / 2);
  const auto errors = prediction_errors(values, fit_autoregression(values, most_order));
  CauchyCombination combination;
  combination.add(seasonal_correlation_p_value(deviations(errors).values, period));
  combination.add(fixed_pattern_p_value(values, period, most_order));
  return {combination.statistic(), combination.p_value()};
}

// The slope comes from changes over a whole period, which the pattern cannot bias.
std::vector<double> seasonal_pattern(std::span<const double> series, int period) {
  const double slope = deviations(difference(series, period)).level / period;
  std::vector<double> level(series.size());
  for (std::size_t t = 0; t < level.size(); ++t) level[t] = series[t] - slope * t;
  const double mean = deviations(level).level;
  for (double& value : level) value -= mean;
  return phases_of(level, period).means;
}

void remove_season(std::span<double> series, int period) {
  const auto pattern = seasonal_pattern(series, period);
  for (std::size_t t = 0; t < series.size(); ++t) series[t] -= pattern[t % period];
}

}  // namespace nonstat
