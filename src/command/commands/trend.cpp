#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "command/descriptions.hpp"
#include "command/each_series.hpp"
#include "command/records.hpp"

namespace nonstat {
namespace {

/// The noise's parameters by their names in `fit`: sigma2 is the innovation variance of its correlated part, if any.
Record noise_fields(const RecordFit& fit) {
  const Term& term = fit.covariance.terms.front();
  if (term.family == Family::power_law) return {{"sigma2", *term.sill}, {"d", *term.d}};
  if (term.family != Family::exponential) return {{"sigma2", *term.sill}};
  const double phi = std::exp(-fit.step / *term.range);
  return {{"sigma2", *term.sill * (1 - phi * phi)}, {"ar1", phi}};
}

Document describe_trend(const Run& run, const Series& series, const std::optional<Covariance>& noise) {
  const auto times = times_of(series);
  RecordOptions options = record_options(run.arguments, series, times);
  options.covariance = noise;
  TrendResult result = fit_trend(times, series.values, options);
  const Coefficient &slope = result.coefficients[1], &naive = result.naive[1];

  Record coefficients;
  for (std::size_t j = 0; j < result.naive.size(); ++j) {
    const auto& [name, estimate, std_error] = result.coefficients[j];
    coefficients.push_back(
        {name,
         Record{{"estimate", estimate}, {"std_error", std_error}, {"naive_std_error", result.naive[j].std_error}}});
  }
  Document document{.fields = {{"slope", slope.estimate},
                               {"std_error", slope.std_error},
                               {"naive_slope", naive.estimate},
                               {"naive_std_error", naive.std_error},
                               {"widening", result.widening}},
                    .notices = result.fit.notices};
  for (Record part : {record_fields(result.fit, series.calendar), noise_fields(result.fit)}) {
    std::ranges::move(part, std::back_inserter(document.fields));
  }
  document.fields.push_back({"coefficients", std::move(coefficients)});
  document.prose = {
      fmt::format("The slope is {:.6g} ± {:.3g} per {}. Ordinary least squares claims ± {:.3g}. The noise is {}.",
                  slope.estimate, slope.std_error, series.calendar.dated() ? "year" : "unit of time", naive.std_error,
                  result.fit.covariance.text()),
      Table{{column_of("coefficient", result.coefficients, &Coefficient::name),
             column_of("estimate", result.coefficients, &Coefficient::estimate),
             column_of("std_error", result.coefficients, &Coefficient::std_error),
             column_of("naive_std_error", result.naive, &Coefficient::std_error)}}};
  if (const Value* epochs = find(document.fields, "epochs")) document.prose.push_back(*epochs);
  if (run.wants_evidence) {
    Table table = series_table(series.values, series.calendar);
    table.columns.push_back({"fitted", std::move(result.fitted)});
    document.evidence.push_back({"series", std::move(table)});
  }
  return document;
}

void run_trend(Run& run) {
  const std::string text = *run.arguments.text("noise");
  const auto noise = text == "auto" ? std::nullopt : std::optional(parse_covariance(text));
  for_each_series(
      run, [&](const Series& series, std::size_t) { return describe_trend(run, series, noise); },
      record_needs(run.arguments));
}

}  // namespace

Command trend_command() {
  auto options = record_option_list();
  options.insert(
      options.begin(),
      Option::text("noise", "MODEL", "auto, white, ar1, power-law, flicker, or any covariance, such as ar1+white")
          .by_default("auto"));
  return {.name = "trend",
          .summary = "Measure a slope, harmonics and steps, with errors that allow for correlated noise",
          .examples = {"nonstat trend examples/nile.csv --steps 1899",
                       "nonstat trend examples/co2.csv --harmonics 1,0.5 --drift 2"},
          .options = std::move(options),
          .run = run_trend};
}

}  // namespace nonstat
