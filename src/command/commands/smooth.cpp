#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "command/descriptions.hpp"
#include "command/each_series.hpp"
#include "command/records.hpp"
#include "command/wanted_times.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

/// A series' times together with others, in order.
struct Merged {
  Merged(std::span<const double> own, const std::vector<std::string>& wanted, const Calendar& calendar)
      : times(own.begin(), own.end()) {
    std::vector<double> further;
    further.reserve(wanted.size());
    for (const std::string& text : wanted) further.push_back(calendar.time_of(text));
    times.insert(times.end(), further.begin(), further.end());
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    const auto place = [&](double time) -> std::size_t {
      return std::ranges::lower_bound(times, time) - times.begin();
    };
    std::ranges::transform(own, std::back_inserter(own_places), place);
    std::ranges::transform(further, std::back_inserter(wanted_places), place);
  }

  /// Values on the series' own slots, with gaps at the other times.
  [[nodiscard]] std::vector<double> spread(std::span<const double> values) const {
    std::vector<double> all(values.empty() ? 0 : times.size(), missing);
    for (std::size_t i = 0; i < values.size(); ++i) all[own_places[i]] = values[i];
    return all;
  }

  std::vector<double> times;
  std::vector<std::size_t> own_places, wanted_places;
};

Document describe_smoothed(const Smoothed& result, Table table, const std::function<std::string(std::size_t)>& label) {
  Document document{
      .fields = record_fields(result.fit, label), .main_table = "smoothed", .notices = result.fit.notices};
  document.fields.push_back({"transform", result.logarithms ? "log" : "none"});
  document.fields.push_back({"leave_one_out", result.leave_one_out});
  document.fields.push_back({"smoothed", std::move(table)});
  return document;
}

Document smooth_own_times(const Series& series, std::span<const double> times, const SmoothOptions& options) {
  Smoothed result = smooth(times, series.values, options);
  Table table = series_table(series.values, series.calendar);
  table.columns.push_back({"estimate", std::move(result.estimates)});
  table.columns.push_back({"std_error", std::move(result.std_errors)});
  return describe_smoothed(result, std::move(table),
                           [&](std::size_t i) { return series.calendar.label(static_cast<std::int64_t>(i)); });
}

Document smooth_at(const Series& series, std::span<const double> times, const std::vector<std::string>& wanted,
                   SmoothOptions options) {
  const Merged merged(times, wanted, series.calendar);
  const auto slot = [&](std::size_t i) {
    return std::ranges::lower_bound(merged.own_places, i) - merged.own_places.begin();
  };
  const auto values = merged.spread(series.values), sigmas = merged.spread(options.record.sigmas);
  options.record.sigmas = sigmas;
  Smoothed result;
  try {
    result = smooth(merged.times, values, options);
  } catch (const InputError& error) {
    if (!error.position()) throw;
    throw InputError(error.what(), slot(*error.position()));
  }
  const auto pick = [&](std::string name, const std::vector<double>& all) {
    return column_of(std::move(name), merged.wanted_places, [&](std::size_t i) { return all[i]; });
  };
  Table table{{series.calendar.dated() ? Column{"ds", wanted} : pick("ds", merged.times), pick("y", values),
               pick("estimate", result.estimates), pick("std_error", result.std_errors)}};
  return describe_smoothed(result, std::move(table), [&](std::size_t i) { return series.calendar.label(slot(i)); });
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
    Document document =
        wanted.empty() ? smooth_own_times(series, times, options) : smooth_at(series, times, wanted, options);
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
