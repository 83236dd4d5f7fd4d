#include "nonstat/hypothesis/mean_path.hpp"

#include <algorithm>
#include <cmath>

#include "hypothesis/break_sums.hpp"
#include "nonstat/describe/autocorrelation.hpp"
#include "nonstat/numeric/distributions.hpp"
#include "nonstat/numeric/sums.hpp"
#include "nonstat/series/series.hpp"

namespace nonstat {
namespace {

constexpr double trimmed_share = 0.05;
/// A floor on the noise of a series of unit variance. It makes exact fits tie, so that the simplest wins.
constexpr double rounding = 1e-22;

/// A path and what it leaves. Its values are in the unit of the series that it was fitted to.
struct Candidate {
  MeanPath path;
  std::vector<double> errors;  ///< Of an autoregression fitted to the residuals.
  double order;
  double effective_size;  ///< As many independent values would say as much about the mean.
};

std::vector<double> residuals_of(std::span<const double> series, const MeanPath& path) {
  std::vector<double> residuals(series.size());
  std::ranges::transform(series, path.values, residuals.begin(), std::minus());
  return residuals;
}

Candidate assess(std::span<const double> series, MeanPath path) {
  const auto residuals = residuals_of(series, path);
  const Deviations d = deviations(residuals);
  const auto noise = fit_autoregression(residuals, std::min(12, static_cast<int>(d.present / 8)));
  // Long-run variance over variance, from the partial autocorrelations.
  double inflation = 1;
  for (const double partial : noise.partial_autocorrelations) inflation *= (1 + partial) / (1 - partial);
  const bool exact = d.sum_of_squares * d.unit * d.unit < rounding * d.present;
  return {std::move(path), prediction_errors(residuals, noise), exact ? 0.0 : noise.coefficients.size(),
          d.present / (exact ? 1 : std::max(1.0, inflation))};
}

MeanPath unbroken_path(std::span<const double> series, Trend trend) {
  const Deviations d = deviations(series, trend);
  MeanPath path{.trend = trend, .slope = d.slope, .values = std::vector<double>(series.size())};
  for (std::size_t t = 0; t < series.size(); ++t) path.values[t] = d.level + d.slope * t;
  return path;
}

/// The last slot before the break that leaves the least sum of squares.
std::optional<std::size_t> best_date(std::span<const double> series, Trend trend, Break kind) {
  const Deviations d = deviations(series, trend);
  std::vector<double> times(series.size());
  for (std::size_t t = 0; t < times.size(); ++t) times[t] = t + 0 * series[t];  // Keeps the gaps.
  const Deviations time = deviations(times);
  const double constant = 1 / std::sqrt(d.present), time_scale = 1 / std::sqrt(time.sum_of_squares);
  const auto trimmed = std::max<std::size_t>(4, trimmed_share * d.present);
  BreakSums sums(2);
  std::optional<std::size_t> best;
  double most = 0;
  for (std::size_t t = series.size() - 1, after = 0; t > 0; --t) {
    const std::array row{constant, trend == Trend::linear ? time.values[t] * time_scale : 0, d.values[t], 0.0};
    const bool present = !std::isnan(series[t]);
    sums.move_back(std::span(row).first(present ? row.size() : 0));
    after += present;
    if (after < trimmed || d.present - after < trimmed || std::isnan(series[t - 1])) continue;
    if (const auto explained = sums.explained(kind); explained && explained->first > most) {
      most = explained->first;
      best = t - 1;
    }
  }
  return best;
}

/// Least squares by Frisch-Waugh: the break's coefficients come from its columns less their own trends.
MeanPath broken_path(std::span<const double> series, Trend trend, Break kind, std::size_t slot) {
  const auto column = [&](double level, double slope) {
    std::vector<double> values(series.size());
    for (std::size_t t = 0; t < values.size(); ++t) {
      values[t] = std::isnan(series[t]) ? missing : t > slot ? level + slope * (t - slot) : 0;
    }
    return values;
  };
  const auto y = deviations(series, trend).values, step = deviations(column(1, 0), trend).values,
             ramp = deviations(column(0, 1), trend).values;
  const double ss = dot(step, step), rr = dot(ramp, ramp), sr = kind == Break::both ? dot(step, ramp) : 0;
  const double sy = dot(step, y), ry = dot(ramp, y), determinant = ss * rr - sr * sr;
  const double level = kind == Break::slope ? 0 : (rr * sy - sr * ry) / determinant;
  const double slope = kind == Break::level ? 0 : (ss * ry - sr * sy) / determinant;

  MeanPath path = unbroken_path(residuals_of(series, {.values = column(level, slope)}), trend);
  for (std::size_t t = slot + 1; t < series.size(); ++t) path.values[t] += level + slope * (t - slot);
  path.change = {kind, slot, level + slope * (kind == Break::both), slope};
  return path;
}

/// The likelihood ratio on the rows that both have, with BIC's charge for the noise's order. It is divided by how much
/// noisier the series is where the paths differ than on average, and by a correction for a short or persistent series.
double robust_gain(const Candidate& larger, const Candidate& smaller) {
  double weights = 0, weighted = 0, squares = 0, smaller_squares = 0, count = 0;
  for (std::size_t t = 0; t < larger.errors.size(); ++t) {
    const double error = larger.errors[t], other = smaller.errors[t];
    if (std::isnan(error + other)) continue;
    const double contrast = larger.path.values[t] - smaller.path.values[t];
    weights += contrast * contrast;
    weighted += contrast * contrast * (error * error + rounding);
    squares += error * error + rounding;
    smaller_squares += other * other + rounding;
    ++count;
  }
  const double gain = count * std::log(smaller_squares / squares) + (smaller.order - larger.order) * std::log(count);
  return gain / std::fmax(1, weighted * count / (weights * squares)) / (1 + 12 / larger.effective_size);
}

/// The tail of the largest chi-square over dates (DeLong 1981; Andrews 1993). It is accurate only where it is small.
PathTest searched_test(double statistic, int df) {
  const double span = 2 * std::log((1 - trimmed_share) / trimmed_share);
  const double density = std::exp(df / 2.0 * std::log(statistic / 2) - statistic / 2 - log_gamma(df / 2.0));
  return {statistic, statistic > 5 ? std::min(1.0, density * ((1 - df / statistic) * span + 4 / statistic)) : 1};
}

PathTest line_test(double statistic) { return {std::max(0.0, statistic), chi_squared_upper(statistic, 1)}; }

MeanPath choose_path(std::span<const double> series) {
  constexpr double line_charge = 7.9;
  struct Shape {
    Trend trend;
    Break kind;
    double charge;
  };
  constexpr std::array<Shape, 4> shapes{{{Trend::constant, Break::level, 14},
                                         {Trend::linear, Break::level, line_charge + 15},
                                         {Trend::linear, Break::slope, line_charge + 11},
                                         {Trend::linear, Break::both, line_charge + 19}}};
  const Candidate flat = assess(series, unbroken_path(series, Trend::constant));
  Candidate line = assess(series, unbroken_path(series, Trend::linear));
  line.path.trend_test = line_test(robust_gain(line, flat));
  const bool sloped = line.path.trend_test.statistic > line_charge;
  const Candidate& unbroken = sloped ? line : flat;

  MeanPath best = unbroken.path;
  double most = sloped ? -line_charge : 0;
  for (const auto [trend, kind, charge] : shapes) {
    const auto slot = best_date(series, trend, kind);
    if (!slot) continue;
    Candidate broken = assess(series, broken_path(series, trend, kind, *slot));
    const double net = robust_gain(broken, unbroken) - charge;
    if (!(net > most)) continue;
    most = net;
    const double gain = robust_gain(broken, trend == Trend::linear ? line : flat);
    broken.path.change->test = searched_test(gain, kind == Break::both ? 2 : 1);
    if (trend == Trend::linear) {
      const Candidate shifted = assess(series, broken_path(series, Trend::constant, Break::level, *slot));
      broken.path.trend_test = line_test(robust_gain(broken, shifted));
    }
    best = std::move(broken.path);
  }
  return best;
}

}  // namespace

MeanPath find_mean_path(std::span<const double> series) {
  Deviations d = testable_deviations(series, Trend::constant, least_unit_root_values);
  const double level = d.level, deviation = std::sqrt(d.sum_of_squares / d.present), scale = deviation * d.unit;
  for (double& value : d.values) value /= deviation;
  MeanPath path = choose_path(std::move(d).with_gaps(series));
  for (double& value : path.values) value = level + scale * value;
  path.slope *= scale;
  if (path.change) {
    path.change->level_change *= scale;
    path.change->slope_change *= scale;
  }
  return path;
}

}  // namespace nonstat
