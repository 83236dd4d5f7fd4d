#include "nonstat/workflow/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/arima/pilot.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/workflow/periods.hpp"
#include "workflow/combined_method.hpp"
#include "workflow/views.hpp"

namespace nonstat {
namespace {

Forecaster holding(const Series& series, const FitOptions& options) {
  if (!series.calendar.even()) throw InputError("the times are uneven; put them on a grid with `--resample`");
  require_a_value({series.values});
  Forecaster forecaster{
      .id = series.id, .values = series.values, .regressors = series.regressors, .calendar = series.calendar};
  forecaster.periods = options.periods.value_or(std::vector<double>());
  std::erase_if(forecaster.periods, [](double period) { return period < 2; });
  std::ranges::sort(forecaster.periods);
  forecaster.periods.erase(std::ranges::unique(forecaster.periods).begin(), forecaster.periods.end());
  forecaster.never_negative = true;
  note_range(forecaster, series.values);
  return forecaster;
}

/// The period of a given order: the shortest that was named or found, or else the calendar's.
int period_of_order(const Forecaster& forecaster, const FitOptions& options) {
  const ArimaOrder& order = *options.order;
  const auto periods =
      forecaster.periods.empty() && !options.periods ? forecaster.calendar.natural_periods() : forecaster.periods;
  const bool seasonal = order.seasonal_p + order.seasonal_d + order.seasonal_q > 0;
  return seasonal && !periods.empty() ? static_cast<int>(std::lround(std::min(periods.front(), 1e9))) : 1;
}

/// How the seasons are shared between a model's own terms and fixed patterns that are taken out first.
struct SeasonPlan {
  int period;
  std::vector<double> patterns;
};

SeasonPlan plan_seasons(const Forecaster& forecaster, const ModelFamily& family, const FitOptions& options) {
  const auto& periods = forecaster.periods;
  if (!family.seasonal)
    return {arima_period(periods), options.order && !options.periods ? std::vector<double>() : periods};
  if (options.order) return {period_of_order(forecaster, options)};
  const int period = arima_period(periods, longest_differenced_period);
  return {period, periods_beyond(periods, period)};
}

void explain_seasons(Forecaster& forecaster, const View& view) {
  for (const SeasonalProfile& profile : view.seasons) {
    if (profile.terms == 0) continue;
    forecaster.reasons.push_back(fmt::format("A fixed pattern of period {:g}, in {} Fourier terms, is taken out first.",
                                             profile.period, profile.terms));
  }
}

void fit_family(Forecaster& forecaster, const ModelFamily& family, const FitOptions& options,
                const TransformChoice& choice) {
  const SeasonPlan seasons = plan_seasons(forecaster, family, options);
  auto [transform, reason] = choose_transform(forecaster.history(), seasons.period, choice);
  Seen seen = see(forecaster, transform, seasons.patterns);
  FamilyFit fitted = family.fit(seen.history, {.order = options.order,
                                               .constant = options.constant,
                                               .period = seasons.period,
                                               .transform_chosen = choice.automatic && transform.lambda,
                                               .estimator = options.estimator,
                                               .exhaustive = options.exhaustive,
                                               .whittle = options.whittle,
                                               .vary = options.vary,
                                               .extend = options.extend});
  if (choice.automatic || !fitted.reasons.empty()) forecaster.reasons.push_back(std::move(reason));
  explain_seasons(forecaster, seen.view);
  std::ranges::move(fitted.reasons, std::back_inserter(forecaster.reasons));
  forecaster.method = family.name;
  forecaster.candidates = std::move(fitted.candidates);
  forecaster.components = {{std::move(seen.view), {{std::move(fitted.model)}}}};
}

}  // namespace

Forecaster fit(const Series& series, const FitOptions& options) {
  Forecaster forecaster = holding(series, options);
  const TransformChoice choice = options.transform.value_or(TransformChoice{.automatic = !options.order});
  if (options.method == Method::combined && !options.order) {
    forecaster.method = "combined";
    forecaster.settings = {options.periods.has_value(), choice, options.mend_outliers};
    check_rows(series, *forecaster.settings);
    survey_history(forecaster);
    return forecaster;
  }
  if (!options.periods) forecaster.periods = find_periods(series);
  forecaster.ceiling = find_ceiling(series.values);
  const Method method = options.method == Method::combined ? Method::arima : options.method;
  fit_family(forecaster, model_family(method.name), options, choice);
  forecaster.notices = forecaster.lead().summary().notices;
  if (forecaster.lead().summary().observations < 2)
    forecaster.notices.push_back({"no_bounds", "One value says nothing of the spread, so the forecast has no bounds."});
  return forecaster;
}

}  // namespace nonstat
