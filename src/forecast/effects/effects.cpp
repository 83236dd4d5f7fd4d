#include "nonstat/forecast/effects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "forecast/effects/shrinkage.hpp"
#include "forecast/effects/terms.hpp"
#include "nonstat/forecast/quantile_distribution.hpp"
#include "nonstat/numeric/dense.hpp"
#include "nonstat/series/deviations.hpp"
#include "nonstat/series/fill.hpp"

namespace nonstat {
namespace {

using namespace forecast_detail;

constexpr std::size_t most_rows = 20'000;
constexpr std::size_t least_rows = 10;
constexpr std::size_t least_rows_to_multiply = 24;

/// Takes from a column what the forecast of the rest will find by itself: the running level, and the running season.
class Sieve {
 public:
  Sieve(const Cycles& cycles, std::span<const double> values) : present_(presence(values)) {
    lag_ = cycles.longer > 0 && 4 * cycles.longer < values.size() ? cycles.long_lag() : cycles.lag();
    if (3 * lag_ > std::ssize(values)) lag_ = 1;
    radius_ = std::clamp(2 * lag_, 14, std::max(30, lag_ * (cycles.longer > 0 ? 2 : 1)));
    for (Values* shares : {&level_shares_, &season_shares_}) {
      *shares =
          shares == &level_shares_ ? window_sums(present_, radius_, 1) : window_sums(present_, season_radius, lag_);
      for (double& share : *shares) share = 1 / std::max(share, 1.0);
    }
  }

  /// Gaps become zeros.
  void apply(std::span<const double> x, std::span<double> out) const {
    for (std::size_t t = 0; t < out.size(); ++t) out[t] = present_[t] > 0 ? x[t] : 0;
    const auto remove = [&](const Values& sums, const Values& shares, double part) {
      for (std::size_t t = 0; t < out.size(); ++t) out[t] = present_[t] * (out[t] - part * sums[t] * shares[t]);
    };
    remove(window_sums(out, radius_, 1), level_shares_, 1);
    // A little of the season stays, so that a regressor which has always come with it, such as a promotion every
    // Friday, is still given its effect.
    if (lag_ > 1) remove(window_sums(out, season_radius, lag_), season_shares_, 0.85);
  }

  [[nodiscard]] int radius() const { return radius_; }

 private:
  static constexpr int season_radius = 10;

  /// The sum of x[t + j stride] for j from -radius to radius.
  static Values window_sums(std::span<const double> x, int radius, int stride) {
    const int n = static_cast<int>(x.size()), reach = std::min(radius, n / stride) * stride;
    Values running(n + 2 * reach + stride), sums(n);
    std::ranges::copy(x, running.begin() + reach + stride);
    if (stride == 1) accumulate_in_place(running);
    for (std::size_t t = stride; stride > 1 && t < running.size(); ++t) running[t] += running[t - stride];
    for (int t = 0; t < n; ++t) sums[t] = running[t + 2 * reach + stride] - running[t];
    return sums;
  }

