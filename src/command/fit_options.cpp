#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "command/fitting.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

std::vector<int> triple(const Arguments& arguments, std::string_view name) {
  if (!arguments.has(name)) return {0, 0, 0};
  auto orders = arguments.integers(name, 0, most_arima_terms);
  if (orders.size() != 3) {
    throw UsageError(fmt::format("--{} has \"{}\"; give three numbers, such as 0,1,1", name, *arguments.text(name)));
  }
  return orders;
}

std::optional<TransformChoice> transform_choice(const Arguments& arguments) {
  const auto text = arguments.text("lambda");
  if (!text) return std::nullopt;
  if (*text == "auto" || *text == "none") return TransformChoice{.automatic = *text == "auto"};
  const double lambda = *arguments.number("lambda");
  if (std::abs(lambda) > 5)
    throw UsageError(fmt::format("--lambda is {}; give auto, none or a power from -5 to 5", lambda));
  return TransformChoice{.automatic = false, .lambda = lambda};
}

/// The method named, or the first that takes all the options given.
Method method_of(const Arguments& arguments, Method usual) {
  using enum Method;
  const std::vector<std::string_view> names{"combined", "arima", "arfima", "local"};
  const std::vector<std::pair<const char*, std::vector<Method>>> takers{{"vary", {local}},
                                                                        {"extend", {local}},
                                                                        {"exhaustive", {arima}},
                                                                        {"candidates", {arima}},
                                                                        {"estimator", {arima, arfima}},
                                                                        {"order", {arima, arfima, local}},
                                                                        {"constant", {arima, arfima, local}},
                                                                        {"outliers", {combined}}};
  std::optional<Method> method;
  if (arguments.has("method")) method = static_cast<Method>(arguments.position("method", names));
  for (const auto& [option, methods] : takers) {
    if (!arguments.has(option)) continue;
    if (!method) method = methods.front();
    if (std::ranges::count(methods, *method) > 0) continue;
    throw UsageError(fmt::format("--{} does not go with the method {}; use --method {}", option,
                                 names[static_cast<int>(*method)], names[static_cast<int>(methods.front())]));
  }
  return method.value_or(usual);
}

/// Reads "d:1", "ar" for a line, or "sigma:spline6".
Variation variation_of(const std::string& text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string::npos) return {text};
  const bool spline = text.compare(colon + 1, 6, "spline") == 0;
  const Arguments size{{"vary", text.substr(colon + (spline ? 7 : 1))}};
  if (spline) return {text.substr(0, colon), 3, *size.integer("vary", 4, most_spline_points)};
  return {text.substr(0, colon), *size.integer("vary", 0, most_curve_degree)};
}

}  // namespace

std::vector<Option> joined(std::initializer_list<std::vector<Option>> lists) {
  std::vector<Option> all;
  for (const auto& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

std::vector<Option> model_option_list() {
  return {
      {"method", "NAME",
       "combined (a mixture of many models), arima, arfima (long memory) or local (drifting parameters)"},
      {"order", "p,d,q", "Fix the model, and turn every automatic choice off"},
      {"seasonal", "P,D,Q", "The seasonal orders that go with --order"},
      {"constant", "yes|no", "An intercept, or a drift after differences"},
      {"lambda", "auto|none|X", "The Box-Cox power; 0 takes logarithms"},
      {"estimator", "NAME", "likelihood (exact); for ARIMA with --order also css or yule-walker; for ARFIMA whittle"},
      {"vary", "d:1,sigma:1", "The local model's curves: each one's degree, or splineN. Default: chosen"},
      {"extend", "", "Forecast along the local model's curves, in place of holding their last values"},
      {"exhaustive", "", "Search all orders, not stepwise"},
      {"outliers", "yes|no", "Whether the combined method mends outliers and level shifts. Default: yes"}};
}

FitOptions fit_options(const Arguments& arguments, Method usual) {
  const auto yes_or_no = [&](const char* name) { return arguments.choice<bool>(name, {{"yes", true}, {"no", false}}); };
  FitOptions options{.method = method_of(arguments, usual),
                     .transform = transform_choice(arguments),
                     .constant = yes_or_no("constant"),
                     .exhaustive = arguments.has("exhaustive"),
                     .extend = arguments.has("extend"),
                     .mend_outliers = yes_or_no("outliers").value_or(true)};
  if (options.method == Method::arfima) {
    options.whittle = arguments.choice<bool>("estimator", {{"likelihood", false}, {"whittle", true}});
  } else if (arguments.has("estimator")) {
    options.estimator = static_cast<Estimator>(arguments.position("estimator", {"likelihood", "css", "yule-walker"}));
  }
  if (arguments.has("vary"))
    std::ranges::transform(arguments.texts("vary"), std::back_inserter(options.vary.emplace()), variation_of);
  if (arguments.has("period")) options.periods = arguments.periods();
  if (arguments.has("seasonal") && !arguments.has("order")) throw UsageError("--seasonal needs --order too");
  if (arguments.has("order")) {
    const auto plain = triple(arguments, "order");
    const auto seasonal = triple(arguments, "seasonal");
    options.order = ArimaOrder{plain[0], plain[1], plain[2], seasonal[0], seasonal[1], seasonal[2]};
  }
  return options;
}

std::vector<Option> forecast_option_list() {
  return {{"horizon", "N", "Steps ahead. Default: as far as the regressors go, or two seasons, or 10"},
          {"level", "80,95", "The intervals, in percent"},
          {"floor", "X|none", "Nothing is forecast below this. Default: 0 if the series was never negative"}};
}

ForecastOptions forecast_options(const Arguments& arguments) {
  ForecastOptions options{.horizon = arguments.integer("horizon", 1, longest_horizon),
                          .paths = arguments.integer("paths", 1, 100'000).value_or(0),
                          .bootstrap = arguments.has("bootstrap"),
                          .total = arguments.has("total"),
                          .random = Random(arguments.seed())};
  if (arguments.has("level")) options.levels.clear();
  for (const double level : arguments.numbers("level")) {
    if (std::ranges::count(options.levels, level) == 0) options.levels.push_back(level);
  }
  options.floor =
      arguments.text("floor") == "none" ? -std::numeric_limits<double>::infinity() : arguments.number("floor");
  if (options.bootstrap && options.paths == 0 && !options.total)
    throw UsageError("--bootstrap needs --paths or --total");
  return options;
}

}  // namespace nonstat
