#include "command/process_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "nonstat/model/local.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat::inline command_detail {
namespace {

constexpr int most_coefficients = 200;

/// The differences in an order such as 1,1,0, whose other entries must count the coefficients given.
int differences_of(const Arguments& arguments, std::string_view option, std::string_view ar, std::string_view ma) {
  const std::size_t p = arguments.numbers(ar).size(), q = arguments.numbers(ma).size();
  if (std::max(p, q) > most_coefficients) {
    throw UsageError(fmt::format("`--{}` and `--{}` take at most {} coefficients each", ar, ma, most_coefficients));
  }
  if (!arguments.has(option)) return 0;
  const auto order = arguments.integers(option);
  if (order[1] > 3) {
    throw UsageError(fmt::format("`--{}` takes three numbers, such as 0,1,0, with at most 3 differences", option));
  }
  if (order[0] != static_cast<int>(p) || order[2] != static_cast<int>(q)) {
    throw UsageError(fmt::format("`--{} {}` needs {} coefficients in `--{}` and {} in `--{}`, but they have {} and {}",
                                 option, *arguments.text(option), order[0], ar, order[2], ma, p, q));
  }
  return order[1];
}

}  // namespace

std::vector<Option> with_process_options(const std::vector<Option>& others) {
  std::vector<Option> options{
      Option::number("ar", "Autoregressive coefficients").list(),
      Option::number("ma", "Moving-average coefficients, which are added, as in R").list(),
      Option::number("sar", "Seasonal autoregressive coefficients").list(),
      Option::number("sma", "Seasonal moving-average coefficients").list(),
      Option::integer("order", 0, most_coefficients,
                      "Gives the differences d: 0,1,0 is a random walk. p and q count `--ar` and `--ma`")
          .list(3)
          .shown_as("p,d,q"),
      Option::integer("seasonal", 0, most_coefficients, "The same for the seasonal part").list(3).shown_as("P,D,Q"),
      Option::integer("period", 1, 10'000, "The period of the seasonal part"),
      Option::number("mean", "The mean, if nothing is differenced").by_default("0"),
      Option::number("drift", "The mean change for each step, if something is").by_default("0"),
      Option::number("sigma", "The standard deviation of the innovations").by_default("1")};
  options.insert(options.end(), others.begin(), others.end());
  return options;
}

ArimaProcess process_of(const Arguments& arguments) {
  ArimaProcess process{.arma = {arguments.numbers("ar"), arguments.numbers("ma"), arguments.numbers("sar"),
                                arguments.numbers("sma"), arguments.integer("period").value_or(1)},
                       .d = differences_of(arguments, "order", "ar", "ma"),
                       .seasonal_d = differences_of(arguments, "seasonal", "sar", "sma"),
                       .sigma = *arguments.number("sigma")};
  const Arma& arma = process.arma;
  const std::size_t seasonal_terms = arma.seasonal_ar.size() + arma.seasonal_ma.size() + process.seasonal_d;
  if (seasonal_terms > 0 && arma.period == 1)
    throw UsageError("a seasonal part needs a period; give it with `--period`");
  if (constexpr std::size_t most_lags = 30'000; seasonal_terms * arma.period > most_lags) {
    throw UsageError(
        fmt::format("the seasonal part spans {} lags; use at most {}", seasonal_terms * arma.period, most_lags));
  }
  if (!(process.sigma > 0)) throw UsageError(fmt::format("sigma is {}; use a number above 0", process.sigma));
  const bool differenced = process.d + process.seasonal_d > 0;
  if (arguments.has(differenced ? "mean" : "drift")) {
    throw UsageError(differenced ? "a differenced model has no mean; use `--drift` for its mean change"
                                 : "a drift needs a difference, such as `--order 0,1,0`; use `--mean` for a level");
  }
  process.mean = *arguments.number(differenced ? "drift" : "mean") * std::pow(arma.period, process.seasonal_d);
  return process;
}

LocalProcess local_process_of(const Arguments& arguments) {
  const ArimaProcess plain = process_of(arguments);
  if (arguments.has("sar") || arguments.has("sma") || plain.seasonal_d > 0 || plain.d > most_local_differences) {
    throw UsageError("long-memory and local models have no seasonal part, and at most 2 differences");
  }
  LocalProcess process{.sigma = {0, {plain.sigma}}, .differences = plain.d};
  for (const double coefficient : plain.arma.ar) process.ar.push_back({0, {coefficient}});
  for (const double coefficient : plain.arma.ma) process.ma.push_back({0, {coefficient}});
  if (const auto d = arguments.number("d")) process.d = Curve{0, {*d}};
  for (std::string text : arguments.texts("curves")) {
    const std::size_t colon = text.find(':');
    Curve* curve = process.curve_called(text.substr(0, colon));
    if (colon == std::string::npos || curve == nullptr || std::ranges::count(text, ':') > most_curve_degree + 1) {
      throw UsageError(
          fmt::format("`--curves` has \"{}\"; give ar1, ma1, d or sigma and up to {} coefficients, as in "
                      "ma1:0.5:-1",
                      text, most_curve_degree + 1));
    }
    std::ranges::replace(text, ':', ',');
    *curve = Curve::from_powers(Arguments{{"curves", text.substr(colon + 1)}}.numbers("curves"));
  }
  return process;
}

std::vector<Column> number_columns(Run& run, const std::string& option) {
  auto columns = run.inputs.table(run.arguments, option).columns;
  std::erase_if(columns, [](const Column& column) {
    return !std::holds_alternative<std::vector<double>>(column.cells) || column.name == "ds" ||
           column.name == "unique_id";
  });
  if (columns.empty()) throw InputError(fmt::format("`--{}` has no column of numbers", option));
  return columns;
}

}  // namespace nonstat::inline command_detail