  Values present_, level_shares_, season_shares_;
  int lag_;
  int radius_;
};

Notice dropped(const std::string& name, std::string_view reason) {
  return {"regressor_dropped", fmt::format("The regressor {} was dropped: {}.", name, reason), {}, {.column = name}};
}

/// Marks the steps at a value of a flag under which the series was always zero, while it seldom was otherwise.
bool mark_closures(std::span<const double> y, std::span<const double> flag, std::vector<bool>& closed) {
  if (!is_flag(flag.first(y.size()))) return false;
  const auto [low, high] = std::ranges::minmax(flag.first(y.size()));
  for (const double level : {low, high}) {
    double count[2] = {}, zeros[2] = {};
    for (std::size_t t = 0; t < y.size(); ++t) {
      count[flag[t] == level] += std::isnan(y[t]) ? 0 : 1;
      zeros[flag[t] == level] += y[t] == 0 ? 1 : 0;
    }
    if (zeros[1] < std::max(2.0, count[1]) || count[0] == 0 || std::pow((zeros[0] + 0.5) / count[0], zeros[1]) > 1e-3)
      continue;
    for (std::size_t t = 0; t < closed.size(); ++t) closed[t] = closed[t] || flag[t] == level;
    return true;
  }
  return false;
}

/// Fits on the plain scale and, for a series that is never negative, on the logarithm, and keeps the one whose held-out
/// errors are smaller in the series' units.
ShrunkFit fit_on_either_scale(const Matrix& design, std::span<const ColumnGroup> groups, const Values& y,
                              const Sieve& sieve, bool may_multiply, Effects& effects) {
  Values target(y.size());
  sieve.apply(y, target);
  ShrunkFit plain = shrunk_regression(design, target, groups);
  if (!may_multiply || std::ranges::any_of(y, [](double value) { return value < 0; })) return plain;
  constexpr double offset_share = 0.15;
  const double offset = offset_share * deviations(y).level;
  Values logarithms = y;
  for (double& value : logarithms) value = std::log1p(value / offset);
  sieve.apply(logarithms, target);
  ShrunkFit multiplied = shrunk_regression(design, target, groups);
  double plain_error = 0, multiplied_error = 0;
  for (std::size_t t = 0; t < y.size(); ++t) {
    if (std::isnan(y[t])) continue;
    plain_error += std::abs(plain.held_out[t]);
    multiplied_error += std::abs((y[t] + offset) * std::expm1(-multiplied.held_out[t]));
  }
  if (plain_error < multiplied_error) return plain;
  effects.form = Effects::Form::logarithm;
  effects.offset = offset;
  return multiplied;
}

/// A cycle off the calendar may be a regressor's own, and so is not taken for a season.
Cycles cycles_beside_regressors(CombinedInput input) {
  if (!input.periods_given && input.calendar.year + input.calendar.day > 0) input.periods.clear();
  return choose_cycles(input);
}

/// How many times the usual mean of small counts this effect makes it.
double count_factor(double effect, double usual) { return std::max(1 + effect / usual, 0.1); }

}  // namespace

std::vector<double> Effects::removed_from(std::span<const double> values) const {
  Values rest(values.begin(), values.end());
  for (std::size_t t = 0; t < rest.size() && !total.empty(); ++t) {
    if (form == Form::amounts) rest[t] -= total[t];
    if (form == Form::logarithm) rest[t] = (rest[t] + offset) * std::exp(-total[t]);
    if (form == Form::counts) rest[t] /= count_factor(total[t], offset);
  }
  for (std::size_t t = 0; t < unknown.size(); ++t) rest[t] = unknown[t] ? missing : rest[t];
  for (std::size_t t = 0; t < rest.size() && !closed.empty(); ++t) rest[t] = closed[t] ? missing : rest[t];
  return rest;
}

double Effects::restored(double rest, std::size_t step) const {
  if (total.empty()) return rest;
  const double effect = total[step];
  if (form == Form::amounts) return rest + effect;
  if (form == Form::logarithm)
    return rest * (effect > largest ? std::exp(largest) * (1 + effect - largest) : std::exp(effect)) - offset;
  const double factor = count_factor(effect, offset);
  return factor <= 1 ? rest * factor : offset * factor + (rest - offset) * std::sqrt(factor);
}

void Effects::restore(Knots& knots, std::size_t step, std::size_t history) const {
  if (!closed.empty() && closed[step]) return knots.fill(0);
  if (total.empty()) return;
  for (double& knot : knots) knot = restored(knot, step);
  const double median = knots[median_knot];
  const double deviation =
      std::sqrt(variance[step - history]) * (form == Form::logarithm ? std::abs(median + offset) : 1);
  for (std::size_t i = 0; i < knots.size(); ++i) {
    const double added = deviation * knot_scores()[i];
    if (i != median_knot) knots[i] = median + std::copysign(std::hypot(knots[i] - median, added), added);
  }
}

Effects estimate_effects(const CombinedInput& input, std::span<const Regressor> regressors, int horizon) {
  Effects effects;
  if (regressors.empty()) return effects;
  const std::size_t n = input.values.size(), total = n + horizon;
  const Cycles cycles = cycles_beside_regressors(input);
  const CalendarPeriods& calendar = input.calendar;
  const Clock clock{input.days.empty() || calendar.week == 0 ? 0 : std::max(1, static_cast<int>(calendar.day)),
                    input.days};

  std::vector<TermGroup> groups;
  std::vector<bool> closed(total);
  std::vector<Values> known;  // For each part: 0 where its regressor is a missing number.
  for (const Regressor& regressor : regressors) {
    Values x = regressor.values;
    x.resize(std::clamp(x.size(), total, total + std::max(clock.steps_a_day, 1)), missing);
    while (x.size() > total && std::isnan(x.back())) x.pop_back();
    const auto past = std::span(x).first(n);
    if (count_present(past) < least_rows || deviations(past).negligible) {
      effects.notices.push_back(dropped(regressor.name, count_present(past) < least_rows
                                                            ? "it has too few past values"
                                                            : "it is constant over the past"));
      continue;
    }
    if (const std::size_t gaps = n - count_present(past); gaps > 0) {
      effects.notices.push_back({"regressor_gaps",
                                 fmt::format("The regressor {} is missing at {} past times. {}", regressor.name, gaps,
                                             is_flag(past) ? "It is taken to have had its usual value."
                                                           : "If it matters, those count as gaps."),
                                 {{"count", gaps}},
                                 {.column = regressor.name}});
    }
    // A flag is unset in a gap.
    if (const double usual = median({past.begin(), past.end()}); is_flag(past))
      std::ranges::replace_if(x, [](double v) { return std::isnan(v); }, usual);
    known.push_back(presence(past));
    fill_linearly(x);
    effects.has_flags = effects.has_flags || is_flag(std::span(x).first(n));
    const bool closes = mark_closures(input.values, x, closed);
    for (TermGroup& group : terms_of(x, n, total, effects.parts.size(), clock)) {
      if (!closes || !group.plain) groups.push_back(std::move(group));
    }
    effects.parts.push_back({regressor.name, Values(total)});
  }
  if (std::ranges::count(closed, true) > 0) effects.closed = std::move(closed);

  const std::size_t rows = std::min(n, most_rows), first = n - rows;
  Values y = effects.removed_from(input.values);
  for (const Values& own : known) {
    for (std::size_t t = 0; t < n; ++t) y[t] = own[t] > 0 ? y[t] : missing;
  }
  y.erase(y.begin(), y.begin() + first);
  if (groups.empty() || count_present(y) < least_rows || deviations(y).negligible) return effects;
  double unit = 0;
  for (const double value : y) unit = std::max(unit, std::abs(value));
  for (double& value : y) value /= unit;

  const Sieve sieve(cycles, y);
  std::vector<ColumnGroup> sizes;
  std::size_t count = 0;
  for (const TermGroup& group : groups) count += sizes.emplace_back(group.columns.size(), group.plain).size;
  Matrix design(rows, count), ahead(horizon, count);
  // Only a term's distance from its recent values brings its error into the forecast.
  const std::size_t recent = std::min<std::size_t>(n, sieve.radius());
  for (std::size_t j = 0; const TermGroup& group : groups) {
    for (const Values& column : group.columns) {
      sieve.apply(std::span(column).subspan(first, rows), design.column(j));
      const double lately =
          sum_of(recent, [&](std::size_t i) { return column[n - 1 - i]; }) / static_cast<double>(recent);
      for (int h = 0; h < horizon; ++h) ahead(h, j) = column[n + h] - lately;
      ++j;
    }
  }
  const bool small_counts = !input.additive && counting_of(input.values).averaged &&
                            2 * static_cast<std::size_t>(std::ranges::count(y, 0.0)) > count_present(y);
  const bool may_multiply = !input.additive && !small_counts && count_present(y) >= least_rows_to_multiply;
  const ShrunkFit fit = fit_on_either_scale(design, sizes, y, sieve, may_multiply, effects);
  if (std::ranges::count(fit.coefficients, 0.0) == std::ssize(fit.coefficients)) return effects;
  const double mean = unit * deviations(y).level;
  effects.offset *= unit;
  if (effects.form == Effects::Form::logarithm) unit = 1;
  const double noise = unit * fit.noise;

  effects.total.resize(total);
  for (std::size_t j = 0; const TermGroup& group : groups) {
    Values& part = effects.parts[group.part].values;
    for (const Values& column : group.columns) {
      const double coefficient = unit * fit.coefficients[j++];
      for (std::size_t t = 0; t < total; ++t) part[t] += coefficient * column[t];
    }
  }
  for (const Effect& part : effects.parts)
    std::ranges::transform(effects.total, part.values, effects.total.begin(), std::plus());
  const auto past_total = std::span(effects.total).subspan(first, rows);
  effects.largest = std::ranges::max(past_total);
  if (const double usual = mean - deviations(past_total).level; small_counts && usual > 0.05 * mean) {
    effects.form = Effects::Form::counts;
    effects.offset = usual;
  }
  for (std::size_t i = 0; i < known.size(); ++i) {
    const Deviations part = deviations(std::span(effects.parts[i].values).first(n));
    if (std::ranges::count(known[i], 0.0) == 0 || part.unit * std::sqrt(part.sum_of_squares / n) < noise / 2) continue;
    effects.unknown.resize(n);
    for (std::size_t t = 0; t < n; ++t) effects.unknown[t] = effects.unknown[t] || known[i][t] == 0;
  }
  const Matrix spread = product(ahead, fit.covariance);
  effects.variance.resize(horizon);
  for (std::size_t j = 0; j < count; ++j) {
    for (int h = 0; h < horizon; ++h) effects.variance[h] += unit * unit * spread(h, j) * ahead(h, j);
  }
  for (double& variance : effects.variance) variance = std::max(variance, 0.0);
  return effects;
}

}  // namespace nonstat
