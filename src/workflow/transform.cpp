#include "nonstat/workflow/transform.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "nonstat/describe/autocorrelation.hpp"
#include "nonstat/hypothesis/season.hpp"
#include "nonstat/hypothesis/unit_root.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/series/box_cox.hpp"
#include "nonstat/series/detrend.hpp"
#include "nonstat/series/differences.hpp"

namespace nonstat {
namespace {

/// The lag of each whole difference, in the order in which they are taken.
std::vector<int> lags_of(const TransformSteps& transform) {
  std::vector<int> lags(transform.seasonal_differences, transform.period);
  lags.resize(lags.size() + transform.differences, 1);
  return lags;
}

/// Why the difference that turned `before` into `after` looks needless, if it does.
std::optional<std::string> excess(std::span<const double> before, std::span<const double> after, int lag) try {
  if (lag > 1) {
    const double p_value = test_season(before, lag).p_value;
    if (p_value < 0.1) return std::nullopt;
    return fmt::format("no season of {} shows before the last seasonal difference (p = {:.2g})", lag, p_value);
  }
  for (const Trend trend : {Trend::constant, Trend::linear}) {
    const double p_value = test_unit_root(before, UnitRootTest::adf, {trend}).p_value;
    if (p_value < 0.01 && test_unit_root(before, UnitRootTest::kpss, {trend}).p_value > 0.01) {
      return fmt::format("before the last difference it is already stationary{} (ADF p = {:.2g})",
                         trend == Trend::linear ? " about a line, which `--detrend 1` removes" : "", p_value);
    }
  }
  const double correlation = autocorrelations(after, 1)[1];
  if (correlation > -0.5) return std::nullopt;
  return fmt::format("its lag-1 autocorrelation is {:.2f}, where differenced white noise has -0.5", correlation);
} catch (const InputError&) {
  return std::nullopt;  // Too short or too regular to judge.
}

}  // namespace

Transformed apply_transform(std::span<const double> series, const TransformSteps& transform) {
  if (series.size() <= transform.start_up()) {
    throw InputError(fmt::format("the differences use up {} values, but the series has {}; take fewer",
                                 transform.start_up(), series.size()));
  }
  if (transform.fraction != 0) require_no_gaps(series, "a fractional difference");
  Transformed result;
  auto& values = result.values;
  values = transform.lambda ? box_cox(series, *transform.lambda) : std::vector(series.begin(), series.end());
  const auto lags = lags_of(transform);
  for (std::size_t i = 0; i < lags.size(); ++i) {
    auto changes = difference(values, lags[i]);
    if (const bool last_of_its_kind = i + 1 == lags.size() || lags[i + 1] != lags[i]; last_of_its_kind) {
      const auto reason = excess(values, changes, lags[i]);
      if (reason)
        result.notices.push_back(
            {"over_differenced", fmt::format("The series looks over-differenced: {}.", *reason), {{"lag", lags[i]}}});
    }
    values = std::move(changes);
  }
  if (transform.degree) {
    auto trend = detrend(values, *transform.degree);
    values = std::move(trend.residuals);
    result.trend = trend_values(trend.coefficients, values.size());
    result.coefficients = std::move(trend.coefficients);
  }
  if (transform.fraction != 0) values = fractional_difference(values, transform.fraction);
  return result;
}

std::vector<double> undo_transform(std::span<const double> values, const TransformSteps& transform,
                                   std::span<const double> first, std::span<const double> trend) {
  if (first.size() != transform.start_up() || count_present(first) < first.size()) {
    throw InputError(fmt::format("undoing these differences needs the first {} values of the series, not {}",
                                 transform.start_up(), count_present(first)));
  }
  auto series = transform.fraction != 0 ? fractional_difference(values, -transform.fraction)
                                        : std::vector(values.begin(), values.end());
  for (std::size_t t = 0; transform.degree && t < series.size(); ++t) {
    if (t >= trend.size() || std::isnan(trend[t])) {
      if (std::isnan(series[t])) continue;
      throw InputError("the trend is missing, so it cannot be added back", t);
    }
    series[t] += trend[t];
  }

  const auto lags = lags_of(transform);
  std::vector<std::vector<double>> starts{transform.lambda ? box_cox(first, *transform.lambda)
                                                           : std::vector(first.begin(), first.end())};
  for (const int lag : lags) starts.push_back(difference(starts.back(), lag));
  for (std::size_t i = lags.size(); i-- > 0;) series = undo_difference(series, std::span(starts[i]).first(lags[i]));
  if (transform.lambda) {
    for (double& value : series) value = inverse_box_cox(value, *transform.lambda);
  }
  return series;
}

}  // namespace nonstat
