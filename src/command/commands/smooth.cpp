#include <algorithm>

#include "command/descriptions.hpp"
#include "command/each_series.hpp"
#include "command/records.hpp"
#include "command/wanted_times.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

Document describe_smoothed(Smoothed result, Table table, const Calendar& calendar) {
  table.columns.push_back({"estimate", std::move(result.estimates)});
  table.columns.push_back({"std_error", std::move(result.std_errors)});
  Document document{
      .fields = record_fields(result.fit, calendar), .main_table = "smoothed", .notices = result.fit.notices};
  document.fields.push_back({"transform", result.logarithms ? "log" : "none"});
  document.fields.push_back({"leave_one_out", result.leave_one_out});
  document.fields.push_back({"smoothed", std::move(table)});
  return document;
}

Document describe_at(const Series& series, std::span<const double> times, const std::vector<std::string>& wanted,
                     const SmoothOptions& options, bool wants_evidence) {
  const Calendar& calendar = series.calendar;
  std::vector<double> numbers(wanted.size());
  std::ranges::transform(wanted, numbers.begin(), [&](const std::string& text) { return calendar.time_of(text); });
  SmoothedAt result = smooth_at(times, series.values, numbers, options);
  Table table{{calendar.dated() ? Column{"ds", wanted} : Column{"ds", numbers}, {"y", result.observed}}};
  Document document = describe_smoothed(std::move(result), std::move(table), calendar);
  if (wants_evidence && calendar.dated()) {
    for (double& time : numbers) time = (time - times.front()) / (times.back() - times.front());
    document.evidence.push_back({"shares_of_span", std::move(numbers)});
  }
  return document;
}

void run_smooth(Run& run) {
  const Arguments& arguments = run.arguments;
  if (arguments.has("at") && arguments.has("regressors")) {
    throw UsageError(
        "regressors are unknown at the times of `--at`; add those times to the input as rows without a value");
  }
  const auto text = arguments.text("covariance");
  const auto covariance = text ? std::optional(parse_covariance(*text)) : std::nullopt;
  const Panel panel = run.inputs.panel(arguments, record_needs(arguments));
  const bool dated = std::ranges::any_of(panel.series, [](const Series& series) { return series.calendar.dated(); });
  const auto wanted = arguments.has("at") ? wanted_times(run, dated) : std::vector<std::string>();
  const auto job = [&](const Series& series, std::size_t) {
    const auto times = times_of(series);
    SmoothOptions options{.record = record_options(arguments, series, times),
                          .causal = arguments.has("causal"),
                          .logarithms = arguments.boolean("log")};
    options.record.covariance = covariance;
    Document document = wanted.empty()
                            ? describe_smoothed(smooth(times, series.values, options),
                                                series_table(series.values, series.calendar), series.calendar)
                            : describe_at(series, times, wanted, options, run.wants_evidence);
    if (run.wants_evidence) document.evidence.push_back({"series", series_table(series.values, series.calendar)});
    return document;
  };
  for_each_series(run, panel, job);
}

}  // namespace

Command smooth_command() {
  auto options = record_option_list();
  options.insert(
      options.begin(),
      {Option::text("covariance", "MODEL",
                    "Such as 'matern(sill=2, range=10) + white'. What is left out is estimated. Default: chosen"),
       Option::table("at", "Estimate at the times in this table, in place of the data's"),
       Option::flag("causal", "Use no later values"),
       Option::boolean("log", "Model the logarithms. Default: if they fit clearly better")});
  return {.name = "smooth",
          .summary = "Remove noise and fill gaps, with standard errors",
          .examples = {"nonstat smooth examples/co2.csv",
                       "nonstat smooth examples/nile.csv --covariance linear --drift 0 --causal"},
          .options = std::move(options),
          .run = run_smooth};
}

}  // namespace nonstat
