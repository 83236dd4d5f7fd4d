#include "command/analysis_fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "command/descriptions.hpp"
#include "command/diagnosis.hpp"
#include "command/fitting.hpp"
#include "nonstat/series/deviations.hpp"

namespace nonstat::inline command_detail {
namespace {

std::string p_text(double p_value) { return p_value < 0.001 ? "p < 0.001" : fmt::format("p = {:.2g}", p_value); }

/// Four digits or all the whole ones, and no exponent for everyday sizes.
std::string amount(double x) {
  return std::abs(x) >= 1000 && std::abs(x) < 1e15 ? fmt::format("{:.0f}", x) : fmt::format("{:.4g}", x);
}

std::string about_the_series(const Series& series) {
  const std::size_t present = count_present(series.values);
  const std::size_t gaps = series.values.size() - present;
  return fmt::format("{} {} ({}) from {} to {}{}.", present, present == 1 ? "value" : "values",
                     series.calendar.frequency(), series.calendar.label(0),
                     series.calendar.label(static_cast<std::int64_t>(series.values.size()) - 1),
                     gaps > 0 ? fmt::format(", and {} missing", gaps) : "");
}

std::vector<std::string> about_the_changes(const Diagnosis& diagnosis) {
  if (diagnosis.findings.empty() && !diagnosis.stationarity)
    return {"Too few values, or too little noise, to test for change."};
  if (diagnosis.findings.empty())
    return {"No change was found in the level, the season, the variance or the correlation."};
  std::vector<std::string> sentences;
  for (const Finding& finding : diagnosis.findings) {
    const bool tested = !std::isnan(finding.p_value);
    sentences.push_back(finding.sentence +
                        (tested ? fmt::format(" ({}, {})", finding.test, p_text(finding.p_value)) : ""));
  }
  return sentences;
}

std::string about_the_residuals(const ResidualCheck& check, const Calendar& calendar) {
  if (!check.white_noise) return "Residuals: there are too few, or they have no noise, so they were not tested.";
  std::string text =
      fmt::format("Residuals: {} ({}).", check.white() ? "white, at every time and not just on average" : "not white",
                  p_text(check.white_noise->p_value));
  if (!check.white()) text += " " + white_noise_conclusion(*check.white_noise, calendar);
  if (check.ljung_box) {
    text += fmt::format(" Ljung-Box over {} lags gives {}", check.ljung_box->lags, p_text(check.ljung_box->p_value));
    if (const auto& windowed = check.windowed_ljung_box) {
      text += fmt::format(", and over {} windows {}", windowed->windows.size(), p_text(windowed->p_value));
    }
    const bool alarm =
        check.ljung_box->p_value < 0.05 || (check.windowed_ljung_box && check.windowed_ljung_box->p_value < 0.05);
    text += alarm && check.white() ? "; but that test also rejects when the variance moves." : ".";
  }
  return text;
}

std::string about_the_model(std::string_view heading, const Forecaster& fitted) {
  const Transform& transform = fitted.components.front().view.transform;
  const auto regressors = fitted.lead().parameters().regressors;
  return fmt::format("{}: {}{}{}{}.", heading, fitted.lead().summary().model,
                     regressors.empty() ? "" : ", around a regression on ", fmt::join(regressors, " and "),
                     transform.lambda ? ", on the " + transform.name() + " scale" : "");
}

void add_model(List& prose, std::string_view heading, const CheckedModel& model) {
  prose.emplace_back(about_the_model(heading, model.fitted));
  for (const std::string& reason : model.fitted.reasons) prose.emplace_back("- " + reason);
  const FitSummary& fit = model.fitted.lead().summary();
  if (!fit.coefficients.empty()) prose.emplace_back(coefficient_table(fit));
  prose.emplace_back(about_the_residuals(model.check, model.fitted.calendar));
}

std::string about_the_forecast(const Analysis& analysis) {
  const Forecaster& forecaster = analysis.forecaster;
  const Outlook& steps = analysis.forecast.steps;
  std::string text = fmt::format("What comes next: {} for {}", amount(steps.point[0]),
                                 forecaster.calendar.label(analysis.forecast.first_slot));
  if (!steps.bands.empty() && !std::isnan(steps.bands.back().low[0])) {
    const Band& band = steps.bands.back();
    text +=
        fmt::format(", between {} and {} with {}% probability", amount(band.low[0]), amount(band.high[0]), band.level);
  }
  const auto& members = analysis.forecast.composition.members;
  if (members.size() < 2) return text + ".";
  return fmt::format("{}. The forecast weighs {} predictors by their records; the heaviest, with {:.0f}%, is: {}.",
                     text, members.size(), 100 * members[0].weight, members[0].model);
}

}  // namespace

Table coefficient_table(const FitSummary& fit) {
  return {{column_of("coefficient", fit.coefficients, &Coefficient::name),
           column_of("estimate", fit.coefficients, &Coefficient::estimate),
           column_of("std_error", fit.coefficients, &Coefficient::std_error)}};
}

Record analysis_sentences(const Analysis& analysis, const Series& series) {
  const auto changes = about_the_changes(analysis.diagnosis);
  List summary(changes.begin(), changes.end());
  const std::string model = about_the_model("The model that describes it best", analysis.model.fitted);
  const ResidualCheck& check = analysis.model.check;
  summary.emplace_back(model + (!check.white_noise ? ""
                                : check.white()    ? " Its residuals are white."
                                                : " Its residuals are not white, so treat the intervals with care."));
  return {{"about", about_the_series(series)},
          {"summary", std::move(summary)},
          {"outlook", about_the_forecast(analysis)},
          {"model", model},
          {"check", about_the_residuals(check, series.calendar)}};
}

Document analysis_document(const Analysis& analysis, const Series& series) {
  const Calendar& calendar = series.calendar;
  const Table forecast = forecast_table(analysis.forecast, calendar);
  Document document{.main_table = "forecast"};
  document.fields = {{"findings", finding_records(analysis.diagnosis.findings, calendar)},
                     {"model", analysis.model.fitted.lead().summary().model},
                     {"residuals_white", analysis.model.check.white()},
                     {"forecast", forecast},
                     {"fit", forecaster_fields(analysis.model.fitted)},
                     {"residual_check", check_fields(analysis.model.check, calendar)},
                     {"forecaster", forecaster_fields(analysis.forecaster, analysis.forecast.composition)}};

  document.prose.emplace_back(about_the_series(series));
  document.prose.emplace_back("What changes:");
  for (const std::string& sentence : about_the_changes(analysis.diagnosis))
    document.prose.emplace_back("- " + sentence);
  if (analysis.before) {
    add_model(document.prose, "The best ARIMA model", *analysis.before);
    document.fields.push_back({"before", Record{{"fit", forecaster_fields(analysis.before->fitted)},
                                                {"residual_check", check_fields(analysis.before->check, calendar)}}});
  }
  add_model(document.prose, analysis.before ? "A better model" : "The model", analysis.model);
  document.prose.emplace_back(about_the_forecast(analysis));
  document.prose.emplace_back(forecast);

  for (const Notices* notices : {&analysis.diagnosis.notices, &analysis.forecaster.notices,
                                 &analysis.model.fitted.notices, &analysis.forecast.notices}) {
    for (const Notice& notice : *notices) {
      if (std::ranges::count(document.notices, notice) == 0) document.notices.push_back(notice);
    }
  }
  return document;
}

}  // namespace nonstat::inline command_detail
