#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "command/fitting.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat::inline command_detail {
namespace {

const Choices<Estimator> arima_estimators{
    {"likelihood", Estimator::likelihood}, {"css", Estimator::conditional}, {"yule-walker", Estimator::yule_walker}};

std::optional<TransformChoice> transform_choice(const Arguments& arguments) {
  const auto text = arguments.text("lambda");
  if (!text) return std::nullopt;
  if (*text == "auto" || *text == "none") return TransformChoice{.automatic = *text == "auto"};
  return TransformChoice{.automatic = false, .lambda = arguments.number("lambda")};
}

/// A method, and the options that not every method has.
struct MethodOptions {
  std::string_view name;
  std::vector<std::string_view> options;

  [[nodiscard]] bool accepts(std::string_view option) const { return std::ranges::count(options, option) > 0; }
};

const std::vector<MethodOptions>& methods() {
  static const auto all = [] {
    std::vector<MethodOptions> list{{Method::combined.name, {"outliers"}}};
    for (const ModelFamily& family : model_families()) {
      list.push_back({family.name, family.options});
      if (!family.estimators.empty()) list.back().options.emplace_back("estimator");
    }
    return list;
  }();
  return all;
}

/// The method named, or else the first that accepts all the options given.
Method method_of(const Arguments& arguments, Method usual) {
  std::vector<std::string_view> given;
  for (const MethodOptions& method : methods())
    std::ranges::copy_if(method.options, std::back_inserter(given), [&](auto option) { return arguments.has(option); });
  if (given.empty() && !arguments.has("method")) return usual;
  const auto first_with = [&](std::string_view option) {
    return std::ranges::find_if(methods(), [&](const MethodOptions& method) { return method.accepts(option); });
  };
  const auto refused_by = [&](const MethodOptions& method) {
    return std::ranges::find_if_not(given, [&](std::string_view option) { return method.accepts(option); });
  };
  auto method =
      arguments.has("method")
          ? std::ranges::find(methods(), *arguments.text("method"), &MethodOptions::name)
          : std::ranges::find_if(methods(), [&](const auto& each) { return refused_by(each) == given.end(); });
  if (method == methods().end()) method = first_with(given.back());
  if (const auto option = refused_by(*method); option != given.end()) {
    throw UsageError(fmt::format("`--{}` does not go with the method {}; use `--method {}`", *option, method->name,
                                 first_with(*option)->name));
  }
  return {method->name};
}

Option method_option() {
  std::vector<std::string> names{std::string(Method::combined.name)};
  std::string about = "combined (many predictors, weighed by a learned rule)";
  for (const ModelFamily& family : model_families()) {
    names.emplace_back(family.name);
    about += fmt::format(", {}", family.name) + (family.about.empty() ? "" : fmt::format(" ({})", family.about));
  }
  return Option::choice("method", std::move(names), about).shown_as("NAME");
}

Option estimator_option() {
  std::vector<std::string> words;
  std::string about = "Default: likelihood, which is exact";
  for (const ModelFamily& family : model_families()) {
    const auto known = std::ssize(words);
    std::ranges::copy_if(family.estimators, std::back_inserter(words),
                         [&](const std::string& word) { return std::ranges::count(words, word) == 0; });
    if (std::ssize(words) > known)
      about += fmt::format(". For {}: {}", family.name, fmt::join(family.estimators, ", "));
  }
  return Option::choice("estimator", std::move(words), about).shown_as("NAME");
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
      method_option(),
      Option::integer("order", 0, most_arima_terms, "Fix the model, and turn every automatic choice off")
          .list(3)
          .shown_as("p,d,q"),
      Option::integer("seasonal", 0, most_arima_terms, "The seasonal orders that go with `--order`")
          .list(3)
          .shown_as("P,D,Q"),
      Option::boolean("constant", "An intercept, or a drift after differences"),
      Option::number("lambda", -5, 5, "The Box-Cox power; 0 takes logarithms").or_words({"auto", "none"}),
      estimator_option(),
      Option::of(OptionKind::pair, "vary", "The local model's curves: each one's degree, or splineN. Default: chosen")
          .list()
          .shown_as("d:1,sigma:1"),
      Option::flag("extend", "Forecast along the local model's curves, in place of holding their last values"),
      Option::flag("exhaustive", "Search all orders, not stepwise"),
      Option::boolean("outliers", "Whether the combined method sets outliers aside").by_default("yes")};
}

FitOptions fit_options(const Arguments& arguments, Method usual) {
  FitOptions options{.method = method_of(arguments, usual),
                     .transform = transform_choice(arguments),
                     .constant = arguments.boolean("constant"),
                     .exhaustive = arguments.has("exhaustive"),
                     .extend = arguments.has("extend"),
                     .mend_outliers = arguments.boolean("outliers").value_or(true)};
  if (arguments.has("estimator")) {
    const auto& words = model_family(options.method.name).estimators;
    options.whittle = words[arguments.position("estimator", words)] == "whittle";
    if (!*options.whittle) options.estimator = *arguments.choice("estimator", arima_estimators);
  }
  if (arguments.has("vary"))
    std::ranges::transform(arguments.texts("vary"), std::back_inserter(options.vary.emplace()), variation_of);
  if (arguments.has("period")) options.periods = arguments.periods();
  if (arguments.has("seasonal") && !arguments.has("order")) throw UsageError("`--seasonal` needs `--order` too");
  if (arguments.has("order")) {
    const auto plain = arguments.integers("order");
    const auto seasonal = arguments.has("seasonal") ? arguments.integers("seasonal") : std::vector{0, 0, 0};
    options.order = ArimaOrder{plain[0], plain[1], plain[2], seasonal[0], seasonal[1], seasonal[2]};
  }
  return options;
}

std::vector<Option> forecast_option_list() {
  return {
      Option::integer("horizon", 1, longest_horizon,
                      "Steps ahead. Default: as far as the regressors go, or two seasons, or 10"),
      Option::number("level", "The intervals, in percent").list().by_default("80,95"),
      Option::number("floor", "Nothing is forecast below this. Default: 0 if the series was never negative")
          .or_words({"none"}),
      Option::number("ceiling", "Nothing is forecast above this. Default: a round limit at which the values pile up")
          .or_words({"none"}),
      Option::number("quantiles", "Add these quantiles, as columns such as q_0.9").list().shown_as("P,P")};
}

ForecastOptions forecast_options(const Arguments& arguments) {
  ForecastOptions options{.horizon = arguments.integer("horizon"),
                          .paths = arguments.integer("paths").value_or(0),
                          .bootstrap = arguments.has("bootstrap"),
                          .total = arguments.has("total"),
                          .random = Random(arguments.seed())};
  options.levels.clear();
  for (const double level : arguments.numbers("level")) {
    if (std::ranges::count(options.levels, level) == 0) options.levels.push_back(level);
  }
  options.floor =
      arguments.text("floor") == "none" ? -std::numeric_limits<double>::infinity() : arguments.number("floor");
  options.ceiling =
      arguments.text("ceiling") == "none" ? std::numeric_limits<double>::infinity() : arguments.number("ceiling");
  const auto spellings = arguments.texts("quantiles");
  for (std::size_t i = 0; const double probability : arguments.numbers("quantiles")) {
    if (const std::string& spelling = spellings[i++];
        std::ranges::count(options.quantiles, spelling, &WantedQuantile::spelling) == 0)
      options.quantiles.push_back({probability, spelling});
  }
  if (options.bootstrap && options.paths == 0 && !options.total)
    throw UsageError("`--bootstrap` needs `--paths` or `--total`");
  return options;
}

}  // namespace nonstat::inline command_detail
