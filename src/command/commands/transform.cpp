#include "nonstat/workflow/transform.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "command/descriptions.hpp"
#include "command/diagnosis.hpp"
#include "command/each_series.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

enum class Power { given, likelihood, guerrero };

struct Request {
  TransformSteps transform;  ///< Its period, and a power that is not given, are set for each series.
  Power power = Power::given;
  bool inverse = false;
  std::vector<double> first;

  [[nodiscard]] bool needs_start() const { return first.empty() && transform.start_up() > 0; }
};

Request request_of(const Arguments& arguments) {
  Request request{.inverse = arguments.has("inverse"), .first = arguments.numbers("first")};
  TransformSteps& transform = request.transform;
  const double difference = arguments.number("difference").value_or(0);
  if (difference >= 0 && difference == std::floor(difference)) {
    transform.differences = static_cast<int>(difference);
  } else {
    transform.fraction = difference;
  }
  transform.seasonal_differences = arguments.integer("seasonal-difference").value_or(0);
  transform.degree = arguments.integer("detrend");

  const bool other_steps = arguments.has("difference") || arguments.has("seasonal-difference") || transform.degree;
  const std::string lambda = arguments.text("lambda").value_or(other_steps ? "none" : "auto");
  if (lambda == "auto" || lambda == "likelihood") {
    request.power = Power::likelihood;
  } else if (lambda == "guerrero") {
    request.power = Power::guerrero;
  } else if (lambda != "none") {
    transform.lambda = arguments.number("lambda");
  }
  if (request.inverse && request.power != Power::given) {
    throw UsageError("`--inverse` needs the steps that were taken, with the number that was used for `--lambda`");
  }
  if (!request.inverse && !request.first.empty()) throw UsageError("`--first` is for `--inverse`; leave it out");
  return request;
}

/// The shortest period of --period or of the calendar, or 1.
int period_of(const Arguments& arguments, const Series& series, bool needed) {
  const auto periods = seasonal_lags(arguments, series.calendar);
  if (periods.empty() && needed) throw InputError("a seasonal difference needs a period; give it with `--period`");
  return periods.empty() ? 1 : periods.front();
}

void estimate_power(const Series& series, Power power, TransformSteps& transform, Document& document) {
  const BoxCoxEstimate estimate = estimate_box_cox(series.values);
  const double guerrero = guerrero_lambda(series.values, transform.period);
  transform.lambda = power == Power::guerrero ? guerrero : estimate.lambda;
  Record fields = box_cox_fields(estimate);
  fields.push_back({"guerrero", guerrero});
  document.fields.push_back({"box_cox", std::move(fields)});
  document.notices.push_back({"chosen_lambda",
                              fmt::format("Used `--lambda {}`. The likelihood gives {:.4g} (95% interval {:.4g} to "
                                          "{:.4g}, rounded {:.3g}; p = {:.2g} for "
                                          "the log and {:.2g} for no transform); Guerrero's method gives {:.4g}.",
                                          *transform.lambda, estimate.lambda, estimate.lower, estimate.upper,
                                          estimate.rounded, estimate.log.p_value, estimate.none.p_value, guerrero),
                              {{"lambda", *transform.lambda}}});
}

/// The columns `start` and `trend` carry what --inverse needs, so that the output can be turned back.
Document forward(const Series& series, TransformSteps transform, Power power) {
  Document document{.main_table = "series"};
  if (power != Power::given) estimate_power(series, power, transform, document);
  Transformed result = apply_transform(series.values, transform);
  document.fields.insert(document.fields.begin(), {"lambda", transform.lambda.value_or(missing)});
  document.notices.insert(document.notices.end(), result.notices.begin(), result.notices.end());
  const std::size_t used = transform.start_up(), count = result.values.size();
  Table table = series_table(std::move(result.values), series.calendar.from(static_cast<std::int64_t>(used)));
  if (used > 0) {
    std::vector<double> start(count, missing);
    std::copy_n(series.values.begin(), std::min(used, count), start.begin());
    table.columns.push_back({"start", std::move(start)});
  }
  if (transform.degree) {
    table.columns.push_back({"trend", std::move(result.trend)});
    document.fields.push_back({"trend_coefficients", std::move(result.coefficients)});
  }
  document.fields.push_back({"series", std::move(table)});
  return document;
}

Document backward(const Series& series, const TransformSteps& transform, const Request& request) {
  const std::size_t used = transform.start_up();
  auto column = series.regressors.rbegin();
  const std::span<const double> trend = transform.degree ? (column++)->values : std::span<const double>();
  std::span<const double> first = request.first;
  if (request.needs_start()) first = std::span(column->values).first(std::min(used, column->values.size()));
  Document document{.main_table = "series"};
  document.fields.push_back({"series", series_table(undo_transform(series.values, transform, first, trend),
                                                    series.calendar.from(-static_cast<std::int64_t>(used)))});
  return document;
}

Panel read_input(Run& run, const Request& request) {
  PanelNeeds needs;
  if (request.inverse && request.needs_start()) needs.columns.emplace_back("start");
  if (request.inverse && request.transform.degree) needs.columns.emplace_back("trend");
  try {
    return run.inputs.panel(run.arguments, needs);
  } catch (const InputError& error) {
    if (needs.columns.empty()) throw;
    throw InputError(
        fmt::format("{} (`--inverse` reads the columns `start` and `trend` that transform writes; without "
                    "`start`, give the series' first values with `--first`)",
                    error.what()));
  }
}

void run_transform(Run& run) {
  const Request request = request_of(run.arguments);
  for_each_series(run, read_input(run, request), [&](const Series& series, std::size_t) {
    TransformSteps transform = request.transform;
    transform.period = period_of(run.arguments, series, transform.seasonal_differences > 0);
    Document document =
        request.inverse ? backward(series, transform, request) : forward(series, transform, request.power);
    if (run.wants_evidence) document.evidence.push_back({"original", series_table(series.values, series.calendar)});
    if (run.wants_evidence && request.power != Power::given) {
      document.evidence.push_back({"box_cox_profile", box_cox_profile_table(series.values)});
    }
    return document;
  });
}

}  // namespace

Command transform_command() {
  return {
      .name = "transform",
      .summary = "Take a Box-Cox transform, differences or a trend away, or undo them",
      .examples = {"nonstat transform examples/air_passengers.csv --lambda auto",
                   "nonstat transform examples/air_passengers.csv --lambda 0 --difference 1 --seasonal-difference 1"},
      .options =
          {Option::number("lambda", -5, 5,
                          "The Box-Cox power; auto is by likelihood. Default: auto if no other step is asked for")
               .or_words({"auto", "likelihood", "guerrero", "none"})
               .shown_as("auto|guerrero|none|X"),
           Option::number("difference", -5, 5, "How many differences to take. It may be fractional").shown_as("D"),
           Option::integer("seasonal-difference", 0, 3, "How many differences to take at the period"),
           Option::integer("detrend", 0, 10, "Remove a polynomial in time; 0 removes the mean").shown_as("DEGREE"),
           Option::flag("inverse", "Undo these steps"),
           Option::number("first", "For `--inverse`: the original series' first values. Default: the column start")
               .list()},
      .run = run_transform};
}

}  // namespace nonstat
