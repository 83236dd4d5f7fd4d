#include "nonstat/workflow/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "nonstat/numeric/error.hpp"
#include "nonstat/workflow/periods.hpp"
#include "workflow/combination.hpp"
#include "workflow/pilot.hpp"
#include "workflow/views.hpp"

namespace nonstat {
namespace {

Forecaster holding(const Series& series, const FitOptions& options) {
  if (!series.calendar.even()) throw InputError("the times are uneven; put them on a grid with --resample");
  require_a_value({series.values});
  Forecaster forecaster{
      .id = series.id, .values = series.values, .regressors = series.regressors, .calendar = series.calendar};
  forecaster.periods = options.periods ? *options.periods : find_periods(series);
  std::erase_if(forecaster.periods, [](double period) { return period < 2; });
  std::ranges::sort(forecaster.periods);
  forecaster.periods.erase(std::ranges::unique(forecaster.periods).begin(), forecaster.periods.end());
  forecaster.never_negative = true;
  note_range(forecaster, series.values);
  return forecaster;
}

ArimaOrder fixed_order(const Forecaster& forecaster, const FitOptions& options) {
  ArimaOrder order = *options.order;
  order.constant = options.constant.value_or(order.differences() == 0);
  const auto periods =
      forecaster.periods.empty() && !options.periods ? forecaster.calendar.natural_periods() : forecaster.periods;
  const bool seasonal = order.seasonal_p + order.seasonal_d + order.seasonal_q > 0;
  order.period = seasonal && !periods.empty() ? static_cast<int>(std::lround(std::min(periods.front(), 1e9))) : 1;
  return order;
}

void explain_seasons(Forecaster& forecaster, const View& view) {
  for (const SeasonalProfile& profile : view.seasons) {
    if (profile.terms == 0) continue;
    forecaster.reasons.push_back(fmt::format("A fixed pattern of period {:g}, in {} Fourier terms, is taken out first.",
                                             profile.period, profile.terms));
  }
}

void fit_fixed_arima(Forecaster& forecaster, const FitOptions& options, const TransformChoice& choice) {
  const ArimaOrder order = fixed_order(forecaster, options);
  auto [transform, reason] = choose_transform(forecaster.history(), order.period, choice);
  const Seen seen(forecaster, {.transform = transform});
  forecaster.components = {{seen.view, {{fit_arima(seen.history, {order, options.estimator})}}}};
  if (choice.automatic) forecaster.reasons.push_back(std::move(reason));
}

void fit_selected_arima(Forecaster& forecaster, const FitOptions& options, const TransformChoice& choice) {
  if (options.estimator != Estimator::likelihood) throw UsageError("--estimator needs a model; give --order too");
  const int period = arima_period(forecaster.periods, longest_differenced_period);
  auto [transform, reason] = choose_transform(forecaster.history(), period, choice);
  Seen seen = see(forecaster, transform, periods_beyond(forecaster.periods, period));
  Selection selection = select_arima(seen.history, {.period = period,
                                                    .one_difference_at_most = choice.automatic && transform.lambda,
                                                    .constant = options.constant,
                                                    .exhaustive = options.exhaustive});
  forecaster.reasons = {std::move(reason)};
  explain_seasons(forecaster, seen.view);
  forecaster.reasons.insert(forecaster.reasons.end(), selection.reasons.begin(), selection.reasons.end());
  forecaster.candidates = std::move(selection.candidates);
  forecaster.components = {{std::move(seen.view), {{std::move(selection.model)}}}};
}

/// These families have no seasonal terms, so a fixed pattern is taken out first.
void fit_with_curves(Forecaster& forecaster, const FitOptions& options, const TransformChoice& choice) {
  auto [transform, reason] = choose_transform(forecaster.history(), arima_period(forecaster.periods), choice);
  Seen seen =
      see(forecaster, transform, options.order && !options.periods ? std::vector<double>() : forecaster.periods);
  if (choice.automatic) forecaster.reasons.push_back(std::move(reason));
  explain_seasons(forecaster, seen.view);
  const ModelPointer model =
      options.method == Method::arfima
          ? fit_arfima(seen.history, {options.order, options.constant, options.whittle})
          : fit_local(seen.history, {options.order, options.constant, options.vary, options.extend});
  forecaster.components = {{std::move(seen.view), {{model}}}};
}

}  // namespace

Forecaster fit(const Series& series, const FitOptions& options) {
  Forecaster forecaster = holding(series, options);
  const TransformChoice choice = options.transform.value_or(TransformChoice{.automatic = !options.order});
  if (options.method == Method::combined && !options.order) {
    forecaster.method = "combined";
    // A value that a given transform cannot take is refused wherever it is.
    if (choice.lambda) (void)Transform{choice.lambda}.apply(series.values);
    keep_latest(forecaster, longest_combined(forecaster.periods));
    combine(forecaster, choice, options.mend_outliers);
  } else if (options.method == Method::arfima || options.method == Method::local) {
    forecaster.method = options.method == Method::arfima ? "arfima" : "local";
    fit_with_curves(forecaster, options, choice);
  } else {
    forecaster.method = "arima";
    options.order ? fit_fixed_arima(forecaster, options, choice) : fit_selected_arima(forecaster, options, choice);
  }

  // A member of a mixture that stopped short of its maximum has the weight that its likelihood so far earns.
  for (const std::string& notice : forecaster.lead().summary().notices) {
    if (forecaster.method != "combined" || notice.find("did not converge") == std::string::npos)
      forecaster.notices.push_back(notice);
  }
  if (forecaster.lead().summary().observations < 2) {
    forecaster.notices.emplace_back("One value says nothing of the spread, so the forecast has no bounds.");
  }
  return forecaster;
}

}  // namespace nonstat
