#include <fmt/core.h>

#include <algorithm>

#include "command/descriptions.hpp"
#include "command/diagnosis.hpp"
#include "command/each_series.hpp"
#include "nonstat/describe/seasonality.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

constexpr int most_lags = 2000;

const Choices<Trend> trends{{"none", Trend::none}, {"constant", Trend::constant}, {"linear", Trend::linear}};
const Choices<Break> breaks{{"level", Break::level}, {"slope", Break::slope}, {"both", Break::both}};

std::optional<Trend> trend_of(const Arguments& arguments) { return arguments.choice("trend", trends); }

int fitted_of(const Arguments& arguments) { return *arguments.integer("fitted"); }

Document white(const Arguments& arguments, const Series& series) {
  WhiteNoiseOptions options{.periods = seasonal_lags(arguments, series.calendar), .fitted = fitted_of(arguments)};
  options.lags = arguments.integer("lags", 1, most_lags).value_or(options.lags);
  if (arguments.has("lags") && options.lags > std::ssize(series.values) / 3) {
    throw InputError(fmt::format("lags is {} but the series has {} values; use at most {}", options.lags,
                                 series.values.size(), series.values.size() / 3));
  }
  return {.fields = test_fields(test_white_noise(series.values, options), series.calendar)};
}

template <bool ljung>
Document portmanteau(const Arguments& arguments, const Series& series) {
  const PortmanteauOptions options{arguments.integer("lags", 1, 1'000'000), *arguments.integer("windows"),
                                   fitted_of(arguments)};
  const auto result = ljung ? ljung_box(series.values, options) : box_pierce(series.values, options);
  return {.fields = test_fields(result, ljung ? "Ljung-Box" : "Box-Pierce", series.calendar)};
}

Document stationarity(const Arguments& arguments, const Series& series) {
  StationarityOptions options{.periods = seasonal_lags(arguments, series.calendar)};
  options.lags = arguments.integer("lags", 1, 200).value_or(options.lags);
  const auto result = test_stationarity(series.values, options);
  Document document{.fields = test_fields(result, series.calendar)};
  if (result.level_moves) {
    document.notices.push_back(
        {"level_moves", "The level seems to move, which this test does not judge; see `test unit-root`."});
  }
  return document;
}

template <UnitRootTest test>
Document one_unit_root_test(const Arguments& arguments, const Series& series) {
  UnitRootOptions options{trend_of(arguments), arguments.integer("lags", 0, most_lags),
                          *arguments.choice("break", breaks), *arguments.integer("degree")};
  Notices notices;
  if ((test == UnitRootTest::sp || test == UnitRootTest::za) && options.trend == Trend::constant) {
    notices.push_back(
        {"trend_added", fmt::format("The {} test always allows for a line as well as a constant.", title(test))});
    options.trend = Trend::linear;
  }
  return {.fields = test_fields(test_unit_root(series.values, test, options), series.calendar), .notices = notices};
}

Document verdict(const Arguments& arguments, const Series& series) {
  const auto result = judge_unit_root(series.values, {trend_of(arguments), arguments.integer("lags", 0, most_lags)});
  Document document{.fields = test_fields(result, series.calendar)};
  for (const int period : seasonal_lags(arguments, series.calendar)) {
    if (seasonal_strength(series.values, period) < 0.64) continue;
    document.notices.push_back(
        {"strong_season",
         fmt::format("The series has a strong season of {} steps, which these tests do not remove and which "
                     "weakens them; analyze tests it with the season taken out.",
                     period),
         {{"period", period}}});
    break;
  }
  return document;
}

struct NamedTest {
  std::string_view name;
  Document (*run)(const Arguments&, const Series&);
  std::array<std::string_view, 2> options;  ///< Besides --lags.
};

using enum UnitRootTest;
constexpr std::array<NamedTest, 12> named_tests{{
    {"white", white, {"fitted"}},
    {"ljung-box", portmanteau<true>, {"windows", "fitted"}},
    {"box-pierce", portmanteau<false>, {"windows", "fitted"}},
    {"stationarity", stationarity, {}},
    {"unit-root", verdict, {"trend"}},
    {"adf", one_unit_root_test<adf>, {"trend"}},
    {"dfgls", one_unit_root_test<dfgls>, {"trend"}},
    {"ers", one_unit_root_test<ers>, {"trend"}},
    {"kpss", one_unit_root_test<kpss>, {"trend"}},
    {"pp", one_unit_root_test<pp>, {"trend"}},
    {"sp", one_unit_root_test<sp>, {"trend", "degree"}},
    {"za", one_unit_root_test<za>, {"trend", "break"}},
}};

std::vector<std::string> test_names() {
  std::vector<std::string> names(named_tests.size());
  std::ranges::transform(named_tests, names.begin(), &NamedTest::name);
  return names;
}

const NamedTest& chosen_test(const Arguments& arguments) {
  if (!arguments.has("name")) throw UsageError("name a test, such as white, stationarity or unit-root");
  const NamedTest& test = *std::ranges::find(named_tests, *arguments.text("name"), &NamedTest::name);
  for (const std::string_view option : {"windows", "fitted", "trend", "break", "degree"}) {
    if (arguments.has(option) && std::ranges::count(test.options, option) == 0) {
      throw UsageError(fmt::format("the test {} has no use for `--{}`; leave it out", test.name, option));
    }
  }
  return test;
}

void run_test(Run& run) {
  const NamedTest& test = chosen_test(run.arguments);
  for_each_series(run, [&](const Series& series, std::size_t) {
    Document document = test.run(run.arguments, series);
    spell_advice(document.fields, run.spell);
    if (run.wants_evidence) {
      document.later_evidence = [series, periods = seasonal_lags(run.arguments, series.calendar)] {
        return correlation_evidence(series.values, series.calendar, periods);
      };
    }
    return document;
  });
}

}  // namespace

Command test_command() {
  return {.name = "test",
          .summary = "Test for white noise, constant variance and correlation, or a unit root",
          .examples = {"nonstat test unit-root examples/nile.csv", "nonstat test white examples/nile.csv",
                       "nonstat test adf examples/co2.csv --trend linear"},
          .subject = Option::choice(
                         "name", test_names(),
                         "white (recommended for residuals), ljung-box, box-pierce, stationarity, unit-root (all of "
                         "the following, with one verdict), adf, dfgls, ers, kpss, pp, sp or za")
                         .shown_as("NAME"),
          .options = {Option::integer("lags", 0, 1'000'000, "Lags to use. Default: chosen from the data"),
                      Option::integer("windows", 1, 100'000, "For ljung-box and box-pierce: add up K windows")
                          .shown_as("K")
                          .by_default("1"),
                      Option::integer("fitted", 0, most_lags, "For residuals: how many ARMA coefficients were fitted")
                          .by_default("0"),
                      Option::choice("trend", trends, "Deterministic terms of a unit-root test. Default: constant"),
                      Option::choice("break", breaks, "For za: what changes at the break").by_default("level"),
                      Option::integer("degree", 1, 4, "For sp: the degree of the trend, 1 to 4").by_default("1")},
          .run = run_test};
}

}  // namespace nonstat
