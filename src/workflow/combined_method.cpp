#include "workflow/combined_method.hpp"

#include <algorithm>
#include <cmath>

#include "model/fitting/regression_sample.hpp"
#include "nonstat/forecast/calendar_input.hpp"
#include "nonstat/forecast/effects.hpp"
#include "nonstat/forecast/quantile_distribution.hpp"
#include "nonstat/model/regression.hpp"
#include "nonstat/series/deviations.hpp"
#include "nonstat/workflow/periods.hpp"
#include "workflow/history_notices.hpp"

namespace nonstat::inline workflow_detail {
namespace {

CalendarPeriods periods_while_open(const Forecaster& forecaster) {
  CalendarPeriods periods = calendar_periods(forecaster.calendar);
  if (forecaster.schedule.always_open()) return periods;
  for (double* period : {&periods.minute, &periods.hour, &periods.day, &periods.week, &periods.year}) {
    const auto steps = *period > 0 ? forecaster.schedule.periods_in_steps({period, 1}) : std::vector<double>();
    *period = steps.empty() ? 0 : steps[0];
  }
  return periods;
}

/// The way back from a given transform. It is a straight line far above the values seen, so that it stays finite.
void undo(const Transform& transform, double largest, std::vector<Knots>& all) {
  constexpr double free_growth = 10;
  const double bend = free_growth * largest, top = transform.apply(bend), slope = std::exp(-transform.log_slope(bend));
  for (Knots& knots : all) {
    for (double& knot : knots) knot = knot > top ? bend + (knot - top) * slope : transform.invert(knot);
  }
}

/// The steps from the first value to the last, with whole cycles cut out of each very long gap. Filled in, such a gap
/// would crowd out the values before it, and make the series look free of noise.
std::vector<std::size_t> steps_to_keep(std::span<const double> values, const CombinedInput& input) {
  constexpr std::size_t least_long_gap = 60;
  const CalendarPeriods& calendar = input.calendar;
  const double own = input.periods.empty() ? 1 : input.periods.front();
  const auto cycle =
      static_cast<std::size_t>(std::lround(calendar.week > 0 ? calendar.week : std::max(calendar.year, own)));
  std::vector<std::size_t> kept;
  kept.reserve(values.size());
  for (std::size_t t = 0; t < values.size(); ++t) {
    if (std::isnan(values[t])) continue;
    const std::size_t start = kept.empty() ? t : kept.back() + 1, gap = t - start;
    const std::size_t left = gap > std::max(least_long_gap, 2 * cycle) ? 2 + (gap - 2) % cycle : gap;
    for (std::size_t i = 0; i < left; ++i) kept.push_back(start + i);
    kept.push_back(t);
  }
  return kept;
}

OutlierKind kind_of(OddValue::Kind kind) {
  using enum OddValue::Kind;
  if (kind == spike) return OutlierKind::spike;
  return kind == step ? OutlierKind::level_shift : kind == undecided ? OutlierKind::undecided : OutlierKind::recurring;
}

}  // namespace

void check_rows(const Series& rows, const CombinedSettings& settings) {
  const auto check = [](std::span<const double> column) {
    for (std::size_t t = 0; t < column.size(); ++t) refuse_if_too_large(column[t], t);
  };
  check(rows.values);
  for (const Regressor& regressor : rows.regressors) check(regressor.values);
  if (settings.transform.lambda) (void)Transform{settings.transform.lambda}.apply(rows.values);
}

void survey_history(Forecaster& forecaster) {
  const CombinedSettings& settings = *forecaster.settings;
  const auto given = settings.periods_given ? forecaster.periods : std::vector<double>();
  keep_latest(forecaster, combined_history(calendar_periods(forecaster.calendar), given));
  if (!settings.periods_given)
    forecaster.periods =
        find_all_periods({.values = forecaster.values, .calendar = forecaster.calendar.from(forecaster.first)});
  forecaster.schedule = find_schedule(forecaster.history(), forecaster.periods);
  forecaster.ceiling = find_ceiling(forecaster.values);
}

CombinedOutcome run_combined(const Forecaster& forecaster, const Forecaster& open, int horizon, const Limits& limits,
                             bool bootstrap) {
  const CombinedSettings& settings = *forecaster.settings;
  const std::size_t n = open.values.size();
  Regression needs;
  for (const Regressor& regressor : open.regressors) needs.regressors.push_back(regressor.name);
  std::vector<Regressor> regressors = open.regressors;
  if (!regressors.empty()) {
    const Matrix known = needs.design(open.history(), horizon);
    for (std::size_t j = 0; j < regressors.size(); ++j) {
      if (regressors[j].term) regressors[j].values.assign(known.column(j).begin(), known.column(j).end());
    }
  }

  std::vector<std::int64_t> slots(n + horizon + 1);
  for (std::size_t t = 0; t < slots.size(); ++t)
    slots[t] = forecaster.schedule.slot_of(open.first + static_cast<std::int64_t>(t));
  const std::vector<int> days = days_of(forecaster.calendar, slots);
  const Transform transform =
      settings.transform.lambda ? Transform::for_values(open.values, settings.transform.lambda) : Transform{};
  const std::vector<double> values = transform.apply(open.values);
  CombinedInput input{values,
                      open.periods,
                      settings.periods_given,
                      periods_while_open(forecaster),
                      days,
                      !settings.transform.automatic,
                      settings.clean};
  const Effects effects = estimate_effects(input, regressors, horizon);

  // Gaps at the end are forecast too, and dropped.
  const std::vector<double> rest = effects.removed_from(values);
  const std::vector<std::size_t> kept = steps_to_keep(rest, input);
  const std::size_t late = n - 1 - kept.back();
  std::vector<double> kept_values;
  std::vector<int> kept_days;
  for (const std::size_t t : kept) {
    kept_values.push_back(rest[t]);
    if (!days.empty()) kept_days.push_back(days[t]);
  }
  if (!days.empty())
    kept_days.insert(kept_days.end(), days.begin() + static_cast<std::ptrdiff_t>(n - late), days.end());
  input.values = kept_values;
  input.days = kept_days;
  input.flags_removed = effects.has_flags;
  CombinedForecast result = combined_forecast(input, horizon + static_cast<int>(late));
  result.knots.erase(result.knots.begin(), result.knots.begin() + static_cast<std::ptrdiff_t>(late));
  result.psi.resize(horizon);
  for (int h = 0; h < horizon; ++h) effects.restore(result.knots[h], n + h, n);
  if (transform.lambda) undo(transform, forecaster.largest, result.knots);

  CombinedOutcome outcome;
  Composition& composition = outcome.composition;
  for (const auto& [name, weight] : result.weights)
    composition.members.push_back({std::string(name), transform.lambda ? transform.name() : "plain", weight});
  for (const OddValue& odd : result.odd) {
    const std::size_t t = kept[odd.position];
    composition.outliers.push_back(
        {slots[t], kind_of(odd.kind), open.values[t], transform.invert(effects.restored(odd.expected, t)), odd.score});
  }
  // Two odd values of one sign at the end are most likely a new level.
  if (const auto last = composition.outliers.rbegin();
      composition.outliers.size() > 1 && last[1].kind == OutlierKind::undecided &&
      (last[0].value > last[0].expected) == (last[1].value > last[1].expected)) {
    last[1].kind = OutlierKind::level_shift;
    composition.outliers.pop_back();
  }
  composition.residuals.assign(forecaster.values.size(), missing);
  for (std::size_t i = 0; const std::size_t t : std::span(kept).last(result.residuals.size())) {
    const double residual = result.residuals[i++];
    if (!std::isnan(rest[t])) composition.residuals[slots[t] - forecaster.first] = residual;
  }
  composition.notices = effects.notices;
  std::ranges::move(history_notices(forecaster, composition.outliers), std::back_inserter(composition.notices));
  Dependence dependence{std::move(result.psi), bootstrap ? std::move(result.residuals) : std::vector<double>()};
  outcome.distribution = std::make_unique<QuantileDistribution>(std::move(result.knots), std::move(dependence),
                                                                counting_of(open.values), limits);
  return outcome;
}

}  // namespace nonstat::inline workflow_detail
