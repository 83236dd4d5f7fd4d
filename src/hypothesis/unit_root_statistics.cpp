#include "hypothesis/unit_root_statistics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "hypothesis/break_sums.hpp"
#include "hypothesis/dickey_fuller.hpp"
#include "nonstat/describe/long_run_variance.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/sums.hpp"
#include "nonstat/series/detrend.hpp"
#include "nonstat/series/differences.hpp"

namespace nonstat::inline hypothesis_detail {
namespace {

/// What every test starts from. All are invariant to the trend that `detrended` has lost.
struct Sample {
  std::span<const double> series;
  const UnitRootOptions& options;
  Deviations detrended;

  [[nodiscard]] DickeyFuller regression() const { return {detrended.values, series, *options.trend}; }
  [[nodiscard]] int lags(const DickeyFuller& regression, Criterion criterion, int most = INT32_MAX) const {
    if (options.lags) return *options.lags;
    return regression.choose_lags(criterion, std::min(most, most_searched_lags(detrended.present)));
  }
};

UnitRootResult t_test(const DickeyFullerFit& fit) {
  return {.statistic = fit.t_ratio(), .lags = fit.lags, .observations = fit.rows};
}

UnitRootResult augmented_dickey_fuller(const Sample& sample) {
  const DickeyFuller regression = sample.regression();
  return t_test(regression.fit(sample.lags(regression, Criterion::aic)));
}

struct GlsTrend {
  double level;
  double slope;
  double squares;
};

/// The trend's GLS fit if the noise is AR(1) with coefficient alpha and starts from zero.
/// Across a gap of g steps, the quasi-difference is y[t] - alpha^g y[t-g], weighted by its variance.
GlsTrend gls_trend(const Sample& sample, double alpha) {
  const auto& y = sample.detrended.values;
  double cc = 0, ct = 0, tt = 0, cy = 0, ty = 0, yy = 0;
  double carried = 0, variance = 1, last_y = 0, last_time = 0;
  for (int t = 0; t < std::ssize(y); ++t) {
    if (std::isnan(sample.series[t])) {
      carried *= alpha;
      if (carried != 0) variance = variance * alpha * alpha + 1;
      continue;
    }
    const double weight = variance == 1 ? 1 : 1 / variance;
    const double constant = 1 - carried, time = t - carried * last_time, value = y[t] - carried * last_y;
    cc += weight * constant * constant;
    ct += weight * constant * time;
    tt += weight * time * time;
    cy += weight * constant * value;
    ty += weight * time * value;
    yy += weight * value * value;
    carried = alpha;
    variance = 1;
    last_y = y[t];
    last_time = t;
  }
  const double slope = sample.options.trend == Trend::linear ? (cc * ty - ct * cy) / (cc * tt - ct * ct) : 0;
  const double level = (cy - slope * ct) / cc;
  return {level, slope, yy - level * cy - slope * ty};
}

/// The alternative against which the best test has power one half.
double local_alternative(const Sample& sample) {
  return 1 - (sample.options.trend == Trend::linear ? 13.5 : 7.0) / sample.series.size();
}

// The lags are chosen on the OLS-detrended series, which gives more power (Perron and Qu 2007).
UnitRootResult dickey_fuller_gls(const Sample& sample) {
  const int lags = sample.options.lags
                       ? *sample.options.lags
                       : sample.lags(DickeyFuller(sample.detrended.values, sample.series, Trend::none), Criterion::aic);
  const GlsTrend trend = gls_trend(sample, local_alternative(sample));
  auto values = sample.detrended.values;
  for (int t = 0; t < std::ssize(values); ++t) values[t] -= trend.level + trend.slope * t;
  return t_test(DickeyFuller(std::move(values), sample.series, Trend::none).fit(lags));
}

// (S(alpha) - alpha S(1)) over the autoregressive long-run variance of the changes.
UnitRootResult point_optimal(const Sample& sample) {
  const DickeyFuller regression = sample.regression();
  const auto fit = regression.fit(sample.lags(regression, Criterion::bic));
  const auto beta = fit.coefficients();
  const double gain = 1 - std::accumulate(beta.begin() + fit.terms, beta.end() - 1, 0.0);
  const double long_run = fit.residual_squares() / fit.residual_df() / (gain * gain);
  const double alpha = local_alternative(sample);
  // Gaps take terms from S(1), which stands for n times the variance, and not from the difference of the two.
  const double null = gls_trend(sample, 1).squares,
               slots_per_value = 1.0 * sample.series.size() / sample.detrended.present;
  const double statistic = (gls_trend(sample, alpha).squares - null + (1 - alpha) * null * slots_per_value) / long_run;
  return {.statistic = statistic, .lags = fit.lags, .observations = fit.rows};
}

struct Correction {
  int lags;
  double ratio;  ///< The long-run variance of the residuals over their variance.
};

/// `residuals` are zero in gaps.
Correction correction(const Sample& sample, std::vector<double> residuals, std::size_t rows) {
  const int lags = sample.options.lags.value_or(schwert_lags(sample.detrended.present, 4));
  if (static_cast<std::size_t>(lags) >= rows) {
    throw InputError(fmt::format("lags is {} but there are {} complete rows; use at most {}", lags, rows, rows - 1));
  }
  const double squares = dot(residuals, residuals);
  accumulate_in_place(residuals);
  return {lags, bartlett_sum(residuals, lags) / squares};
}

// Hamilton (1994), equations 17.6.8 and 17.6.12.
UnitRootResult phillips_perron(const Sample& sample) {
  const DickeyFuller regression = sample.regression();
  const auto fit = regression.fit(0);
  const auto beta = fit.coefficients();
  const auto y = regression.levels();
  const double constant = fit.terms > 0 ? beta[0] : 0, slope = fit.terms > 1 ? beta[1] : 0, rho = 1 + beta.back();
  std::vector<double> residuals(y.size());
  for (const auto [begin, end] : regression.rows(0)) {
    for (int t = begin; t < static_cast<int>(end); ++t) {
      residuals[t] = y[t] - rho * y[t - 1] - constant - slope * (t - 0.5 * y.size());
    }
  }
  const auto [lags, ratio] = correction(sample, std::move(residuals), fit.rows);
  const double n = fit.rows, variance = fit.residual_squares() / n, excess = variance * (ratio - 1) / 2;
  const double precision = n / fit.factor(fit.level(), fit.level());
  return {.statistic = fit.t_ratio() / std::sqrt(ratio) - excess * precision / std::sqrt(variance * ratio),
          .lags = lags,
          .observations = fit.rows,
          .coefficient_statistic = n * beta.back() - excess * precision * precision};
}

// The trend is estimated from the changes, as is right under the null; the changes are then regressed on the
// lagged detrended level. The correction uses the residuals of the regression in levels.
UnitRootResult schmidt_phillips(const Sample& sample) {
  const int degree = sample.options.degree;
  (void)sample.regression().fit(0);
  auto level = Deviations(sample.detrended).with_gaps(sample.series);
  const auto changes = difference(level);
  level.pop_back();
  for (std::size_t t = 0; t < level.size(); ++t) level[t] += 0 * changes[t];  // Takes on the gaps of the changes.
  const auto zero_in_gaps = [](std::vector<double> values) {
    std::ranges::replace_if(values, [](double value) { return std::isnan(value); }, 0.0);
    return values;
  };

  auto residuals = zero_in_gaps(detrend(changes, degree).residuals);
  const auto regressor = zero_in_gaps(detrend(level, degree).residuals);
  const double share = dot(residuals, regressor) / dot(regressor, regressor);
  for (std::size_t t = 0; t < level.size(); ++t) residuals[t] -= share * regressor[t];
  const std::size_t rows = count_present(changes);
  if (rows < degree + 4U) throw InputError("gaps leave too few complete rows; use a lower degree, or fill the gaps");
  const auto [lags, ratio] = correction(sample, std::move(residuals), rows);

  auto growth = detrend(changes, degree - 1);
  const auto steps = trend_values(growth.coefficients, changes.size());
  double path = 0;
  for (std::size_t t = 0; t < level.size(); path += steps[t++]) level[t] -= path;
  const auto x = zero_in_gaps(detrend(level, degree - 1).residuals), y = zero_in_gaps(std::move(growth.residuals));
  const double xx = dot(x, x), phi = dot(x, y) / xx, variance = (dot(y, y) - phi * phi * xx) / (rows - degree - 1.0);
  return {.statistic = phi * std::sqrt(xx / variance * ratio),
          .lags = lags,
          .observations = rows,
          .coefficient_statistic = sample.series.size() * phi * ratio};
}

/// The t ratio of the lagged level once the break is a regressor. The targets of `e` are the orthonormal columns of the
/// level and of the response, so the response is `share` times the first plus the second.
double t_ratio_with_break(const BreakSums::Explained& e, double share, double df) {
  const double level = 1 - e.first, cross = share * level - e.cross;
  const double residual = 1 - e.second - e.cross * e.cross / level;
  if (!(level > 1e-10 && residual > 1e-10)) {
    throw InputError("the series is an exact trend with a break, so it has no noise to test");
  }
  return cross / std::sqrt(level * residual / df);
}

// The lags are chosen once, without a break.
UnitRootResult zivot_andrews(const Sample& sample) {
  const DickeyFuller regression = sample.regression();
  const auto fit = regression.fit(sample.lags(regression, Criterion::aic, most_zivot_andrews_lags));
  const Break kind = sample.options.kind;
  const double share = fit.factor(fit.response(), fit.level()) / fit.factor(fit.response(), fit.response());
  const double df = fit.residual_df() - (kind == Break::both ? 2 : 1);
  const std::size_t n = sample.series.size(), trimmed = n * 15 / 100, columns = fit.factor.rows();
  std::vector<double> row(columns), scales(columns);
  for (std::size_t j = 0; j < columns; ++j) scales[j] = 1 / fit.factor(j, j);

  UnitRootResult result{.statistic = INFINITY, .lags = fit.lags, .observations = fit.rows, .kind = kind};
  BreakSums sums(fit.level());
  auto stretches = regression.rows(fit.lags);
  for (std::size_t t = n - 1; t > trimmed; --t) {
    while (!stretches.empty() && stretches.back().begin > t) stretches.pop_back();
    if (stretches.empty()) break;
    const bool complete = t < stretches.back().end;
    if (complete) {
      regression.write_row(t, fit.lags, row.data());
      for (std::size_t j = 0; j < columns; ++j) {
        const double value = row[j] *= scales[j];
        for (std::size_t i = j + 1; i < columns; ++i) row[i] -= fit.factor(i, j) * value;
      }
    }
    sums.move_back(complete ? std::span<const double>(row) : std::span<const double>());
    const auto explained = t <= n - trimmed ? sums.explained(kind) : std::nullopt;
    if (!explained) continue;
    if (const double ratio = t_ratio_with_break(*explained, share, df); ratio < result.statistic) {
      result.statistic = ratio;
      result.break_slot = t - 1;
    }
  }
  if (!result.break_slot) throw InputError("lags and gaps leave no date at which to try a break; use fewer lags");
  return result;
}

}  // namespace

int most_searched_lags(std::size_t n) {
  return static_cast<int>(std::min(std::ceil(12 * std::sqrt(std::sqrt(n / 100.0))), n / 4.0));
}

UnitRootResult unit_root_statistic(std::span<const double> series, UnitRootTest test, const UnitRootOptions& options) {
  constexpr std::array tests{augmented_dickey_fuller, dickey_fuller_gls, point_optimal,
                             phillips_perron,         schmidt_phillips,  zivot_andrews};
  const Sample sample{series, options, testable_deviations(series, *options.trend, least_unit_root_values)};
  UnitRootResult result = tests.at(static_cast<std::size_t>(test))(sample);
  result.test = test;
  result.trend = *options.trend;
  return result;
}

}  // namespace nonstat::inline hypothesis_detail
