#pragma once
#include <vector>

#include "nonstat/command/command.hpp"
#include "nonstat/workflow/analysis.hpp"

/// What the commands that fit and forecast share: their options, and their results as fields.
namespace nonstat::inline command_detail {

[[nodiscard]] std::vector<Option> joined(std::initializer_list<std::vector<Option>> lists);

[[nodiscard]] std::vector<Option> model_option_list();
/// `usual` is the method if none is named and no option implies one.
[[nodiscard]] FitOptions fit_options(const Arguments& arguments, Method usual);

[[nodiscard]] std::vector<Option> forecast_option_list();
[[nodiscard]] ForecastOptions forecast_options(const Arguments& arguments);

/// model, coefficients, sigma2, log_likelihood, aic, aicc, bic, observations, converged
[[nodiscard]] Record summary_fields(const FitSummary& fit);
/// method, transform, lambda and periods, and the summary of one model or the `members` and `outliers` of a
/// combined forecast.
[[nodiscard]] Record forecaster_fields(const Forecaster& forecaster, const Composition& composition = {});
/// A family's table, with its slots as times.
[[nodiscard]] Table table_of(ModelTable table, const Calendar& calendar);
/// model, aicc, remark
[[nodiscard]] Table candidate_table(const Forecaster& forecaster);
/// `white`, and the tests `white_noise`, `ljung_box` and `windowed_ljung_box` as far as they were made.
[[nodiscard]] Record check_fields(const ResidualCheck& check, const Calendar& calendar);

/// Adds the columns forecast, lo_80, hi_80, ...
void add_outlook(Table& table, const Outlook& outlook);
/// Adds the columns q_0.5, ...
void add_quantiles(Table& table, const Outlook& outlook);
/// ds, forecast, lo_80, hi_80, ..., then any paths and quantiles.
[[nodiscard]] Table forecast_table(const Forecast& forecast, const Calendar& calendar);

}  // namespace nonstat::inline command_detail
