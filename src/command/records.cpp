#include "command/records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "command/descriptions.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/workflow/periods.hpp"

namespace nonstat::inline command_detail {
namespace {

std::vector<double> times_given(const Arguments& arguments, std::string_view option, const Calendar& calendar) {
  std::vector<double> times;
  for (const std::string& text : arguments.texts(option)) times.push_back(calendar.time_of(text));
  return times;
}

/// The seasonal periods in the unit of the times. Uneven dates have no slots to count, and are tried with a year.
std::vector<double> seasons_of(const Arguments& arguments, const Series& series, std::span<const double> times) {
  if (times.size() < 4 || arguments.has("harmonics")) return {};
  auto periods = arguments.numbers("period");
  if (!arguments.has("period")) {
    if (!series.calendar.even()) return series.calendar.dated() ? std::vector{1.0} : std::vector<double>();
    periods = find_periods(series);
  }
  std::erase_if(periods, [](double period) { return period <= 1; });
  for (double& period : periods) {
    period = series.calendar.even() ? series.calendar.duration(period)
                                    : period * (times.back() - times.front()) / (times.size() - 1);
  }
  return periods;
}

}  // namespace

std::vector<Option> record_option_list() {
  return {
      Option::number("harmonics",
                     "Periods of sinusoids, in years for dates, else in the unit of the times. Default: the season's")
          .list()
          .shown_as("P[,P]"),
      Option::of(OptionKind::time, "steps", "Times from which the level is offset").list(),
      Option::column("sigma", "The standard deviation of each value's noise"),
      Option::of(OptionKind::time, "epochs",
                 "Times at which the level of the white noise changes. Default: found, if no model is named")
          .list()
          .or_words({"none"}),
      Option::integer("drift", 0, 2, "The degree of the polynomial in time. Default: 1")
          .or_words({"none"})
          .shown_as("none|0|1|2")};
}

PanelNeeds record_needs(const Arguments& arguments) {
  PanelNeeds needs{.uneven_times = true};
  if (const auto column = arguments.text("sigma")) needs.columns.push_back(*column);
  return needs;
}

std::vector<double> times_of(const Series& series) {
  std::vector<double> times(series.values.size());
  for (std::size_t i = 0; i < times.size(); ++i) times[i] = series.calendar.time(static_cast<std::int64_t>(i));
  return times;
}

RecordOptions record_options(const Arguments& arguments, const Series& series, std::span<const double> times) {
  RecordOptions options{.degree = arguments.text("drift") == "none" ? -1 : arguments.integer("drift"),
                        .harmonics = arguments.numbers("harmonics"),
                        .seasons = seasons_of(arguments, series, times),
                        .steps = times_given(arguments, "steps", series.calendar),
                        .regressors = series.regressors};
  if (arguments.has("sigma")) {
    options.sigmas = std::span(series.regressors.back().values).first(times.size());
    options.regressors.pop_back();
  }
  if (const auto epochs = arguments.text("epochs")) {
    options.epochs = *epochs == "none" ? std::vector<double>() : times_given(arguments, "epochs", series.calendar);
  }
  return options;
}

List covariance_terms(const Covariance& covariance) {
  List terms;
  for (const Term& term : covariance.terms) {
    const std::string text = Covariance{{term}}.text();
    Record fields{{"family", text.substr(0, text.find('('))}, {"sill", *term.sill}};
    if (term.range) fields.push_back({"range", *term.range});
    if (term.d) fields.push_back({"d", *term.d});
    if (term.family == Family::matern) fields.push_back({"nu", term.nu});
    if (term.family == Family::periodic) fields.push_back({"period", term.period});
    terms.emplace_back(std::move(fields));
  }
  return terms;
}

Record record_fields(const RecordFit& fit, const Calendar& calendar) {
  const FitSummary summary{
      .log_likelihood = fit.log_likelihood, .observations = fit.observations, .parameters = fit.parameters};
  Record fields{
      {"model", fit.covariance.text()},       {"covariance", covariance_terms(fit.covariance)},
      {"harmonics", fit.harmonics},           {"solver", fit.solver},
      {"log_likelihood", fit.log_likelihood}, {"aicc", std::isfinite(summary.aicc()) ? summary.aicc() : missing},
      {"observations", fit.observations},     {"converged", fit.converged}};
  if (fit.epochs.size() > 1) {
    fields.push_back(
        {"epochs",
         Table{{column_of("start", fit.epochs,
                          [&](const Epoch& epoch) { return calendar.label(static_cast<std::int64_t>(epoch.first)); }),
                column_of("noise_variance", fit.epochs, &Epoch::variance)}}});
  }
  return fields;
}

}  // namespace nonstat::inline command_detail
